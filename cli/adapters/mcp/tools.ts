import { OPERATIONS, type Operation } from "../../protocol/operations.ts";
import { isActionOp, type Op } from "../../protocol/requests.ts";
import { choice, type Fields, type Schema } from "../../protocol/schema.ts";

/** Groups operations, since a model pays for every tool on every turn. */
export interface Tool {
  /** The first is the default. */
  ops: readonly [Op, ...Op[]];
  /** Follows the operations' own summaries, or with `fixed` replaces them. */
  advice?: string;
  fixed?: Record<string, unknown>;
  /** The fields on offer, where these are not all. */
  only?: readonly string[];
  /** An action that cannot lose anything. */
  harmless?: true;
}

export const TOOLS: Record<string, Tool> = {
  list: { ops: ["apps", "windows", "menus"], advice: "apps also names what manage can launch" },
  observe: { ops: ["observe", "find"], advice: "Each line is an element id and its selector" },
  read: { ops: ["read", "clipboard-read"], advice: "The selector window gives all of a window's text" },
  wait: { ops: ["wait", "watch"] },
  screenshot: {
    ops: ["observe"],
    advice: "Capture one window, with a snapshot for acting by pixel",
    fixed: { pixels: true, screenshot: "jpeg" },
    only: ["app", "window"],
  },
  click: { ops: ["click", "perform"], advice: "Common actions: confirm, showMenu, increment, decrement" },
  type: {
    ops: ["type", "insert", "select", "set", "fill", "choose", "clipboard-write"],
    advice: "The clipboard takes text only",
  },
  key: { ops: ["key"] },
  scroll: { ops: ["scroll", "hover"], harmless: true },
  drag: { ops: ["drag"] },
  menu: { ops: ["menu"] },
  manage: {
    ops: [
      "launch",
      "open",
      "activate",
      "quit",
      "focus",
      "minimize",
      "maximize",
      "restore",
      "hide",
      "close",
      "move",
      "resize",
    ],
  },
};

/** Fields that no tool offers: other ways to say the same, tuning, and what only a program could supply. */
// biome-ignore format: a table
const WITHHELD = new Set([
  "pid", "target", "application", "label", "role", "point", "at", "key", "observe", "reusable",
  "keep", "attributes", "pixels", "max_side", "method", "char_delay_ms", "background", "image", "paths",
  "env", "args", "whole_as",
]);
const WITHHELD_FROM: Partial<Record<Op, string[]>> = {
  "clipboard-write": ["format", "path"],
  read: ["rows"],
  menus: ["open"],
  key: ["modifiers"],
  // Seldom needed for these, which can also act on a snapshot.
  scroll: ["ocr_languages"],
  hover: ["ocr_languages"],
  drag: ["ocr_languages"],
};

export function fieldsOf(op: Op, { only }: Tool): Fields {
  const { required, optional }: Operation = OPERATIONS[op];
  const offered = (name: string): boolean =>
    only?.includes(name) ?? !(WITHHELD.has(name) || WITHHELD_FROM[op]?.includes(name));
  return Object.fromEntries(Object.entries({ ...required, ...optional }).filter(([name]) => offered(name)));
}

function neededBy(op: Op, tool: Tool): string[] {
  const { required, oneOf }: Operation = OPERATIONS[op];
  const offered = oneOf.map((group) => group.filter((name) => name in fieldsOf(op, tool)));
  return [...Object.keys(required), ...offered.filter((group) => group.length === 1).flat()];
}

/** One schema in place of a choice between several, which not every client takes. */
export function flattened(schema: Schema): Schema {
  if (!schema.anyOf) return schema;
  // A drag's end as bare fractions is left out, since there are other ways to name a point.
  const options = schema.anyOf.filter((option) => !option.required?.includes("x"));
  const properties = Object.assign({}, ...options.map((option) => option.properties));
  return options.every(({ type }) => type === "object") ? { type: "object", properties } : { type: "string" };
}

/** Only keywords that every client accepts. The host still checks the lengths and patterns that this drops. */
function portable(full: Schema): Schema {
  const schema = flattened(full);
  const properties =
    schema.properties && Object.entries(schema.properties).filter(([name]) => !WITHHELD.has(name));
  const small = schema.type === "integer" && (schema.maximum ?? Infinity) <= 100;
  return {
    type: schema.type,
    enum: schema.enum,
    items: schema.items && portable(schema.items),
    properties: properties && Object.fromEntries(properties.map(([name, field]) => [name, portable(field)])),
    required: schema.required?.length ? schema.required : undefined,
    ...(small && { minimum: schema.minimum, maximum: schema.maximum }),
  };
}

const commonTo = (tool: Tool): string[] =>
  neededBy(tool.ops[0], tool).filter((name) => tool.ops.every((op) => neededBy(op, tool).includes(name)));

export function inputSchemaOf(tool: Tool): Schema {
  const fields = tool.ops.flatMap((op) => Object.entries(fieldsOf(op, tool)));
  const offered = fields.map(([name, field]) => [
    name,
    { ...portable(field), description: field.description },
  ]);
  const required = commonTo(tool);
  return {
    type: "object",
    properties: {
      ...(tool.ops.length > 1 && { op: portable(choice(tool.ops)) }),
      ...Object.fromEntries(offered),
    },
    required: required.length > 0 ? required : undefined,
  };
}

export function descriptionOf(tool: Tool): string {
  const common = commonTo(tool);
  const summaries = tool.ops.map((op, index) => {
    if (tool.ops.length === 1) return OPERATIONS[op].summary;
    // A summary shows that an app is needed.
    const notes = neededBy(op, tool).filter((name) => name !== "app" && !common.includes(name));
    const needs = notes.length > 0 ? ` (${notes.join(", ")})` : "";
    return `${index === 0 ? `op ${op}, the default` : op}: ${OPERATIONS[op].summary}${needs}`;
  });
  return `${[...(tool.fixed ? [] : summaries), tool.advice].filter(Boolean).join(". ")}.`;
}

export function hintsOf(tool: Tool): { readOnlyHint: boolean; destructiveHint: boolean } {
  const acts = tool.ops.some(isActionOp);
  return { readOnlyHint: !acts, destructiveHint: acts && !tool.harmless };
}
