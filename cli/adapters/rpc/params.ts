import { LIMITS, TEXT_LIMIT } from "../../protocol/limits.ts";
import { isValidText } from "../../protocol/requests.ts";
import type { Point } from "../../protocol/results.ts";
import { isRecord } from "../../protocol/schema.ts";
import { invalid } from "./errors.ts";

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

/** Reads as leniently as computer-helper does: an optional param of the wrong type is not there. */
export class Params {
  private readonly values: Record<string, unknown>;

  constructor(values: unknown) {
    this.values = isRecord(values) ? values : {};
  }

  flag(name: string): boolean {
    return this.values[name] === true;
  }

  string(name: string): string | undefined {
    const value = this.values[name];
    return typeof value === "string" ? value : undefined;
  }

  integer(name: string): number | undefined {
    return whole(this.values[name]);
  }

  record(name: string): Params | undefined {
    return isRecord(this.values[name]) ? new Params(this.values[name]) : undefined;
  }

  /** From `x` and `y`. */
  point(): Point | undefined {
    return pointOf(this.values.x, this.values.y);
  }

  /** From `[x, y]`. */
  pair(name: string): Point | undefined {
    const value = this.values[name];
    return Array.isArray(value) && value.length === 2 ? pointOf(value[0], value[1]) : undefined;
  }

  requiredString(name: string): string {
    const value = this.string(name);
    if (value === undefined) throw invalid(`${name} is needed, as a string.`);
    return value;
  }

  /** Checked here as well as by the host, as a click may come before it is sent. */
  text(): string {
    const text = this.requiredString("text");
    if (text.length > LIMITS.textLength) throw invalid(`text can have ${TEXT_LIMIT}.`);
    if (!isValidText(text)) throw invalid("text must be valid Unicode without NUL.");
    return text;
  }

  pid(): number {
    const { pid } = this.values;
    const value = whole(typeof pid === "string" && /^\d+(\.\d*)?$/.test(pid) ? Number(pid) : pid);
    if (value === undefined) throw invalid("pid is needed, as an integer.");
    return value;
  }

  /** A key that was ignored would leave its caller unprotected. */
  once(): string | undefined {
    return this.values.once === undefined || this.values.once === null
      ? undefined
      : this.requiredString("once");
  }
}

function whole(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? Math.trunc(value) : undefined;
}

function pointOf(givenX: unknown, givenY: unknown): Point | undefined {
  const [x, y] = [whole(givenX), whole(givenY)];
  return x === undefined || y === undefined ? undefined : { x, y };
}
