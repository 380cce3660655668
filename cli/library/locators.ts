import type { ErrorBody, ErrorCode } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { ActionOp, Request } from "../protocol/requests.ts";
import type { Element, WatchedChange } from "../protocol/results.ts";
import type { Role } from "../protocol/vocabulary.ts";
import { parseSelector } from "../tree/selector.ts";
import { quote } from "../tree/spelling.ts";
import { createDesktop } from "./desktop.ts";
import { ReadError } from "./reads.ts";
import type { DesktopClient, DesktopConfig, DesktopData, Report } from "./types.ts";

export interface WaitOptions {
  /** Milliseconds to wait for the target. */
  timeout?: number;
}

export interface ActionOptions extends WaitOptions {
  /** A key that makes the action safe to repeat. */
  once?: string;
}

export interface ConnectOptions extends Omit<DesktopConfig, "maxTextBytes">, WaitOptions {}

export interface AppOptions {
  /** Locators also find text that a window only draws. A window with no tree needs no option. */
  ocr?: boolean;
  /** The languages of drawn text, as BCP 47 tags. */
  languages?: string[];
}

/** What an action throws unless it completed. */
export class ActionError extends Error {
  override readonly name = "ActionError";
  /** `refused`: nothing was sent. `unknown`: input may have been delivered. */
  readonly outcome: "refused" | "unknown";
  readonly code: ErrorCode;

  constructor(readonly report: Report) {
    const error: ErrorBody = report.error ?? { code: "DESKTOP_ACTION_FAILED", message: "It failed." };
    super(`${report.action} ${report.outcome}: ${describeError(error)}`);
    this.outcome = report.outcome === "refused" ? "refused" : "unknown";
    this.code = error.code;
  }
}

export function describeError({ code, message, candidates = [], hint }: ErrorBody): string {
  const advice = hint?.replace(/--(secure|timeout|once|ocr)\b/g, "the option $1");
  return [`${message} [${code}]`, ...candidates.map((line) => `  ${line}`), advice]
    .filter(Boolean)
    .join("\n");
}

/** The desktop that the program runs on. Its actions throw, unlike those of `createDesktop`. */
export function connect(options: ConnectOptions = {}): Desktop {
  return new Desktop(options);
}

export class Desktop {
  /** The client underneath, for any request that has no method here. */
  readonly client: DesktopClient;
  readonly timeout: number;

  constructor({ timeout = LIMITS.defaultWaitMs, ...config }: ConnectOptions) {
    this.client = createDesktop({ ...config, maxTextBytes: Infinity });
    this.timeout = timeout;
  }

  /** A running app, by name, id or pid. It is looked up anew at each use. */
  app(name: string | number, { ocr, languages }: AppOptions = {}): App {
    return new App(this, { app: String(name) }, { ocr, ocr_languages: languages });
  }

  /** Starts an installed app and waits for its window. */
  async launch(name: string, { args, timeout }: WaitOptions & { args?: string[] } = {}): Promise<App> {
    const { application } = await this.act({ op: "launch", app: name, args, timeout_ms: timeout });
    return this.app(application?.target.pid ?? name);
  }

  /** Sends any action, and throws `ActionError` unless it completed. */
  async act(request: Request<Exclude<ActionOp, "clipboard-write">>): Promise<Report> {
    const { data } = await this.client({ observe: false, ...request });
    if (data.action.outcome !== "completed") throw new ActionError(data.action);
    return data.action;
  }
}

/** Where locators look: an app, one of its windows, or what another locator matches. */
abstract class Scope {
  constructor(
    readonly desktop: Desktop,
    /** The request fields that name it. */
    readonly target: { app: string; window?: string | number; selector?: string },
    readonly drawn: Pick<Request<"read">, "ocr" | "ocr_languages"> = {},
  ) {}

  /** By a selector, as the commands take it. Nothing is looked up until the locator is used. */
  locator(selector: string): Locator {
    const outer = this.target.selector;
    const whole = outer === undefined ? selector : `${asSteps(outer)} > ${asSteps(selector)}`;
    return new Locator(this.desktop, { ...this.target, selector: whole }, this.drawn);
  }

