import { defineCommand, positional } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";
import { notify } from "../terminal/notice.ts";
import { paint } from "../terminal/results.ts";
import { print, printJson } from "../terminal/streams.ts";
import { menuLines } from "../tree/outline.ts";
import { defineAction } from "./shared/action.ts";
import { ask } from "./shared/ask.ts";
import { APP_ARGUMENT, TIMEOUT_FLAG } from "./shared/flags.ts";

const TITLE = nonblank("TITLE");

export const menus = defineCommand({
  meta: { description: "List an app's menus and their items" },
  args: {
    app: APP_ARGUMENT,
    titles: positional(TITLE, "List only this menu", { required: false, many: true }),
  },
  examples: {
    "See every menu": "desktop menus Mousepad",
    "See one of them": "desktop menus Mousepad File",
  },
  async run({ args: { app, titles, json } }) {
    const result = await ask({ op: "menus", app, path: titles.length > 0 ? titles : undefined });
    if (json) return printJson(result);
    print(menuLines(result.menus, paint()));
    if (result.menus.length === 0) await notify("info", `${result.application_name} shows no menus.`);
    for (const warning of result.warnings) await notify("warn", warning);
  },
});

export const menu = defineAction({
  meta: { description: "Choose an item from an app's menus" },
  details: ["Titles match as labels do, so `Save As` finds `Save As...`."],
  args: {
    app: APP_ARGUMENT,
    titles: positional(TITLE, "The menu, any submenus, then the item", { many: true }),
    ...TIMEOUT_FLAG,
  },
  examples: {
    "Open the Save As dialog": "desktop menu Mousepad File 'Save As'",
  },
  request: ({ app, titles, timeout }) => ({ op: "menu", app, path: titles, timeout_ms: timeout }),
  done: (_, { titles }) => `Chose ${titles.join(" > ")}`,
});
