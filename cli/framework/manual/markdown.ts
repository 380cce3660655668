import { type Arg, type Args, type Command, flagsOf, type Program } from "../command.ts";
import { type Block, loadGroups, type Manual, termsOf, usageOf } from "./page.ts";

/** docs/commands.md. Flags that many commands take are explained once. */
export async function reference(program: Program, manual: Manual): Promise<string> {
  const [{ topics, sharedFlags }, groups] = [manual, await loadGroups(program, manual)];
  const index = groups.map(
    ({ title, commands }) =>
      `- ${title}: ${commands.map(([name]) => `[${name}](#desktop-${name})`).join(", ")}`,
  );
  const parts = [
    "<!-- Written by scripts/generate, from cli/commands/. -->",
    "# Command reference",
    "This page covers both platforms. The help and the man pages show only their own, and on a Mac their examples name Safari, TextEdit and Calculator.",
    index.join("\n"),
    ...Object.values(topics).flatMap(({ title, blocks }) => [`## ${title}`, ...blocks.map(markdown)]),
    "## Shared flags",
    "Every command takes `--json` and `--help`. Each command below says which of the others it takes.",
    markdown({ columns: ["Flag", "Meaning"], terms: termsOf(flagsOf({ args: sharedFlags })) }),
    ...groups.flatMap(({ title, commands }) => [
      `## ${title}`,
      ...commands.flatMap(([name, command]) => entry(name, command, sharedFlags)),
    ]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function entry(name: string, command: Command, sharedFlags: Args): (string | false)[] {
  const args = Object.entries(command.args ?? {});
  const isShared = ([flag, definition]: [string, Arg]): boolean => sharedFlags[flag] === definition;
  const shared = args.filter(isShared).map(([flag]) => `\`--${flag}\``);
  const own = args.filter((arg) => !isShared(arg));
  return [
    `### desktop ${name}`,
    `\`${usageOf(name, command)}\``,
    [`${command.meta.description}.`, ...(command.details ?? [])].join(" "),
    own.length > 0 && markdown({ columns: ["Takes", "Meaning"], terms: termsOf(own) }),
    shared.length > 0 && `[Shared flags](#shared-flags): ${shared.join(", ")}.`,
    markdown({ examples: command.examples }),
  ];
}

function markdown(block: Block): string {
  if (typeof block === "string") return block;
  if ("code" in block) return ["```text", ...block.code, "```"].join("\n");
  if ("examples" in block) {
    const lines = Object.entries(block.examples).map(([says, line]) => `# ${says}\n${line}`);
    return ["```sh", ...lines, "```"].join("\n");
  }
  const row = (...cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const rows = Object.entries(block.terms).map(([term, meaning]) => row(`\`${term}\``, meaning));
  return [row(...block.columns), row("---", "---"), ...rows].join("\n");
}