  getByRole(role: Role, { name }: { name?: string | RegExp } = {}): Locator {
    return this.locator(name === undefined ? role : `${role} ${asLabel(name)}`);
  }

  /** The text is never read as a selector, so it can come from data. */
  getByLabel(label: string | RegExp): Locator {
    return this.locator(asLabel(label));
  }

  /** Resolves once it is watching. The changes in this scope then come in turn, until the loop over them ends. */
  async watch(options: WaitOptions & { signal?: AbortSignal } = {}): Promise<AsyncGenerator<WatchedChange>> {
    const { timeout, signal } = options;
    const { client } = this.desktop;
    const { watch_id } = (await client({ op: "watch", ...this.fields({ timeout }) }, signal)).data;
    return (async function* () {
      try {
        for (;;)
          yield* (await client({ op: "watch", watch_id, timeout_ms: LIMITS.waitMs }, signal)).data.changes;
      } catch (error) {
        if (!signal?.aborted) throw error;
      } finally {
        await client({ op: "watch", watch_id, stop: true }).catch(() => {});
      }
    })();
  }

  /** The text or the rows that are selected in it. In an app, where the focus is. */
  async selectedText(options?: WaitOptions): Promise<string> {
    return (await this.desktop.client({ op: "read", selection: true, ...this.fields(options) })).data.text;
  }

  protected fields({ timeout = this.desktop.timeout, once }: ActionOptions = {}) {
    return { ...this.target, timeout_ms: timeout, ...(once !== undefined && { once }) };
  }
}

const asSteps = (selector: string): string => (parseSelector(selector).bare ? quote(selector) : selector);

