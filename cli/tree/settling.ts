import type { Change } from "../protocol/results.ts";
import { diff, type Shown } from "./diff.ts";

/**
 * Given each look at a window in turn, says whether an action's effect is there whole. A read can
 * straddle the change, and apps change in steps, so two looks in a row must agree.
 */
export function watchEffect(before: Shown[]): (look: Shown[]) => boolean {
  let previous = before;
  return (look) => {
    const isSteady = diff(previous, look).length === 0;
    previous = look;
    return isSteady && !diff(before, look).every(isOnlyFocusLeaving);
  };
}

/** The focus has gone to something that does not show yet. */
function isOnlyFocusLeaving({ was = {} }: Change): boolean {
  return was.is_focused === true && Object.keys(was).length === 1;
}
