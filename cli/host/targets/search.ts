import type { Tree } from "../../drivers/driver.ts";
import { DesktopError, type ErrorCode } from "../../protocol/errors.ts";
import type { Visibility } from "../../protocol/model.ts";
import type { Query } from "../../protocol/requests.ts";
import { ancestorsOf, type Item, isControl, itemsOf } from "../../tree/items.ts";
import { matchesOf } from "../../tree/match.ts";
import { noMatch, pickOne, preferred } from "../../tree/pick.ts";
import { labelStep, parseSelector, type Selector } from "../../tree/selector.ts";
import { nameOf } from "../../tree/spelling.ts";
import { hasCode, type Job } from "../core/job.ts";
import { type Stage, spellWindow } from "../stage.ts";
import { cutHint } from "../views.ts";

export interface Search {
  stage: Stage;
  selector: Selector;
  items: Item[];
  matches: Item[];
  cut: Tree["cut"];
}

export interface SearchOptions {
  /** The caller named the window, so no other is looked in. */
  named: boolean;
  /** One match is wanted, which what is showing may be enough to settle. */
  single?: boolean;
  /** With `single`: any match that is showing will do. */
  anyMatch?: boolean;
  /** Also look behind a modal dialog, so as to say that the target is blocked. */
  blockedToo?: boolean;
}

export function selectorIn({ selector, label, role }: Query): Selector | undefined {
  if (selector !== undefined) return parseSelector(selector);
  if (label === undefined) return undefined;
  return { text: role ? nameOf({ role, label }) : JSON.stringify(label), steps: [labelStep(label, role)] };
}

/** Looks in the stage's window and, failing that, in the app's dialogs and the window under a menu. */
export async function search(stage: Stage, selector: Selector, options: SearchOptions): Promise<Search> {
  const first = await searchWindow(stage, selector, options);
  if (first.matches.length > 0 || options.named) return first;
  const main = stage.windows.find(({ kind, minimized }) => kind === "main" && !minimized);
  for (const window of stage.windows) {
    if (window === stage.window || window.unreadable || (window.kind === "main" && window !== main)) continue;
    const other = stage.beside(window);
    if (window.minimized || (other.blocker && !options.blockedToo)) continue;
    const next = await searchWindow(other, selector, options);
    if (next.matches.length > 0) return next;
  }
  return first;
}

async function searchWindow(
  stage: Stage,
  selector: Selector,
  { single, anyMatch }: SearchOptions,
): Promise<Search> {
  const needsValues = selector.steps.some(({ attributes }) => attributes.some(([name]) => name === "value"));
  const seeking = soughtLabel(selector);
  const read = async (reach: Visibility): Promise<Search & Tree> => {
    const tree = await stage.tree({ reach, seeking, detail: needsValues ? "full" : "names" });
    const items = itemsOf(tree.nodes);
    return { ...tree, stage, selector, items, matches: matchesOf(items, selector), cut: tree.cut };
  };
  if (!single) return read("scrolled");
  const showing = await read("showing");
  const counts = selector.steps.some(({ nth }) => nth);
  if ((anyMatch && showing.matches.length > 0 && !counts) || (await isSettled(showing))) return showing;
  const whole = await read("scrolled");
  if (!whole.cut || counts) return whole;
  // What is in view may lie beyond the cut.
  const reached = new Set(whole.matches.map(({ node }) => node.ref));
  const beyond = showing.matches.filter(({ node }) => !reached.has(node.ref));
  return { ...whole, items: [...whole.items, ...beyond], matches: [...whole.matches, ...beyond] };
}

/** The label that every match has. A row is also matched by what it holds, and so has none. */
function soughtLabel({ steps }: Selector): string | undefined {
  return steps.some(({ role }) => role === "row") ? undefined : steps.at(-1)?.label;
}

/**
 * What is showing settles a search when nothing is out of view, or when it has one exact match and
 * the area that this scrolls in, if any, hides nothing: a toolbar's button needs no walk of a long page.
 * Nor does a control that the driver finds to be the only one of its label there.
 */
async function isSettled({ stage, nodes, matches, selector }: Search & Tree): Promise<boolean> {
  const clipped = nodes.filter((node) => node.clipped);
  if (clipped.length === 0) return true;
  const [match, ...others] = preferred(matches);
  if (!match || others.length > 0) return false;
  const chain = [match, ...ancestorsOf(match)];
  const isExact = selector.steps.every(
    ({ label, nth }) => !nth && (label === undefined || chain.some((item) => item.label === label)),
  );
  const area = match.viewports[0] ?? match.row?.ref;
  if (!isExact || area === undefined) return isExact;
  const hidesSome = clipped.some((node) => {
    let above: typeof node | undefined = node;
    while (above && above.ref !== match.viewports[0]) above = nodes[above.parent];
    return above !== undefined || match.viewports.length === 0;
  });
  if (!hidesSome) return true;
  const [viewport] = match.viewports;
  const { label } = selector.steps.at(-1) ?? {};
  if (!viewport || label !== match.label || !isControl(match.node)) return false;
  return (await stage.driver.countControls?.({ ...stage.on(viewport), label })) === 1;
}

export function onlyMatch(found: Search): Item {
  if (found.matches.length === 0) throw nothingFound(found);
  return pickOne(found.items, found.matches, found.selector);
}

export function nothingFound({ items, selector, stage, cut }: Search): DesktopError {
  const { code, message, hint, candidates } = noMatch(items, selector);
  const place = `${message.slice(0, -1)} in the window ${spellWindow(stage.window)}.`;
  return new DesktopError(
    code,
    cut ? `${place} The search was cut short.` : place,
    cutHint(cut) ?? hint,
    candidates,
  );
}

/** What may be otherwise a moment later. */
const PASSING: ErrorCode[] = [
  "APP_NOT_FOUND",
  "APP_UNRESPONSIVE",
  "WINDOW_NOT_FOUND",
  "ELEMENT_NOT_FOUND",
  "ELEMENT_DISABLED",
  "TARGET_BLOCKED",
  "TARGET_CHANGED",
];

/** Repeats `attempt` while it fails in a way that may pass, and then throws what it last saw. */
export async function patiently<T>(
  job: Job,
  withinMs: number,
  attempt: () => Promise<T>,
  mayRepeat: () => boolean = () => true,
): Promise<T> {
  let lastSeen: unknown;
  const outcome = await job.poll(withinMs, async () => {
    try {
      return { value: await attempt() };
    } catch (error) {
      if (!hasCode(error, ...PASSING) || !mayRepeat()) throw error;
      lastSeen = error;
      return undefined;
    }
  });
  if (!outcome) throw lastSeen;
  return outcome.value;
}
