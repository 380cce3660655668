import type { Op } from "../../protocol/requests.ts";
import type { RecordedStep } from "../../protocol/results.ts";
import { isRecord } from "../../protocol/schema.ts";
import { escapeControls, escapeControlsInJson, shellWord } from "../../terminal/text.ts";

export type Format = "sh" | "js";
type StepRequest = NonNullable<RecordedStep["request"]>;

interface Language {
  comment: string;
  /** `variables` hold the passwords. */
  start(variables: string[]): string[];
  command(request: StepRequest, variable?: string): string;
  /** Ends the script, since what follows may depend on the step that is missing. */
  fail(message: string): string;
}

const HEADER = "Recorded by desktop record. It expects the apps as they were when the recording began.";
const MISSING = "A step is missing here: see the FIXME in this script.";

/** For each step, the fields that its command takes as arguments. The other fields become flags. */
// biome-ignore format: a table
const ARGUMENTS: Partial<Record<Op, string[]>> = {
  click: ["selector"], scroll: ["direction", "selector"], drag: ["from", "to"], type: ["selector", "text"],
  insert: ["text"], select: ["selector", "text"], set: ["selector", "value"], perform: ["selector", "action"],
  key: ["chords"], wait: ["selector"], menu: ["app", "path"], close: ["app"],
};

/** A point, or the end of a drag, is an object. */
function spell(value: unknown): string {
  return isRecord(value)
    ? String(value.selector ?? (value.at ? spell(value.at) : `${value.x},${value.y}`))
    : String(value);
}

function flagOf([field, value]: [string, unknown]): string[] {
  if (value === undefined) return [];
  if (field === "timeout_ms") return flagOf(["timeout", `${Number(value) / 1000}s`]);
  if (field === "selection") return flagOf(["cursor", String(value).replace("cursor_", "")]);
  const [flag, word] = [`--${field.replace("_", "-")}`, [value].flat().map(spell).join("+")];
  return [value === true ? flag : `${flag}${/^-./s.test(word) ? "=" : " "}${shellWord(word)}`];
}

function shellCommand(request: StepRequest, variable?: string): string {
  const { op, pixel, app, window, timeout_ms, ...own }: Record<string, unknown> = request;
  const secret = variable && { text: undefined, text_file: "-" };
  const fields: Record<string, unknown> = { pixel, ...own, ...secret, app, window, timeout_ms };
  const names = ARGUMENTS[request.op] ?? [];
  const args = names.flatMap((name) => fields[name] ?? []).map(spell);
  const flags = Object.entries(fields).flatMap((entry) => (names.includes(entry[0]) ? [] : flagOf(entry)));
  const words = args.some((word) => word.startsWith("-"))
    ? [...flags, "--", ...args.map(shellWord)]
    : [...args.map(shellWord), ...flags];
  const command = `desktop ${op === "close" ? "window close" : op} ${words.join(" ")}`;
  return variable ? `printf %s "$${variable}" | ${command}` : command;
}

const ASK_IN_SHELL = `
ask() (
  printf '%s: ' "$1" >&2
  if [ -t 0 ]; then trap 'stty echo; echo >&2' EXIT; trap 'exit 130' INT; stty -echo; fi
  IFS= read -r answer || [ -n "$answer" ]
  printf %s "$answer"
)`;

const SHELL: Language = {
  comment: "#",
  start: (variables) => [
    "#!/bin/sh",
    `# ${HEADER}`,
    "set -eu",
    ...(variables.length > 0 ? [ASK_IN_SHELL] : []),
    ...variables.map((name) => `${name}=\${${name}:-$(ask ${name})}`),
  ],
  command: shellCommand,
  fail: (message) => `echo ${shellWord(message)} >&2; exit 1`,
};

/** As a person writes an object: bare keys, and spaces inside the braces. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (!isRecord(value)) return escapeControlsInJson(JSON.stringify(value));
  const fields = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${fields.map(([name, each]) => `${name}: ${literal(each)}`).join(", ")} }`;
}

const ACT_IN_JAVASCRIPT = `import { createDesktop } from "desktop-cli";

const desktop = createDesktop();

async function act(request) {
  const { outcome, text } = await desktop({ observe: false, ...request });
  if (outcome !== "completed") throw new Error(text);
}`;

const ASK_IN_JAVASCRIPT = `
async function ask(name) {
  process.stderr.write(name + ": ");
  // With no output, nothing that is typed is shown.
  const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY });
  for await (const line of lines) {
    lines.close();
    return line;
  }
  throw new Error(name + " was not given.");
}
`;

const JAVASCRIPT: Language = {
  comment: "//",
  start: (variables) => [
    `// ${HEADER}`,
    ...(variables.length > 0 ? ['import { createInterface } from "node:readline/promises";'] : []),
    ACT_IN_JAVASCRIPT,
    ...(variables.length > 0 ? [ASK_IN_JAVASCRIPT] : []),
    ...variables.map((name) => `const ${name} = process.env.${name} || (await ask("${name}"));`),
  ],
  command(request, variable) {
    const fields = literal(variable ? { ...request, text: undefined } : request);
    const whole = variable ? `${fields.slice(0, -2)}, text: ${variable} }` : fields;
    return `await ${request.op === "wait" ? "desktop" : "act"}(${whole});`;
  },
  fail: (message) => `throw new Error(${literal(message)});`,
};

const LANGUAGES = { sh: SHELL, js: JAVASCRIPT };

/** One for each step that has a password. A name never comes from the app, whose label might be PATH. */
const variablesOf = (steps: RecordedStep[]): string[] =>
  steps
    .filter(({ secret }) => secret)
    .map((_, index) => (index === 0 ? "PASSWORD" : `PASSWORD_${index + 1}`));

export function linesOf(step: RecordedStep, format: Format, earlier: RecordedStep[]): string[] {
  const { request, secret, problem } = step;
  const { comment, command, fail } = LANGUAGES[format];
  return [
    ...(problem ? [`${comment} FIXME: ${escapeControls(problem)}`] : []),
    request ? command(request, secret && variablesOf([...earlier, step]).at(-1)) : fail(MISSING),
  ];
}

export function scriptOf(steps: RecordedStep[], format: Format): string {
  const lines = LANGUAGES[format].start(variablesOf(steps));
  let app: unknown;
  for (const [index, step] of steps.entries()) {
    const next = step.request && "app" in step.request ? step.request.app : app;
    lines.push(...(next === app ? [] : [""]), ...linesOf(step, format, steps.slice(0, index)));
    app = next;
  }
  return `${lines.join("\n")}\n`;
}
