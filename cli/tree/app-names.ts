export interface Identity {
  name: string;
  bundleId: string;
  executable?: string;
  aliases?: string[];
}

/** By pid, id or name; failing those by executable, and then by alias. */
export function named<T extends Identity & { pid?: number }>(apps: T[], name: string): T[] {
  const fold = (text = ""): string => text.normalize("NFC").trim().toLowerCase();
  const wanted = fold(name);
  const direct = apps.filter((app) =>
    [String(app.pid ?? ""), fold(app.bundleId), fold(app.name)].includes(wanted),
  );
  const byExecutable = apps.filter((app) => fold(app.executable) === wanted);
  const byAlias = apps.filter((app) => app.aliases?.some((alias) => fold(alias) === wanted));
  return [direct, byExecutable].find((found) => found.length > 0) ?? byAlias;
}
