import type { Op, Request } from "./requests.ts";

type Form<V = Verb> = readonly [verb: V, required: readonly string[], optional?: readonly string[]];

/** The operations of desktop-tools, with the fields that it knows. The rest of ours are additions. */
const CONTRACT = {
  apps: ["apps", [], ["query"]],
  windows: ["windows", ["pid"]],
  inspect: ["inspect", ["pid", "window"], ["mode"]],
  menus: ["menus", ["target"], ["path"]],
  "clipboard-read": ["clipboard", [], ["format"]],
  click: ["action", ["snapshot"], ["element", "point", "kind"]],
  scroll: ["action", ["snapshot", "direction", "amount"], ["element", "point"]],
  drag: ["action", ["snapshot", "from", "to"], ["button", "duration_ms"]],
  type: ["action", ["snapshot", "element", "text"]],
  insert: ["action", ["snapshot", "text"]],
  select: ["action", ["snapshot", "element", "text"], ["prefix", "suffix", "selection"]],
  key: ["action", ["snapshot", "key"], ["modifiers"]],
  activate: ["management", ["target"]],
  quit: ["management", ["target"]],
  focus: ["management", ["target"]],
  minimize: ["management", ["target"]],
  restore: ["management", ["target"]],
  close: ["management", ["target"]],
  move: ["management", ["target", "position"]],
  resize: ["management", ["target", "size"]],
  launch: ["launch", ["application"]],
  open: ["open", ["item"], ["application"]],
  menu: ["menu", ["target", "path"]],
  "clipboard-write": ["clipboard", [], ["text", "format", "path", "paths"]],
} as const satisfies Partial<Record<Op, Form<string>>>;

type Contract = typeof CONTRACT;
/** A command of a desktop-tools client executable. */
export type Verb = Contract[keyof Contract][0];
export type ManagementOp = {
  [O in keyof Contract]: Contract[O][0] extends "management" ? O : never;
}[keyof Contract];

const formOf = (op: string): Form | undefined =>
  Object.hasOwn(CONTRACT, op) ? CONTRACT[op as keyof Contract] : undefined;

export function isManagementOp(op: string): op is ManagementOp {
  return formOf(op)?.[0] === "management";
}

/** The verb that carries a valid request, or undefined if it uses anything that desktop-tools lacks. */
export function verbFor(request: Request): Verb | undefined {
  const form = formOf(request.op);
  if (!form) return undefined;
  const [verb, required, optional = []] = form;
  const given = Object.entries(request).flatMap(([name, value]) => (value === undefined ? [] : [name]));
  const known = ["op", ...required, ...optional];
  const fits = required.every((name) => given.includes(name)) && given.every((name) => known.includes(name));
  return fits && hasContractTarget(request) ? verb : undefined;
}

/** desktop-tools drags only between points, and clicks or scrolls only on an element id or a point. */
function hasContractTarget(request: Request): boolean {
  if (request.op === "drag") return "x" in request.from && "x" in request.to;
  if (request.op === "click" || request.op === "scroll") return !!(request.element ?? request.point);
  return true;
}
