import { DesktopError } from "./errors.ts";
import { type dragEnd, narrowing, type place, type query } from "./fields.ts";
import { DEPENDENT_FIELDS, EXCLUSIVE_FIELDS, OPERATIONS, type Operation } from "./operations.ts";
import { faultIn, type Infer, isRecord, object, type Schema, type Shape } from "./schema.ts";

type Table = typeof OPERATIONS;
type None = Record<never, Schema>;

export type Op = keyof Table;
export type ActionOp = { [O in Op]: Table[O]["kind"] extends "action" ? O : never }[Op];
export type Request<O extends Op = Op> = {
  [K in O]: { op: K } & Shape<Table[K]["required"], Table[K]["optional"]> & Shape<None, typeof narrowing>;
}[O];

export type Query = Shape<None, typeof query>;
export type Place = Shape<None, typeof place>;
export type DragEnd = Infer<typeof dragEnd>;

function isOp(op: unknown): op is Op {
  return typeof op === "string" && Object.hasOwn(OPERATIONS, op);
}

export function isActionOp(op: unknown): op is ActionOp {
  return isOp(op) && OPERATIONS[op].kind === "action";
}

export const watchesUser = (op: Op): boolean => OPERATIONS[op].kind === "user";

/** Returns `value` as a request, or throws `INVALID_REQUEST` naming the field at fault. */
export function parseRequest(value: unknown): Request {
  if (!isRecord(value) || !isOp(value.op)) {
    const known = Object.keys(OPERATIONS).join(", ");
    throw new DesktopError(
      "INVALID_REQUEST",
      "A request is an object with a known op.",
      `The ops are: ${known}.`,
    );
  }
  const { op, ...fields } = value;
  const operation: Operation = OPERATIONS[op];
  const fault =
    faultIn(fields, object(operation.required, { ...operation.optional, ...narrowing }), op) ??
    faultInChoice(fields, operation, op) ??
    faultInCombination(fields, op) ??
    faultInOperation(value as Request);
  if (fault) throw new DesktopError("INVALID_REQUEST", `${fault}.`, "Correct the request; nothing was sent.");
  return value as Request;
}

type Values = Record<string, unknown>;

const present = (values: Values, names: readonly string[]): string[] =>
  names.filter((name) => values[name] !== undefined);

function faultInChoice(values: Values, { oneOf }: Operation, name: string): string | undefined {
  const group = oneOf.find((names) => present(values, names).length !== 1);
  return group && `${name} needs exactly one of ${group.join(", ")}`;
}

function faultInCombination(values: Values, name: string): string | undefined {
  const clash = EXCLUSIVE_FIELDS.map((names) => present(values, names)).find((names) => names.length > 1);
  if (clash) return `${name} takes only one of ${clash.join(", ")}`;
  const lone = Object.entries(DEPENDENT_FIELDS).find(
    ([field, needs]) => values[field] !== undefined && present(values, needs).length === 0,
  );
  return lone && `${name}.${lone[0]} needs ${lone[1].join(" or ")}`;
}

function faultInOperation(request: Request): string | undefined {
  if (request.op === "drag") return faultInDrag(request);
  if (request.op === "clipboard-write") {
    const format = request.paths ? "files" : request.text === undefined ? "image" : undefined;
    if (request.format !== format) return `clipboard-write.format must be ${format ?? "left out for text"}`;
  }
  if (request.op === "key" && request.modifiers && !request.key) return "key.modifiers needs key";
  if (request.op === "set") return faultInText(request.value, "set.value");
  if (request.op === "fill") {
    const faults = request.fields.map(({ value }, index) =>
      faultInText(value, `fill.fields[${index}].value`),
    );
    return faults.find(Boolean);
  }
  return "text" in request ? faultInText(request.text ?? "", `${request.op}.text`) : undefined;
}

function faultInDrag({ from, to, to_app, to_window, snapshot }: Request<"drag">): string | undefined {
  const endsElsewhere = (to_app ?? to_window) !== undefined;
  if (JSON.stringify(from) === JSON.stringify(to) && !endsElsewhere)
    return "drag.from and drag.to must differ";
  const faultInEnd = (name: string, end: DragEnd, snapshot?: string): string | undefined =>
    present(placeOf(end), EXCLUSIVE_FIELDS[0]).length === 0
      ? `${name} must name an element or a point`
      : faultInCombination({ ...placeOf(end), snapshot }, name);
  return (
    faultInEnd("drag.from", from, snapshot) ?? faultInEnd("drag.to", to, endsElsewhere ? undefined : snapshot)
  );
}

export const isValidText = (text: string): boolean => text.isWellFormed() && !text.includes("\0");

function faultInText(text: string, name: string): string | undefined {
  return isValidText(text) ? undefined : `${name} must be valid Unicode without NUL`;
}

export function placeOf(end: DragEnd): Place {
  return "x" in end ? { point: end } : end;
}
