import { defineCommand, option, positional } from "../../framework/command.ts";
import { COMMAND, FILE } from "../../framework/values.ts";

export const trace = defineCommand({
  meta: { description: "Run a script, and write a page that shows each of its steps" },
  details: [
    "A step is one `desktop` command, or one request of `createDesktop`, `desktop mcp` or `desktop rpc`. The page has its time, outcome and error, the window's picture with the target outlined, and what changed in the tree. It opens at the step that failed.",
    "The page is one file that only you can read, and loads nothing. It leaves out passwords, and shows typed text only where the app showed it.",
    "It exits with the command's exit code. The script runs slower, since each action waits for the pictures. On Linux it works around and inside `desktop sandbox`.",
  ],
  wraps: true,
  args: {
    command: positional(COMMAND, "A program and its arguments", { many: true }),
    output: option(FILE, "The .html file to write", { alias: "o", required: true }),
  },
  examples: {
    "See what a script did": "desktop trace -o run.html -- sh letter.sh",
  },
  run: async ({ args: { command, output } }) => (await import("./run.ts")).runTraced(command, output),
});
