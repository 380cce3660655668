import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Element } from "../protocol/results.ts";
import { quote, selectorOf } from "../tree/spelling.ts";
import { describeError, Locator, type WaitOptions } from "./locators.ts";
import { ReadError } from "./reads.ts";

/** After these an assertion looks again. Any other failure, such as an app that is not allowed, is thrown at once. */
const TRANSIENT = [
  "APP_NOT_FOUND",
  "WINDOW_NOT_FOUND",
  "ELEMENT_NOT_FOUND",
  "AMBIGUOUS_TARGET",
  "SNAPSHOT_STALE",
  "TARGET_BLOCKED",
  "APP_UNRESPONSIVE",
  "RESULT_INCOMPLETE",
  "WAIT_TIMEOUT",
];
const LONGEST_PAUSE_MS = 250;
const SHOWN_LENGTH = 500;

/** What an assertion throws when its time is up. */
export class ExpectationError extends Error {
  override readonly name = "ExpectationError";
}

/** One look at the app: whether the assertion holds, and what was there. */
type Probe = () => Promise<{ holds: boolean; seen: string }>;

/** Assertions that look again until they hold. Each must be awaited. */
export function expect(locator: Locator): Assertions {
  if (locator instanceof Locator) return new Assertions(locator, false);
  throw new TypeError("This expect takes a locator. For other values, use your test runner's own.");
}

export class Assertions {
  constructor(
    private readonly locator: Locator,
    private readonly isNegated: boolean,
  ) {}

  /** The opposite. An element that is missing or could not be read fails either way, except for `toBeVisible`. */
  get not(): Assertions {
    return new Assertions(this.locator, !this.isNegated);
  }

  /** At least one element matches, if only scrolled out of view. */
  toBeVisible(options?: WaitOptions): Promise<void> {
    const { desktop, target, drawn } = this.locator;
    return this.retry("be visible", options, async () => {
      // Only the host knows whether it could look everywhere that the element might be.
      await desktop.client({ op: "wait", ...target, ...drawn, gone: this.isNegated, timeout_ms: 0 });
      return { holds: !this.isNegated, seen: "" };
    });
  }

  toBeHidden(options?: WaitOptions): Promise<void> {
    return this.not.toBeVisible(options);
  }

  toHaveCount(count: number, options?: WaitOptions): Promise<void> {
    if (count === 0) return this.toBeHidden(options);
    return this.retry(`have ${count} matches`, options, async () => {
      const elements = await this.locator.elements();
      const seen = [elements.length, ...elements.map(selectorOf)].join("\n  ");
      return { holds: elements.length === count, seen };
    });
  }

  /** Its whole text, or a field's value, is exactly this or fits the pattern. */
  toHaveText(expected: string | RegExp, options?: WaitOptions): Promise<void> {
    return typeof expected === "string"
      ? this.text(`have the text ${quote(expected)}`, (text) => text === expected, options)
      : this.text(`have text that fits ${expected}`, (text) => text.search(expected) >= 0, options);
  }

  toContainText(part: string, options?: WaitOptions): Promise<void> {
    return this.text(`contain ${quote(part)}`, (text) => text.includes(part), options);
  }

  toHaveRows(expected: string[][], options?: WaitOptions): Promise<void> {
    return this.retry(`have the rows ${shortened(JSON.stringify(expected))}`, options, async () => {
      const rows = await this.locator.rows({ timeout: 0 });
      const index = rows.findIndex((row, at) => !isDeepStrictEqual(row, expected[at]));
      const difference = index < 0 ? "" : `, and row ${index + 1} is ${JSON.stringify(rows[index])}`;
      return { holds: isDeepStrictEqual(rows, expected), seen: `${rows.length} rows${difference}` };
    });
  }

  /** A checkbox that is partly checked fails this and its opposite. */
  toBeChecked(options?: WaitOptions): Promise<void> {
    return this.state("checked", ({ is_checked }) => is_checked, options);
  }

  toBeEnabled(options?: WaitOptions): Promise<void> {
    return this.state("enabled", ({ is_enabled }) => is_enabled, options);
  }

  toBeDisabled(options?: WaitOptions): Promise<void> {
    return this.not.toBeEnabled(options);
  }

  toBeFocused(options?: WaitOptions): Promise<void> {
    return this.state("focused", ({ is_focused = false }) => is_focused, options);
  }

  toBeSelected(options?: WaitOptions): Promise<void> {
    return this.state("selected", ({ is_selected = false }) => is_selected, options);
  }

  private text(goal: string, fits: (text: string) => boolean, options?: WaitOptions): Promise<void> {
    return this.retry(goal, options, async () => {
      const text = await this.locator.text({ timeout: 0 });
      return { holds: fits(text), seen: quote(text) };
    });
  }

  /** `stateOf` gives undefined for an element that is in neither that state nor its opposite. */
  private state(
    name: string,
    stateOf: (element: Element) => boolean | undefined,
    options?: WaitOptions,
  ): Promise<void> {
    return this.retry(`be ${name}`, options, async () => {
      const all = await this.locator.elements();
      // As in an action, a control wins over the plain text that labels it.
      const controls = all.filter(({ role }) => role !== "staticText");
      const [only, ...others] = controls.length > 0 ? controls : all;
      if (!only) return { holds: this.isNegated, seen: "no match" };
      // Pixels show no states.
      const state = only.is_ocr ? undefined : stateOf(only);
      if (others.length === 0) return { holds: state ?? this.isNegated, seen: selectorOf(only) };
      const seen = ["more than one match", ...[only, ...others].map(selectorOf)].join("\n  ");
      return { holds: this.isNegated, seen };
    });
  }

  private async retry(goal: string, options: WaitOptions | undefined, look: Probe): Promise<void> {
    const { locator, isNegated } = this;
    const timeout = options?.timeout ?? locator.desktop.timeout;
    const end = performance.now() + timeout;
    // Taken before the first await, so that it has the caller's line.
    const frames = new Error().stack?.replace(/^.*/, "") ?? "";
    for (let pause = 20; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const { holds, seen } = await look().catch((error: unknown) => {
        if (!(error instanceof ReadError) || !TRANSIENT.includes(error.code)) throw error;
        const message = error.body.message.replace(/^Waited .*? Last seen: /s, "");
        return { holds: isNegated, seen: describeError({ ...error.body, message, hint: undefined }) };
      });
      if (holds !== isNegated) return;
      if (performance.now() >= end) {
        const message = `Expected ${locator} ${isNegated ? "not " : ""}to ${goal} within ${timeout} ms.\nLast seen: ${shortened(seen)}`;
        throw Object.assign(new ExpectationError(message), {
          stack: `ExpectationError: ${message}${frames}`,
        });
      }
      await sleep(Math.min(pause, end - performance.now()));
    }
  }
}

const shortened = (text: string): string =>
  text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH).toWellFormed()}…` : text;
