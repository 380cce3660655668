import type { Input } from "../../framework/command.ts";
import type { Place } from "../../protocol/requests.ts";
import { usageError } from "../../terminal/exit.ts";
import { isTerminal, STDERR, STDIN } from "../../terminal/streams.ts";
import type { Purpose, Where } from "./choose-target.ts";
import { isStdin } from "./files.ts";
import { type LABEL_FLAGS, type OCR_FLAGS, ocrOf, type POINT_FLAGS, type WHERE_FLAGS } from "./flags.ts";

type WhereInput = Input<typeof WHERE_FLAGS> & Partial<Input<typeof OCR_FLAGS>>;
type TargetInput = WhereInput & Partial<Input<typeof LABEL_FLAGS & typeof POINT_FLAGS>> & { target?: string };

const ELEMENT_ID = /^e[1-9]\d*$/;

function snapshotIsOnStdin({ app, snap = "-" }: WhereInput): boolean {
  return !app && isStdin(snap);
}

/** `what` names the content of `file`. */
export function assertStdinIsFree(input: WhereInput, file: string | undefined, what: string): void {
  if (!isStdin(file) || !snapshotIsOnStdin(input)) return;
  throw usageError(
    `The snapshot and the ${what} cannot both come from stdin.`,
    "Give --app APP or --snap FILE.",
  );
}

async function resolve(input: WhereInput, acts: boolean): Promise<{ where: Where; filtered?: boolean }> {
  const { app, snap, window, timeout: timeout_ms } = input;
  if (app) return { where: { app, window, timeout_ms, ...ocrOf(input) } };
  const hint = "Give --app APP or --snap SNAP, or pipe in the output of desktop observe.";
  if (!snap && isTerminal(STDIN)) throw usageError("Say where to act.", hint);
  const { readSnapshot } = await import("./saved-snapshot.ts");
  const { id, filtered } = await readSnapshot(snap ?? "-", acts);
  return { where: { snapshot: id, timeout_ms, ...ocrOf(input) }, filtered };
}

/** The fields that name the window. */
export async function whereOf(input: WhereInput, { acts = true } = {}): Promise<Where> {
  return (await resolve(input, acts)).where;
}

export function placeNamed(target: string, { snapshot }: Where): Place {
  if (!ELEMENT_ID.test(target)) return { selector: target };
  if (snapshot) return { element: target };
  throw usageError(
    `The element id ${target} means something only in a snapshot.`,
    `Give --snap SNAP, or a selector. For a label, write '"${target}"'.`,
  );
}

/** The fields that name the window and the target. With no target and no terminal, the host chooses or refuses. */
export async function targetOf(input: TargetInput, purpose: Purpose): Promise<Where & Place> {
  const { target, label, role, within, at, pixel } = input;
  if (within && !purpose.reads && !target && !label)
    throw usageError("--within only says where to look.", "Also give TARGET or --label.");
  const { where, filtered } = await resolve(input, !purpose.reads);
  if (target) return { ...where, ...placeNamed(target, where), within };
  if (label || within || at || pixel) return { ...where, label, role, within, at, pixel };
  if (filtered) {
    // The host would choose among all the elements, not among those that were kept.
    throw usageError(
      "Filtering a snapshot's elements does not choose the target.",
      "Give the element's id as TARGET, or search with desktop find.",
    );
  }
  if (!isTerminal(STDERR) || !(isTerminal(STDIN) || snapshotIsOnStdin(input))) return where;
  return (await import("./choose-target.ts")).chooseTarget(where, purpose);
}
