import { Locator, type WaitOptions } from "./locators.ts";
/** What an assertion throws when its time is up. */
export declare class ExpectationError extends Error {
    readonly name = "ExpectationError";
}
/** Assertions that look again until they hold. Each must be awaited. */
export declare function expect(locator: Locator): Assertions;
export declare class Assertions {
    private readonly locator;
    private readonly isNegated;
    constructor(locator: Locator, isNegated: boolean);
    /** The opposite. An element that is missing or could not be read fails either way, except for `toBeVisible`. */
    get not(): Assertions;
    /** At least one element matches, if only scrolled out of view. */
    toBeVisible(options?: WaitOptions): Promise<void>;
    toBeHidden(options?: WaitOptions): Promise<void>;
    toHaveCount(count: number, options?: WaitOptions): Promise<void>;
    /** Its whole text, or a field's value, is exactly this or fits the pattern. */
    toHaveText(expected: string | RegExp, options?: WaitOptions): Promise<void>;
    toContainText(part: string, options?: WaitOptions): Promise<void>;
    toHaveRows(expected: string[][], options?: WaitOptions): Promise<void>;
    /** A checkbox that is partly checked fails this and its opposite. */
    toBeChecked(options?: WaitOptions): Promise<void>;
    toBeEnabled(options?: WaitOptions): Promise<void>;
    toBeDisabled(options?: WaitOptions): Promise<void>;
    toBeFocused(options?: WaitOptions): Promise<void>;
    toBeSelected(options?: WaitOptions): Promise<void>;
    private text;
    /** `stateOf` gives undefined for an element that is in neither that state nor its opposite. */
    private state;
    private retry;
}
