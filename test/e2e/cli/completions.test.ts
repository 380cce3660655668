import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, until, useDesktop } from "../../support/desktop.ts";
import { PROMPT, useTerminals } from "./terminal.ts";

const desktop = useDesktop();
const openTerminal = useTerminals(desktop);

/** A script's app has the name of its file. */
const APP = `Zed's "big" $(touch hit) a:b!`;
const WINDOW = `#!/usr/bin/python3
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
Gtk.Window().show()
Gtk.main()
`;

const folder = join(ROOT, "completions");
const SHELLS = {
  bash: { shell: ["bash", "--norc", "--noprofile"], load: `source ${folder}/desktop.bash` },
  zsh: { shell: ["zsh", "-f"], load: `fpath=(${folder} $fpath); autoload compinit; compinit -u -D` },
  fish: {
    shell: [
      "fish",
      "--no-config",
      "-C",
      `function fish_prompt; echo '${PROMPT} '; end; set fish_autosuggestion_enabled 0`,
    ],
    load: `source ${folder}/desktop.fish`,
  },
};

beforeAll(async () => {
  writeFileSync(desktop.path(APP), WINDOW, { mode: 0o755 });
  writeFileSync(desktop.path("saved snapshot.json"), "");
  writeFileSync(
    desktop.path("record"),
    `#!/bin/sh\nprintf '%s\\n' "$@" > words.part && mv words.part words\n`,
    { mode: 0o755 },
  );
  mkdirSync(desktop.path("shots"));
  await desktop.launch([desktop.path(APP)]);
  await until(async () => (await desktop.json(["apps"])).apps.some(({ name }) => name === APP));
});

/** Gives a function that types a line, presses Tab, and returns the words that the shell would then pass on. */
async function openShell({ shell, load }, env = {}) {
  const terminal = await openTerminal({ shell, env });
  await terminal.type(`${load}; echo loaded-$SHLVL\n`);
  await terminal.shows(/loaded-\d*\nready>$/);
  return async (line) => {
    rmSync(desktop.path("words"), { force: true });
    await terminal.type(line);
    await terminal.press("Tab", "C-a", "./record ", "Enter");
    await until(() => existsSync(desktop.path("words")), line, 10_000).catch(async (error) => {
      throw new Error(`${error.message}\n${await terminal.screen()}`);
    });
    await terminal.shows(/ready>$/);
    return readFileSync(desktop.path("words"), "utf8").split("\n").slice(0, -1);
  };
}

describe.each(Object.entries(SHELLS))("%s", (name, setup) => {
  test("completes commands, flags, values, files and running apps", async () => {
    const complete = await openShell(setup);
    for (const [line, last] of [
      ["desktop obs", "observe"],
      ["desktop help exit", "exit-codes"],
      ["desktop click --ki", "--kind"],
      ["desktop click --kind dou", "double"],
      ["desktop click --kind=tri", "--kind=triple"],
      ["desktop click --label OK --role radio", "radioButton"],
      ["desktop window mini", "minimize"],
      ["desktop scroll --amount 3 do", "down"],
      ["desktop click --snap sav", "saved snapshot.json"],
      ["desktop click --snap=sav", "--snap=saved snapshot.json"],
      ["desktop screenshot x -o ./sav", "./saved snapshot.json"],
      ["desktop sandbox -- galcul", "galculator"],
      ["desktop launch Galc", "Galculator"],
      ["desktop observe Ze", APP],
      ["desktop observe ze", APP],
      ['desktop observe "Ze', APP],
      ["desktop observe Zed\\'s\\ ", APP],
      ["desktop window close Ze", APP],
      [`desktop click 'button "OK"' --app Ze`, APP],
      ["desktop click --app=Ze", `--app=${APP}`],
      ["desktop type Name sav", "sav"],
      ["desktop type Name -- --ap", "--ap"],
    ]) {
      expect((await complete(line)).at(-1), line).toBe(last);
    }
    expect(existsSync(desktop.path("hit"))).toBe(false);
  });

  test("starts no host, and works from desktop completions", async () => {
    const socket = desktop.path(`${name}-host`, "host.sock");
    mkdirSync(join(socket, ".."), { mode: 0o700 });
    const load = {
      bash: 'eval "$(desktop completions bash)"',
      zsh: 'autoload compinit; compinit -u -D; eval "$(desktop completions zsh)"',
      fish: "desktop completions fish | source",
    }[name];
    const complete = await openShell({ ...setup, load }, { DESKTOP_SOCKET: socket });
    expect(await complete("desktop observe Ze")).toEqual(["desktop", "observe", "Ze"]);
    expect(await complete("desktop allow Galc")).toEqual(["desktop", "allow", "Galculator"]);
    expect(existsSync(socket)).toBe(false);
  });
});
