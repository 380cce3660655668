import type { Place } from "../../protocol/requests.ts";
import type { Point, RecordedStep } from "../../protocol/results.ts";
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

const spellPoint = ({ x, y }: Point): string => `${x},${y}`;
const spellEnd = (end: Place | Point): string =>
  "x" in end ? spellPoint(end) : (end.selector ?? spellPoint(end.at as Point));

/** The command's name, its arguments, and its flags other than those that say where. */
function wordsOf(request: StepRequest): [name: string, args: (string | undefined)[], flags?: object] {
  switch (request.op) {
    case "click":
      return ["click", [request.selector], { kind: request.kind, modifiers: request.modifiers?.join("+") }];
    case "scroll":
      return ["scroll", [request.direction, request.selector], { amount: request.amount }];
    case "drag": {
      const { from, to, to_app, to_window, button } = request;
      return ["drag", [spellEnd(from), spellEnd(to)], { "to-app": to_app, "to-window": to_window, button }];
    }
    case "type":
      return [
        "type",
        [request.selector, request.secure ? undefined : request.text],
        { secure: request.secure },
      ];
    case "insert":
      return [
        "insert",
        [request.secure ? undefined : request.text],
        { secure: request.secure, method: request.method },
      ];
    case "select": {
      const { selector, text, prefix, suffix, selection } = request;
      return ["select", [selector, text], { prefix, suffix, cursor: selection?.replace("cursor_", "") }];
    }
    case "set":
      return ["set", [request.selector, request.value]];
    case "perform":
      return ["perform", [request.selector, request.action]];
    case "key":
      return ["key", request.chords ?? []];
    case "wait":
      return ["wait", [request.selector], { gone: request.gone }];
    case "menu":
      return ["menu", [request.app, ...request.path], { app: undefined }];
    case "close":
      return ["window close", [request.app], { app: undefined }];
    default:
      throw new Error(`A recording has no step ${request.op}.`);
  }
}

function shellCommand(request: StepRequest, variable?: string): string {
  const [name, given, own] = wordsOf(request);
  const { app, window, pixel, timeout_ms } = request as Place & {
    app?: string;
    window?: string;
    timeout_ms?: number;
  };
  const all = {
    pixel: pixel && spellPoint(pixel),
    ...own,
    "text-file": variable && "-",
    app: own && "app" in own ? undefined : app,
    window,
    timeout: timeout_ms && `${timeout_ms / 1000}s`,
  };
  const flags = Object.entries(all).flatMap(([flag, value]: [string, unknown]) => {
    if (value === undefined) return [];
    if (value === true) return [`--${flag}`];
    return [`--${flag}${/^-./s.test(String(value)) ? "=" : " "}${shellWord(String(value))}`];
  });
  const args = given.filter((word) => word !== undefined);
  const words = args.some((word) => word.startsWith("-"))
    ? [...flags, "--", ...args.map(shellWord)]
    : [...args.map(shellWord), ...flags];
  return `${variable ? `printf %s "$${variable}" | ` : ""}desktop ${name} ${words.join(" ")}`;
}

const SHELL: Language = {
  comment: "#",
  start: (variables) => [
    "#!/bin/sh",
    `# ${HEADER}`,
    "set -eu",
    ...(variables.length > 0
      ? [
          "",
          "ask() (",
          `  printf '%s: ' "$1" >&2`,
          "  if [ -t 0 ]; then trap 'stty echo; echo >&2' EXIT; trap 'exit 130' INT; stty -echo; fi",
          `  IFS= read -r answer || [ -n "$answer" ]`,
          `  printf %s "$answer"`,
          ")",
        ]
      : []),
    ...variables.map((name) => `${name}=\${${name}:-$(ask ${name})}`),
  ],
  command: shellCommand,
  fail: (message) => `echo ${shellWord(message)} >&2; exit 1`,
};

/** As a person writes an object: bare keys, and spaces inside the braces. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return escapeControlsInJson(JSON.stringify(value));
  const fields = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${fields.map(([name, each]) => `${name}: ${literal(each)}`).join(", ")} }`;
}

const JAVASCRIPT: Language = {
  comment: "//",
  start: (variables) => [
    `// ${HEADER}`,
    ...(variables.length > 0 ? ['import { createInterface } from "node:readline/promises";'] : []),
    'import { createDesktop } from "desktop-cli";',
    "",
    "const desktop = createDesktop();",
    "",
    "async function act(request) {",
    "  const { outcome, text } = await desktop({ observe: false, ...request });",
    '  if (outcome !== "completed") throw new Error(text);',
    "}",
    ...(variables.length > 0
      ? [
          "",
          "async function ask(name) {",
          '  process.stderr.write(name + ": ");',
          "  // With no output, nothing that is typed is shown.",
          "  const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY });",
          "  for await (const line of lines) {",
          "    lines.close();",
          "    return line;",
          "  }",
          '  throw new Error(name + " was not given.");',
          "}",
          "",
        ]
      : []),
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

/** The name never comes from the app, whose label might be PATH. */
const variableName = (index: number): string => (index === 0 ? "PASSWORD" : `PASSWORD_${index + 1}`);

/** A step's lines. `secretsBefore` counts the earlier steps that have a variable. */
export function linesOf(
  { request, secret, problem }: RecordedStep,
  format: Format,
  secretsBefore: number,
): string[] {
  const { comment, command, fail } = LANGUAGES[format];
  return [
    ...(problem ? [`${comment} FIXME: ${escapeControls(problem)}`] : []),
    request ? command(request, secret && variableName(secretsBefore)) : fail(MISSING),
  ];
}

export function scriptOf(steps: RecordedStep[], format: Format): string {
  const variables: string[] = [];
  let app: unknown;
  const body = steps.flatMap((step) => {
    const lines = linesOf(step, format, variables.length);
    if (step.secret) variables.push(variableName(variables.length));
    const next = step.request && "app" in step.request ? step.request.app : app;
    const isNewApp = next !== app;
    app = next;
    return isNewApp ? ["", ...lines] : lines;
  });
  return `${[...LANGUAGES[format].start(variables), ...body].join("\n")}\n`;
}
