import { defineCommand } from "../framework/command.ts";
import { nonblank, oneOf } from "../framework/values.ts";
import { VERSION } from "../system/platform.ts";
import { print, printJson } from "../terminal/streams.ts";
import { commandNames } from "./table.ts";

const subjects = async (): Promise<string[]> => [
  ...commandNames(),
  ...Object.keys((await import("../framework/manual/topics.ts")).TOPICS),
];

export const help = defineCommand({
  summary: "Show help on a command or a topic",
  args: { subject: { value: nonblank("COMMAND|TOPIC", subjects), optional: true, help: "What to explain" } },
  examples: [{ says: "Learn how to name an element", line: "desktop help selectors" }],
  run: async ({ subject, json }) => (await import("../framework/manual/help.ts")).printHelp(subject, json),
});

export const version = defineCommand({
  summary: "Print the version",
  examples: [{ says: "See which version is installed", line: "desktop --version" }],
  run: async ({ json }) => (json ? printJson({ version: VERSION }) : print(VERSION)),
});

export const completions = defineCommand({
  summary: "Print the Tab completion script for a shell",
  details: [
    "It completes commands, flags, their values, files and the names of running apps. It never starts a host.",
  ],
  args: { shell: { value: oneOf("SHELL", ["bash", "zsh", "fish"]), help: "Which shell" } },
  examples: [
    { says: "In ~/.bashrc", line: 'eval "$(desktop completions bash)"' },
    { says: "In ~/.zshrc, after compinit", line: 'eval "$(desktop completions zsh)"' },
    { says: "Once, for fish", line: "desktop completions fish > ~/.config/fish/completions/desktop.fish" },
  ],
  async run({ shell, json }) {
    const script = (await import("../framework/completion/scripts.ts")).SCRIPTS[shell];
    if (json) printJson({ shell, script });
    else print(script.trimEnd());
  },
});
