import type { ErrorBody, ErrorCode } from "../protocol/errors.ts";
import type { ActionOp, Request } from "../protocol/requests.ts";
import type { Element, WatchedChange } from "../protocol/results.ts";
import type { Role } from "../protocol/vocabulary.ts";
import type { DesktopClient, DesktopConfig, Report } from "./types.ts";
export interface WaitOptions {
    /** Milliseconds to wait for the target. */
    timeout?: number;
}
export interface ActionOptions extends WaitOptions {
    /** A key that makes the action safe to repeat. */
    once?: string;
}
export interface ConnectOptions extends Omit<DesktopConfig, "maxTextBytes">, WaitOptions {
}
export interface AppOptions {
    /** Locators also find text that a window only draws. A window with no tree needs no option. */
    ocr?: boolean;
    /** The languages of drawn text, as BCP 47 tags. */
    languages?: string[];
}
/** What an action throws unless it completed. */
export declare class ActionError extends Error {
    readonly report: Report;
    readonly name = "ActionError";
    /** `refused`: nothing was sent. `unknown`: input may have been delivered. */
    readonly outcome: "refused" | "unknown";
    readonly code: ErrorCode;
    constructor(report: Report);
}
export declare function describeError({ code, message, candidates, hint }: ErrorBody): string;
/** The desktop that the program runs on. Its actions throw, unlike those of `createDesktop`. */
export declare function connect(options?: ConnectOptions): Desktop;
export declare class Desktop {
    /** The client underneath, for any request that has no method here. */
    readonly client: DesktopClient;
    readonly timeout: number;
    constructor({ timeout, ...config }: ConnectOptions);
    /** A running app, by name, id or pid. It is looked up anew at each use. */
    app(name: string | number, { ocr, languages }?: AppOptions): App;
    /** Starts an installed app and waits for its window. */
    launch(name: string, { args, timeout }?: WaitOptions & {
        args?: string[];
    }): Promise<App>;
    /** Sends any action, and throws `ActionError` unless it completed. */
    act(request: Request<Exclude<ActionOp, "clipboard-write">>): Promise<Report>;
}
/** Where locators look: an app, one of its windows, or what another locator matches. */
declare abstract class Scope {
    readonly desktop: Desktop;
    /** The request fields that name it. */
    readonly target: {
        app: string;
        window?: string | number;
        selector?: string;
    };
    readonly drawn: Pick<Request<"read">, "ocr" | "ocr_languages">;
    constructor(desktop: Desktop, 
    /** The request fields that name it. */
    target: {
        app: string;
        window?: string | number;
        selector?: string;
    }, drawn?: Pick<Request<"read">, "ocr" | "ocr_languages">);
    /** By a selector, as the commands take it. Nothing is looked up until the locator is used. */
    locator(selector: string): Locator;
    getByRole(role: Role, { name }?: {
        name?: string | RegExp;
    }): Locator;
    /** The text is never read as a selector, so it can come from data. */
    getByLabel(label: string | RegExp): Locator;
    /** Resolves once it is watching. The changes in this scope then come in turn, until the loop over them ends. */
    watch(options?: WaitOptions & {
        signal?: AbortSignal;
    }): Promise<AsyncGenerator<WatchedChange>>;
    /** The text or the rows that are selected in it. In an app, where the focus is. */
    selectedText(options?: WaitOptions): Promise<string>;
    protected fields({ timeout, once }?: ActionOptions): {
        app: string;
        window?: string | number;
        selector?: string;
        timeout_ms: number;
        once?: string | undefined;
    };
}
export declare class App extends Scope {
    /** One window, by id or title. Without this it is an open menu or modal dialog, else the one in use. */
    window(window: string | number): App;
    /** Chooses a menu item by its titles: `["File", "Save"]`. */
    menu(path: string[], options?: ActionOptions): Promise<Report>;
    /** Presses a chord, or several in turn: `"mod+s"`. */
    press(chords: string | string[], options?: ActionOptions): Promise<Report>;
    /** Inserts text at the caret. */
    insert(text: string, options?: ActionOptions & {
        secure?: boolean;
    }): Promise<Report>;
    /** Sets the control that each selector names, reads all of them back, and then presses `submit`. */
    fill(record: Record<string, string | number | boolean>, options?: ActionOptions & Pick<Request<"fill">, "submit" | "secure">): Promise<Report>;
    /** The window as a PNG. */
    screenshot(): Promise<Uint8Array>;
    quit(options?: ActionOptions): Promise<Report>;
}
/** A way to find elements. An action waits until exactly one is ready, and then is sent once. */
export declare class Locator extends Scope {
    /** Counts from 0. */
    nth(index: number): Locator;
    first(): Locator;
    click(options?: ActionOptions & Pick<Request<"click">, "kind" | "modifiers">): Promise<Report>;
    hover(options?: ActionOptions): Promise<Report>;
    /** Replaces a field's text. A password field needs `secure`. */
    fill(text: string, options?: ActionOptions & {
        secure?: boolean;
    }): Promise<Report>;
    /** Sets a slider or a spin button to a number, or a list to an option. */
    set(value: string | number, options?: ActionOptions): Promise<Report>;
    check(options?: ActionOptions): Promise<Report>;
    uncheck(options?: ActionOptions): Promise<Report>;
    focus(options?: ActionOptions): Promise<Report>;
    dragTo({ target: end }: Locator, options?: ActionOptions): Promise<Report>;
    /** All of its text, or a field's value. */
    text(options?: WaitOptions): Promise<string>;
    /** The cells of a table, a list or a tree. */
    rows(options?: WaitOptions): Promise<string[][]>;
    /** Every match as it is now, also those that are scrolled out of view. */
    elements(): Promise<Element[]>;
    toString(): string;
    /** Throws on a result that was cut, which must not pass for the whole. */
    private read;
}
export {};
