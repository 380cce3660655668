import zsh from "../../completions/_desktop" with { type: "text" };
import bash from "../../completions/desktop.bash" with { type: "text" };
import fish from "../../completions/desktop.fish" with { type: "text" };
import { defineCommand, positional } from "../framework/command.ts";
import { nonblank, oneOf } from "../framework/values.ts";
import { VERSION } from "../system/platform.ts";
import { printJsonOr } from "../terminal/streams.ts";

const SUBJECT = nonblank("COMMAND|TOPIC", async ({ subCommands, manual }) =>
  Object.keys({ ...subCommands, ...(await manual()).topics }),
);

export const help = defineCommand({
  meta: { description: "Show help on a command or a topic" },
  args: { subject: positional(SUBJECT, "What to explain", { required: false }) },
  examples: {
    "Learn how to name an element": "desktop help selectors",
  },
  run: async ({ args: { subject, json }, data }) =>
    (await import("../framework/manual/help.ts")).printHelp(data, subject, json),
});

export const version = defineCommand({
  meta: { description: "Print the version" },
  examples: {
    "See which version is installed": "desktop --version",
  },
  run: async ({ args: { json } }) => printJsonOr(json, { version: VERSION }, VERSION),
});

export const completions = defineCommand({
  meta: { description: "Print the Tab completion script for a shell" },
  details: [
    "It completes commands, flags, their values, files and the names of running apps. It never starts a host.",
  ],
  args: { shell: positional(oneOf("SHELL", ["bash", "zsh", "fish"]), "Which shell") },
  examples: {
    "In ~/.bashrc": 'eval "$(desktop completions bash)"',
    "In ~/.zshrc, after compinit": 'eval "$(desktop completions zsh)"',
    "Once, for fish": "desktop completions fish > ~/.config/fish/completions/desktop.fish",
  },
  async run({ args: { shell, json } }) {
    const script = { bash, zsh, fish }[shell];
    printJsonOr(json, { shell, script }, script.trimEnd());
  },
});
