import type { Connection } from "./connection.ts";
import { focusedWindow, readStack } from "./stack.ts";
import { windowsOf, type XWindow } from "./windows.ts";

/** Answers from one reading of the stack of windows. */
export interface Survey {
  windowsOf(pid: number): Promise<XWindow[]>;
  activePid(): Promise<number | undefined>;
  /** The processes that have a managed window. */
  windowPids(): Promise<number[]>;
}

export const NO_WINDOWS: Survey = {
  windowsOf: async () => [],
  activePid: async () => undefined,
  windowPids: async () => [],
};

/** Reads nothing until it is asked, and nothing twice. */
export function survey(x: Connection): Survey {
  let reading: ReturnType<typeof readStack> | undefined;
  const stackNow = () => (reading ??= readStack(x));
  const listings = new Map<number, Promise<XWindow[]>>();
  return {
    windowsOf(pid) {
      const listing = listings.get(pid) ?? stackNow().then((stack) => windowsOf(x, stack, pid));
      listings.set(pid, listing);
      return listing;
    },
    async activePid() {
      const stack = await stackNow();
      const window = await focusedWindow(x, stack);
      return stack.managed.length > 0 && !stack.managed.includes(window ?? 0)
        ? undefined
        : window && stack.pidOf(window);
    },
    async windowPids() {
      const { managed, pidOf } = await stackNow();
      return [...new Set(await Promise.all(managed.map(pidOf)))].flatMap((pid) => pid ?? []);
    },
  };
}
