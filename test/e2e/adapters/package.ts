import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/desktop.ts";

/** Puts the package's library in `folder`. It has no launcher, so it runs the `desktop` on the PATH. */
export function installLibrary(folder) {
  const modules = join(folder, "node_modules");
  const installed = join(modules, "desktop-cli");
  mkdirSync(installed, { recursive: true });
  for (const name of ["package.json", "lib"])
    cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  for (const name of ["pngjs", "jpeg-js"]) symlinkSync(join(ROOT, "node_modules", name), join(modules, name));
  return installed;
}
