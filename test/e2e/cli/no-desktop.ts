import { afterEach, beforeEach } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BINARY, exec } from "../../support/processes.ts";

/** For each test, an empty home with no display and no host. */
export function useNoDesktop() {
  const place = {
    folder: "",
    env: {},
    path: (...names) => join(place.folder, ...names),
    exec: (command, options = {}) => exec(command, { cwd: place.folder, env: place.env, ...options }),
    run: (args, options?) => place.exec([BINARY, ...args], options),
  };
  beforeEach(() => {
    const folder = mkdtempSync(join(tmpdir(), "desktop-"));
    const PATH = `${dirname(BINARY)}:${process.env.PATH}`;
    place.folder = folder;
    place.env = { PATH, LC_ALL: "C.UTF-8", HOME: folder, DESKTOP_HOME: folder, XDG_RUNTIME_DIR: folder };
  });
  afterEach(() => rmSync(place.folder, { recursive: true }));
  return place;
}
