import { defineCommand } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import type { MenuRow } from "../protocol/results.ts";
import { coloursFor } from "../terminal/paint.ts";
import { note, print, printJson, STDOUT } from "../terminal/streams.ts";
import { inert } from "../terminal/text.ts";
import { quote } from "../tree/spelling.ts";
import { ACTION, act } from "./shared/act.ts";
import { ask } from "./shared/ask.ts";
import { ACTION_FLAGS, APP_ARGUMENT, TIMEOUT_FLAG } from "./shared/flags.ts";

const TITLE = nonblank("TITLE");

export const menus = defineCommand({
  summary: "List an app's menus and their items",
  args: {
    app: APP_ARGUMENT,
    titles: { value: TITLE, optional: true, many: true, help: "List only this menu" },
  },
  examples: [
    { says: "See every menu", line: "desktop menus Mousepad" },
    { says: "See one of them", line: "desktop menus Mousepad File" },
  ],
  async run({ app, titles, json }) {
    const result = await ask({ op: "menus", app, path: titles.length > 0 ? titles : undefined });
    if (json) return printJson(result);
    print(menuLines(result.menus));
    if (result.menus.length === 0) note(`${inert(result.application_name)} shows no menus.`);
    for (const warning of result.warnings) note(inert(warning));
  },
});

function menuLines(rows: MenuRow[]): string[] {
  const { dim, yellow } = coloursFor(STDOUT);
  return rows
    .filter(({ kind }) => kind !== "separator")
    .map(({ path, shortcut, is_enabled, is_checked }) => {
      const parts = [
        quote(path.at(-1) ?? ""),
        is_enabled === false && yellow("[disabled]"),
        is_checked && yellow("[checked]"),
        shortcut && dim(inert(shortcut)),
      ];
      return "  ".repeat(path.length - 1) + parts.filter(Boolean).join(" ");
    });
}

export const menu = defineCommand({
  summary: "Choose an item from an app's menus",
  details: ["Titles match as labels do, so `Save As` finds `Save As...`."],
  args: {
    app: APP_ARGUMENT,
    titles: { value: TITLE, many: true, help: "The menu, any submenus, then the item" },
  },
  flags: { ...TIMEOUT_FLAG, ...ACTION_FLAGS },
  ...ACTION,
  examples: [{ says: "Open the Save As dialog", line: "desktop menu Mousepad File 'Save As'" }],
  run: (input) =>
    act(
      { op: "menu", app: input.app, path: input.titles, timeout_ms: input.timeout },
      input,
      () => `Chose ${input.titles.join(" > ")}`,
    ),
});
