import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { ROLES, type Role } from "../protocol/vocabulary.ts";

// biome-ignore format: a table
export const STATES = [
  "enabled", "disabled", "focused", "checked", "unchecked", "mixed", "selected", "expanded", "collapsed",
  "secure", "offscreen", "ocr", "doubtful",
] as const;
export const ATTRIBUTES = ["identifier", "value", "placeholder", "description", "url", "level"] as const;

export type State = (typeof STATES)[number];
export type Attribute = (typeof ATTRIBUTES)[number];

export interface Pattern {
  source: string;
  flags: string;
}

export interface Step {
  role?: Role;
  label?: string;
  pattern?: Pattern;
  states: State[];
  /** An unquoted value such as `/usr/` matches both as that text and as a pattern. */
  attributes: { name: Attribute; text: string; pattern?: Pattern }[];
  nth?: number;
  /** A table's row or column: its position from 1, or a text that the row, or the column's header, has. */
  row?: number | string;
  column?: number | string;
}

/** Each step is looked for anywhere inside the matches of the one before. */
export interface Selector {
  text: string;
  steps: Step[];
  /** The text was no selector as a whole, so it is a label. */
  bare?: boolean;
  /** The first of `steps`, where they were given apart to narrow the search. */
  within?: Selector;
}

const QUOTED = /"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"/y;
const PATTERN = /\/((?:[^/\\]|\\.)+)\/([imsu]*)(?![A-Za-z])/y;
const PATTERN_VALUE = new RegExp(`${PATTERN.source}(?=\\s*\\])`, "y");
const WORD = /[A-Za-z]+/y;
const UNQUOTED = /[^\]"]+/y;

export function parseSelector(text: string): Selector {
  const steps = new Parser(text).steps();
  if (!steps) return { text, steps: [labelStep(text)], bare: true };
  if (steps.length > LIMITS.selectorSteps) {
    throw invalidSelector(
      `A selector can have at most ${LIMITS.selectorSteps} steps.`,
      "Leave out the outer ones.",
    );
  }
  if (steps.some(({ nth, row, column }) => [nth, row, column].includes(0)))
    throw invalidSelector("Positions count from 1.", "Use [nth=1] for the first.");
  return { text, steps };
}

export const namesCell = ({ row, column }: Step): boolean => row !== undefined || column !== undefined;

const patternOf = ([, source = "", flags = ""]: RegExpExecArray): Pattern => ({ source, flags });

export function labelStep(label: string, role?: Role): Step {
  return { role, label, states: [], attributes: [] };
}

export function invalidSelector(message: string, hint: string): DesktopError {
  return new DesktopError("INVALID_SELECTOR", message, hint);
}

function among<T extends string>(names: readonly T[], word: string | undefined): T | undefined {
  return names.find((name) => name === word);
}

/** Each method gives undefined or false where the text does not follow the grammar. */
class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  steps(): Step[] | undefined {
    const steps: Step[] = [];
    do {
      const step = this.step();
      if (!step) return undefined;
      steps.push(step);
    } while (this.take(/>/y));
    return this.take(/$/y) && steps;
  }

  private step(): Step | undefined {
    const word = this.take(WORD)?.[0];
    const step: Step = { role: among(ROLES, word), label: this.quoted(), states: [], attributes: [] };
    if (word && !step.role) return undefined;
    const pattern = step.label === undefined ? this.take(PATTERN) : undefined;
    if (pattern) step.pattern = patternOf(pattern);
    let saysSomething = Boolean(word || pattern || step.label !== undefined);
    while (this.take(/\[/y)) {
      if (!this.condition(step) || !this.take(/\]/y)) return undefined;
      saysSomething = true;
    }
    return saysSomething ? step : undefined;
  }

  private condition(step: Step): boolean {
    const name = this.take(WORD)?.[0];
    const state = among(STATES, name);
    if (state) return step.states.push(state) > 0;
    if (!this.take(/=/y)) return false;
    const pattern = this.take(PATTERN_VALUE);
    const quoted = pattern ? undefined : this.quoted();
    const value = pattern?.[0] ?? quoted ?? this.take(UNQUOTED)?.[0].trimEnd();
    if (value === undefined) return false;
    if (name === "row" || name === "column") {
      step[name] = quoted === undefined && /^\d+$/.test(value) ? Number(value) : value;
      return true;
    }
    if (name === "nth") {
      step.nth = Number(value);
      return /^\d+$/.test(value);
    }
    const attribute = among(ATTRIBUTES, name);
    if (attribute)
      step.attributes.push({ name: attribute, text: value, pattern: pattern && patternOf(pattern) });
    return attribute !== undefined;
  }

  private quoted(): string | undefined {
    const literal = this.take(QUOTED)?.[0];
    // A shell user may put a real tab or newline between the quotes, which JSON does not take.
    return (
      literal && JSON.parse(literal.replace(/[^ -\uffff]/g, (char) => JSON.stringify(char).slice(1, -1)))
    );
  }

  private take(token: RegExp): RegExpExecArray | undefined {
    while (/\s/.test(this.text[this.at] ?? "")) this.at++;
    token.lastIndex = this.at;
    const match = token.exec(this.text) ?? undefined;
    if (match) this.at = token.lastIndex;
    return match;
  }
}
