import { ACTION_FLAGS, LABEL_FLAGS, POINT_FLAGS, WHERE_FLAGS } from "../../commands/shared/flags.ts";
import type { Group } from "../../commands/table.ts";
import type { Command, Flag } from "../command.ts";
import { flagsOf } from "../words.ts";
import { argumentTerms, type Block, detailsOf, flagTerm, type Section, usageOf } from "./page.ts";
import { TOPICS } from "./topics.ts";

const SHARED = Object.entries<Flag>({ ...WHERE_FLAGS, ...LABEL_FLAGS, ...POINT_FLAGS, ...ACTION_FLAGS });

/** docs/commands.md. Flags that many commands take are explained once. */
export function reference(groups: Group[]): string {
  const shared: Section = {
    title: "Shared flags",
    blocks: [
      {
        paragraph:
          "Every command takes `--json` and `--help`. Each command below says which of the others it takes.",
      },
      {
        columns: ["Flag", "Meaning"],
        terms: Object.entries(flagsOf({ flags: Object.fromEntries(SHARED) })).map(flagTerm),
      },
    ],
  };
  const index = groups.map(
    ({ title, commands }) =>
      `- ${title}: ${commands.map(([name]) => `[${name}](#desktop-${name})`).join(", ")}`,
  );
  const parts = [
    "<!-- Written by scripts/generate, from cli/commands/ and cli/manual/topics.ts. -->",
    "# Command reference",
    index.join("\n"),
    ...[...Object.values(TOPICS), shared].flatMap(({ title, blocks }) => [
      `## ${title}`,
      ...blocks.map(markdown),
    ]),
    ...groups.flatMap(({ title, commands }) => [
      `## ${title}`,
      ...commands.flatMap(([name, command]) => entry(name, command)),
    ]),
  ];
  return `${parts.join("\n\n")}\n`;
}

function entry(name: string, command: Command): string[] {
  const flags = Object.entries(command.flags ?? {});
  const shared = flags.filter(([, flag]) => SHARED.some(([, common]) => common === flag));
  const terms = [...argumentTerms(command), ...flags.filter((flag) => !shared.includes(flag)).map(flagTerm)];
  return [
    `### desktop ${name}`,
    `\`${usageOf(name, command)}\``,
    [`${command.summary}.`, ...detailsOf(command).map(markdown)].join(" "),
    ...(terms.length > 0 ? [markdown({ columns: ["Takes", "Meaning"], terms })] : []),
    ...(shared.length > 0
      ? [`[Shared flags](#shared-flags): ${shared.map(([flag]) => `\`--${flag}\``).join(", ")}.`]
      : []),
    markdown({ examples: command.examples }),
  ];
}

function markdown(block: Block): string {
  if ("paragraph" in block) return block.paragraph;
  if ("code" in block) return ["```text", ...block.code, "```"].join("\n");
  if ("examples" in block)
    return ["```sh", ...block.examples.flatMap(({ says, line }) => [`# ${says}`, line]), "```"].join("\n");
  const rows = [
    block.columns,
    ["---", "---"],
    ...block.terms.map(([term, meaning]) => [`\`${term}\``, meaning]),
  ];
  return rows
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
