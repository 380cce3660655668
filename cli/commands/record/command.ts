import { defineCommand, option, positional } from "../../framework/command.ts";
import { FILE, oneOf } from "../../framework/values.ts";
import { APP } from "../shared/flags.ts";

export const record = defineCommand({
  meta: { description: "Watch you work in some apps, and write a script that does the same" },
  details: [
    "It runs until Ctrl-C, and shows each step on stderr. Targets are named by selectors, typed text becomes one `type` or `insert`, a walk through menus one `menu`, and a choice one `set`. A step that needs a look is marked `FIXME`.",
    "The apps must be running and allowed. It only listens, and hears nothing of what other apps get. A password becomes a variable, which the script asks for unless it is set.",
  ],
  args: {
    apps: positional(APP, "The apps to watch", { many: true }),
    output: option(FILE, "The script to write (default: stdout)", { alias: "o" }),
    format: option(
      oneOf("FORMAT", ["sh", "js"]),
      "For a shell, or for createDesktop (default: js for a .js or .mjs file, else sh)",
    ),
  },
  examples: {
    "Show it once, get a script": "desktop record Mousepad -o letter.sh",
  },
  run: async ({ args }) => (await import("./run.ts")).runRecording(args),
});
