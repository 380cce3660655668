/** Runs a program to its end. One that is missing fails like any other. */
export async function runTool(command: string[]): Promise<{ ok: boolean; output: string }> {
  try {
    const child = Bun.spawn(command, { stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, code] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
    ]);
    return { ok: code === 0, output: `${stdout}${stderr}`.trim() };
  } catch (error) {
    return { ok: false, output: (error as Error).message };
  }
}
