import { DesktopError } from "../../protocol/errors.ts";
import { OPERATIONS } from "../../protocol/operations.ts";
import { parseRequest, type Request } from "../../protocol/requests.ts";
import { type Fields, faultIn, isRecord, type Schema } from "../../protocol/schema.ts";
import { orElse } from "../../system/failures.ts";
import { fieldsOf, flattened, type Tool } from "./tools.ts";

/** Gemini CLI and Antigravity add these to every tool for their own use, and may pass them on. */
const CLIENT_EXTRAS = ["wait_for_previous", "toolAction", "toolSummary"];

/** Model APIs shrink a larger image without saying so, and its pixels would then be off target. */
const IMAGE_SIDE = 1280;

/** The request that a tool's arguments mean. Throws `INVALID_REQUEST` for anything that it does not offer. */
export function requestFor(tool: Tool, { op: asked, ...input }: Record<string, unknown>): Request {
  const op = tool.ops.find((known) => known === (asked || tool.ops[0]));
  if (!op) throw new DesktopError("INVALID_REQUEST", `op must be one of ${tool.ops.join(", ")}.`);
  const offered = fieldsOf(op, tool);
  const isOfTool = (name: string): boolean =>
    tool.ops.some((each) => Object.hasOwn(fieldsOf(each, tool), name));
  const given = usedFields(input, offered, (name, value) =>
    isOfTool(name) ? isEmpty(value) : CLIENT_EXTRAS.includes(name),
  );
  const stray = Object.keys(given).find((name) => !Object.hasOwn(offered, name));
  if (stray !== undefined) {
    const message = `${op} has no field ${JSON.stringify(stray.slice(0, 64))}.`;
    throw new DesktopError("INVALID_REQUEST", message, `It takes: ${Object.keys(offered).join(", ")}.`);
  }
  const request: Record<string, unknown> = { op, ...given, ...tool.fixed };
  if ("observe" in OPERATIONS[op].optional && op !== "quit") request.observe = true;
  if (request.screenshot) request.max_side = IMAGE_SIDE;
  return parseRequest(request);
}

/**
 * Some models fill in every field, and give those that they do not use an empty value. It is dropped unless
 * it has a meaning there, as an empty `text` has. `isSpare` judges a field that is not among `fields`.
 */
function usedFields(
  input: Record<string, unknown>,
  fields: Fields,
  isSpare = (_name: string, _value: unknown): boolean => false,
): Record<string, unknown> {
  const used = Object.entries(input).flatMap(([name, sent]) => {
    if (sent === null) return [];
    const schema = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (!schema) return isSpare(name, sent) ? [] : [[name, sent]];
    const value = typed(name, sent, flattened(schema));
    const hasRival =
      (name === "pixel" && (input.element || input.selector)) || (name === "value" && input.gone);
    const isUnused = isEmpty(value) && (value === false || hasRival || faultIn(value, schema, name));
    return isUnused ? [] : [[name, value]];
  });
  return Object.fromEntries(used);
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isRecord(value) ? Object.values(value).every(isEmpty) : !value;
}

/** Some clients send a number, a list or an object as a string of JSON, and a string of digits as a number. */
function typed(name: string, sent: unknown, { type, properties }: Schema): unknown {
  if ((name === "app" || name === "value") && typeof sent === "number") return String(sent);
  const value = typeof sent === "string" && type !== "string" ? orElse(sent, () => JSON.parse(sent)) : sent;
  if (name === "item" && typeof value === "string")
    return { [value.startsWith("/") ? "path" : "url"]: value };
  return properties && isRecord(value) ? usedFields(value, properties) : value;
}
