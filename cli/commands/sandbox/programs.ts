import { DesktopError } from "../../protocol/errors.ts";

/** Takes each program's Debian package by the program's name, and names all that are missing at once. */
export function requirePrograms(packages: Record<string, string>): void {
  const missing = Object.keys(packages).filter((program) => !Bun.which(program));
  if (missing.length === 0) return;
  const needed = new Set(missing.map((program) => packages[program]));
  throw new DesktopError(
    "MISSING_PROGRAM",
    `Not installed, or not on the PATH: ${missing.join(", ")}.`,
    `On Debian or Ubuntu, run: sudo apt-get install ${[...needed].join(" ")}`,
  );
}
