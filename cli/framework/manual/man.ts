import type { Group } from "../../commands/table.ts";
import { VERSION } from "../../system/platform.ts";
import type { Command } from "../command.ts";
import { type Block, commandSections, detailsOf, type Section, SUMMARY, topicsOf, usageOf } from "./page.ts";
import { FIRST_STEPS, TOPICS } from "./topics.ts";

/** A page must have a date, and today's would make every copy drift. Change it with the version. */
const DATE = "2026-12-25";

/** The pages by file name. */
export function manPages(groups: Group[]): [file: string, content: string][] {
  const commands = groups.flatMap((group) => group.commands);
  return [
    ["desktop.1", mainPage(groups)],
    ...commands.map(([name, command]): [string, string] => [`desktop-${name}.1`, commandPage(name, command)]),
  ];
}

function mainPage(groups: Group[]): string {
  const description =
    "`desktop` reads the windows of the apps that you allow as outlines of their controls, and acts on those controls. The first command starts a host, which checks each request against the allow list, never acts on a target that has changed, and never repeats input.";
  return page("desktop", SUMMARY, "desktop COMMAND [ARGUMENTS] [FLAGS]", [
    ...section({ title: "Description", blocks: [{ paragraph: description }] }),
    ".SH COMMANDS",
    "Each has a page of its own, such as \\fBdesktop\\-click\\fR(1).",
    ...groups.flatMap(({ title, commands }) => [
      `.SS ${title}`,
      ...commands.flatMap(([name, { summary }]) => term([name, summary])),
    ]),
    ...Object.values(TOPICS).flatMap(section),
    ...section({ title: "Examples", blocks: [{ examples: FIRST_STEPS }] }),
  ]);
}

function commandPage(name: string, command: Command): string {
  const topics = topicsOf(command).length > 0 ? ", for selectors and the ways to say where to act" : "";
  const exitCodes = command.wraps ? [] : [TOPICS["exit-codes"]];
  return page(`desktop-${name}`, command.summary, usageOf(name, command), [
    ...section({
      title: "Description",
      blocks: [{ paragraph: `${command.summary}.` }, ...detailsOf(command)],
    }),
    ...[...commandSections(command), ...exitCodes, TOPICS.environment, TOPICS.files].flatMap(section),
    ".SH SEE ALSO",
    `\\fBdesktop\\fR(1)${topics}.`,
  ]);
}

function page(name: string, summary: string, usage: string, body: string[]): string {
  const lines = [
    '.\\" Written by scripts/generate.',
    `.TH ${name.toUpperCase()} 1 ${DATE} "desktop ${VERSION}" "Desktop Manual"`,
    ".nh",
    ".ad l",
    ".SH NAME",
    ...prose(`${name} - ${summary.replace(/^./, (first) => first.toLowerCase())}`),
    ".SH SYNOPSIS",
    `\\fB${literal(usage)}\\fR`,
    ...body,
  ];
  return `${lines.join("\n")}\n`;
}

function section({ title, blocks }: Section): string[] {
  const [first, ...rest] = blocks.flatMap(blockLines);
  // A heading begins a paragraph by itself.
  return [`.SH ${title.toUpperCase()}`, ...(first === undefined || first === ".PP" ? [] : [first]), ...rest];
}

function blockLines(block: Block): string[] {
  if ("paragraph" in block) return [".PP", ...prose(block.paragraph)];
  if ("terms" in block) return block.terms.flatMap(term);
  if ("code" in block) return [".PP", ...display(block.code)];
  return block.examples.flatMap(({ says, line }) => [".PP", ...prose(`${says}:`), ...display([line])]);
}

function term([name, meaning]: readonly [string, string]): string[] {
  return [".TP", `\\fB${literal(name)}\\fR`, ...prose(meaning)];
}

function display(lines: readonly string[]): string[] {
  return [".RS 4", ".nf", ...lines.map((line) => asText(literal(line))), ".fi", ".RE"];
}

/** mandoc asks for source lines of at most 80 bytes. */
function prose(text: string): string[] {
  const marked = literal(text).replace(/`([^`]+)`/g, "\\fB$1\\fR");
  return (marked.match(/\S.{0,74}(?= |$)|\S+/g) ?? []).map(asText);
}

/** A line that starts with a dot would be a request. */
function asText(line: string): string {
  return line.startsWith(".") ? `\\&${line}` : line;
}

const GLYPHS: Record<string, string> = {
  "\\": "\\e",
  "-": "\\-",
  "'": "\\(aq",
  '"': "\\(dq",
  "~": "\\(ti",
  "^": "\\(ha",
};

/** Keeps roff from turning what must be copied into typographer's marks. */
function literal(text: string): string {
  const unicode = (character: string): string =>
    `\\[u${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
  return text.replace(/[\\\-'"~^]|[^ -~]/gu, (character) => GLYPHS[character] ?? unicode(character));
}
