import type { Point, Size } from "../protocol/results.ts";
import type { Value } from "./command.ts";

export function text(name: string): Value<string> {
  return { name, expected: "text", parse: (given) => given, literal: true };
}

export function nonblank(name: string, complete?: Value["complete"]): Value<string> {
  return { name, expected: "text", parse: (given) => (given.trim() ? given : undefined), complete };
}

export function oneOf<const T extends readonly string[]>(name: string, words: T): Value<T[number]> {
  return {
    name,
    expected: `one of ${words.join(", ")}`,
    parse: (given) => words.find((word) => word.toLowerCase() === given.toLowerCase()),
    complete: words,
  };
}

export function integer(least: number, most: number): Value<number> {
  return {
    name: "N",
    expected: `a whole number from ${least} to ${most}`,
    parse: (given) => (/^\d+$/.test(given) && +given >= least && +given <= most ? +given : undefined),
  };
}

export const FILE = nonblank("FILE", "file");
export const COMMAND: Value<string> = { ...text("COMMAND"), complete: "program" };
export const SELECTOR = nonblank("SELECTOR");
export const SNAP = nonblank("SNAP", "file");

/** Digits are a window id. */
export const WINDOW: Value<number | string> = {
  name: "ID|TITLE",
  expected: "a window id or title",
  parse: (given) =>
    /^[1-9]\d*$/.test(given) && +given < 2 ** 32 ? +given : given.trim() ? given : undefined,
};

export const POINT: Value<Point> = {
  name: "X,Y",
  expected: "two numbers with a comma between them, such as 120,48",
  parse(given) {
    const [, x, y] = /^(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)$/.exec(given) ?? [];
    return x && y ? { x: +x, y: +y } : undefined;
  },
};

export const SIZE: Value<Size> = {
  name: "WxH",
  expected: "a width and a height, such as 1280x800",
  parse(given) {
    const [, width, height] = /^([1-9]\d*)[x×]([1-9]\d*)$/i.exec(given) ?? [];
    return width && height ? { width: +width, height: +height } : undefined;
  },
};

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** In milliseconds. A bare number other than 0 is refused: tools disagree on its unit. */
export function duration(most = Infinity): Value<number> {
  const limit = most < Infinity ? `, of at most ${formatDuration(most)}` : "";
  return {
    name: "DURATION",
    expected: `a duration with a unit, such as 500ms, 5s or 2m${limit}`,
    parse(given) {
      if (given === "0") return 0;
      const [, amount, unit = ""] = /^(\d*\.?\d+)(ms|s|m|h|d)$/.exec(given.toLowerCase()) ?? [];
      const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
      return ms <= most ? ms : undefined;
    },
  };
}

/** In the largest unit that it is a whole number of. */
export function formatDuration(ms: number): string {
  const [unit = "ms", size = 1] = Object.entries(UNIT_MS).findLast(([, size]) => ms % size === 0) ?? [];
  return `${ms / size}${unit}`;
}