function asLabel(label: string | RegExp): string {
  if (typeof label === "string") return quote(label);
  // JavaScript leaves the slash of `[^/]` bare, and in a selector it would end the pattern.
  const source = label.source.replace(/\\.|\//g, (token) => (token === "/" ? "\\/" : token));
  return `/${source}/${label.flags.replace(/[^ims]/g, "")}`;
}

export class App extends Scope {
  /** One window, by id or title. Without this it is an open menu or modal dialog, else the one in use. */
  window(window: string | number): App {
    return new App(this.desktop, { ...this.target, window }, this.drawn);
  }

  /** Chooses a menu item by its titles: `["File", "Save"]`. */
  menu(path: string[], options?: ActionOptions): Promise<Report> {
    return this.desktop.act({ op: "menu", path, ...this.fields(options), ...WHOLE_APP });
  }

  /** Presses a chord, or several in turn: `"mod+s"`. */
  press(chords: string | string[], options?: ActionOptions): Promise<Report> {
    return this.desktop.act({ op: "key", chords: [chords].flat(), ...this.fields(options) });
  }

  /** Inserts text at the caret. */
  insert(text: string, options?: ActionOptions & { secure?: boolean }): Promise<Report> {
    return this.desktop.act({ op: "insert", text, secure: options?.secure, ...this.fields(options) });
  }

  /** Sets the control that each selector names, reads all of them back, and then presses `submit`. */
  fill(
    record: Record<string, string | number | boolean>,
    options?: ActionOptions & Pick<Request<"fill">, "submit" | "secure">,
  ): Promise<Report> {
    const fields = Object.entries(record).map(([selector, value]) => ({
      selector,
      // Null stays, to be refused, so that it is not typed as a word.
      value: typeof value === "number" || typeof value === "boolean" ? String(value) : value,
    }));
    const { submit, secure } = options ?? {};
    return this.desktop.act({ op: "fill", fields, submit, secure, ...this.fields(options) });
  }

  /** The window as a PNG. */
  async screenshot(): Promise<Uint8Array> {
    const { image } = await this.desktop.client({ op: "screenshot", ...this.target });
    return Buffer.from(image?.data ?? "", "base64");
  }

  quit(options?: ActionOptions): Promise<Report> {
    return this.desktop.act({ op: "quit", ...this.fields(options), ...WHOLE_APP });
  }
}

const WHOLE_APP = { window: undefined };

/** A way to find elements. An action waits until exactly one is ready, and then is sent once. */
export class Locator extends Scope {
  /** Counts from 0. */
  nth(index: number): Locator {
    const selector = `${asSteps(String(this))} [nth=${index + 1}]`;
    if (!Number.isInteger(index) || index < 0) throw new RangeError("nth takes a whole number from 0.");
    // A step has one position, and a second would replace the first.
    if (parseSelector(String(this)).steps.at(-1)?.nth)
      throw new RangeError(`${this} has a position already.`);
    return new Locator(this.desktop, { ...this.target, selector }, this.drawn);
  }

  first(): Locator {
    return this.nth(0);
  }

  click(options?: ActionOptions & Pick<Request<"click">, "kind" | "modifiers">): Promise<Report> {
    const { kind, modifiers } = options ?? {};
    return this.desktop.act({ op: "click", kind, modifiers, ...this.drawn, ...this.fields(options) });
  }

  hover(options?: ActionOptions): Promise<Report> {
    return this.desktop.act({ op: "hover", ...this.drawn, ...this.fields(options) });
  }

  /** Replaces a field's text. A password field needs `secure`. */
  fill(text: string, options?: ActionOptions & { secure?: boolean }): Promise<Report> {
    return this.desktop.act({ op: "type", text, secure: options?.secure, ...this.fields(options) });
  }

  /** Sets a slider or a spin button to a number, or a list to an option. */
  set(value: string | number, options?: ActionOptions): Promise<Report> {
    // Anything else is passed on for the host to refuse, so that `undefined` is never typed as a word.
    const text = ["number", "bigint", "boolean"].includes(typeof value) ? String(value) : (value as string);
    return this.desktop.act({ op: "set", value: text, ...this.fields(options) });
  }

  check(options?: ActionOptions): Promise<Report> {
    return this.set("on", options);
  }

  uncheck(options?: ActionOptions): Promise<Report> {
    return this.set("off", options);
  }

  focus(options?: ActionOptions): Promise<Report> {
    return this.desktop.act({ op: "perform", action: "focus", ...this.fields(options) });
  }

  dragTo({ target: end }: Locator, options?: ActionOptions): Promise<Report> {
    const { selector, ...start } = this.fields(options);
    const isElsewhere = end.app !== start.app || end.window !== start.window;
    const elsewhere = isElsewhere && { to_app: end.app, to_window: end.window };
    const ends = { from: { selector }, to: { selector: end.selector } };
    return this.desktop.act({ op: "drag", ...this.drawn, ...start, ...elsewhere, ...ends });
  }

  /** All of its text, or a field's value. */
  async text(options?: WaitOptions): Promise<string> {
    return (await this.read("read", options)).text;
  }

  /** The cells of a table, a list or a tree. */
  async rows(options?: WaitOptions): Promise<string[][]> {
    const { rows } = await this.read("read", options);
    if (rows) return rows;
    throw new ReadError({ code: "ACTION_UNSUPPORTED", message: `${this} is no table, list or tree.` });
  }

  /** Every match as it is now, also those that are scrolled out of view. */
  async elements(): Promise<Element[]> {
    try {
      return (await this.read("find", { timeout: 0 }, { max: LIMITS.treeNodes })).ui_elements;
    } catch (error) {
      if (error instanceof ReadError && error.code === "ELEMENT_NOT_FOUND") return [];
      throw error;
    }
  }

  override toString(): string {
    return this.target.selector ?? "";
  }

  /** Throws on a result that was cut, which must not pass for the whole. */
  private async read<O extends "read" | "find">(
    op: O,
    { timeout }: WaitOptions = {},
    more = {},
  ): Promise<DesktopData<O>> {
    const fields = { ...this.drawn, ...this.fields({ timeout }), ...more };
    const { data } = await this.desktop.client<"read" | "find">({ op, ...fields });
    if (!data.truncated) return data as DesktopData<O>;
    const message = `Only a part of ${this} could be read.`;
    throw new ReadError({ code: "RESULT_INCOMPLETE", message, hint: data.truncation_hint });
  }
}
