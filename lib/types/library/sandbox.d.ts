/// <reference lib="esnext.disposable" preserve="true" />
import type { Size } from "../protocol/results.ts";
import { Desktop, type WaitOptions } from "./locators.ts";
export interface SandboxOptions extends WaitOptions {
    /** The apps that may be driven inside, by name or id. */
    allow?: string[];
    /** Of the screen, in pixels. */
    size?: Size;
    /** Stands in for `process.env`. */
    env?: Record<string, string | undefined>;
}
/** A private headless desktop, on Linux. It ends with `close`, or else with the program. */
export declare class Sandbox extends Desktop implements AsyncDisposable {
    /** For starting your own program on this desktop. `env.HOME` ends with the sandbox. */
    readonly env: Record<string, string>;
    /** Ends all that runs inside, and waits for that. */
    readonly close: () => Promise<void>;
    constructor(
    /** For starting your own program on this desktop. `env.HOME` ends with the sandbox. */
    env: Record<string, string>, 
    /** Ends all that runs inside, and waits for that. */
    close: () => Promise<void>, timeout?: number);
    [Symbol.asyncDispose](): Promise<void>;
}
export declare function startSandbox(options?: SandboxOptions): Promise<Sandbox>;
