export interface Identity {
  name: string;
  bundleId: string;
  executable?: string;
}

/** By pid, id or name; failing those by executable. */
export function named<T extends Identity & { pid?: number }>(apps: T[], name: string): T[] {
  const fold = (text = ""): string => text.normalize("NFC").trim().toLowerCase();
  const wanted = fold(name);
  const direct = apps.filter((app) =>
    [String(app.pid ?? ""), fold(app.bundleId), fold(app.name)].includes(wanted),
  );
  return direct.length > 0 ? direct : apps.filter((app) => fold(app.executable) === wanted);
}
