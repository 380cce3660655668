import type { Sought, Tree } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Visibility } from "../../protocol/model.ts";
import type { Query } from "../../protocol/requests.ts";
import { CONTROL_ROLES, type Role } from "../../protocol/vocabulary.ts";
import { ancestorsOf, type Item, isControl, itemsOf, itemsUnder } from "../../tree/items.ts";
import { type Intent, matchesFor, misreadingsOf, noMatch, pickOne, preferred } from "../../tree/pick.ts";
import { labelStep, namesCell, parseSelector, type Selector, type Step } from "../../tree/selector.ts";
import { nameOf, quote } from "../../tree/spelling.ts";
import type { AppWindow } from "../core/app-window.ts";
import { cutHint, unreadHint } from "../snapshots/draft.ts";

export interface Search {
  window: AppWindow;
  selector: Selector;
  items: Item[];
  matches: Item[];
  /** Why there may be matches that it did not see. */
  gap?: string;
}

export interface SearchOptions {
  /** Look in no other window. */
  thisWindowOnly?: boolean;
  /** The caller needs exactly `one` match, or `any`, so a walk of only what is showing may be enough. */
  needs?: "one" | "any";
  intent?: Intent;
  /** Also look behind a modal dialog, so as to say that the target is blocked. */
  blockedToo?: boolean;
  /** A further test of a window's matches. If they fail it, the search goes on in the other windows. */
  accepts?(found: Search): Promise<boolean>;
}

export const LOADING = "The page is still loading. Wait longer with --timeout.";
export const CLIPPED =
  "The app offers only the part of a list that is around its view. Scroll, and look again.";

/** These are never inside a page or a list, so a part of one that is missing hides none of them. */
const OUTER_ROLES: (Role | undefined)[] = ["window", "menuBar", "document"];

/** These roles map directly onto the toolkits' own, so an app can be asked to search for them. */
const NAMED_ROLES: Role[] = [
  "window",
  "dialog",
  "alert",
  "document",
  "table",
  "list",
  "tree",
  "heading",
  "progressBar",
];

const isControlRole = (role?: Role): boolean => CONTROL_ROLES.some((each) => each === role);

export function selectorIn({ selector, label, role, within }: Query): Selector | undefined {
  const outer = within === undefined ? undefined : parseSelector(within);
  const inner =
    selector !== undefined
      ? parseSelector(selector)
      : label !== undefined && {
          text: role ? nameOf({ role, label }) : JSON.stringify(label),
          steps: [labelStep(label, role)],
        };
  if (!inner) return outer;
  return outer ? { ...inner, within: outer, steps: [...outer.steps, ...inner.steps] } : inner;
}

/** Looks in the window and, failing that, in the app's dialogs and its first main window. */
export async function search(window: AppWindow, selector: Selector, options: SearchOptions): Promise<Search> {
  const first = await searchWindow(window, selector, options);
  const isAnswer = async (found: Search): Promise<boolean> =>
    found.matches.length > 0 && ((await options.accepts?.(found)) ?? true);
  if ((await isAnswer(first)) || options.thisWindowOnly) return first;
  const main = window.all.find(({ kind, minimized, floating }) => kind === "main" && !minimized && !floating);
  let { gap } = first;
  for (const info of window.all) {
    const other = window.sibling(info);
    const isOtherDocument = info.kind === "main" && !info.floating && info !== main;
    if (info === window.info || !other.isReadable || info.minimized || isOtherDocument) continue;
    if (other.blocker && !options.blockedToo) continue;
    const next = await searchWindow(other, selector, options);
    if (await isAnswer(next)) return next;
    gap ??= next.gap;
  }
  return { ...first, gap };
}

async function searchWindow(
  window: AppWindow,
  selector: Selector,
  { needs, intent }: SearchOptions,
): Promise<Search> {
  const outer = selector.within && (await searchWindow(window, selector.within, { needs: "one" }));
  if (outer?.matches.length === 0) return outer;
  // Only a single container can be walked alone.
  const root = outer?.matches.length === 1 ? outer.matches[0] : undefined;
  const steps = selector.steps.slice(root ? selector.within?.steps.length : 0);
  const needsTables = steps.some(namesCell);
  const needsValues = steps.some(({ attributes }) =>
    attributes.some(({ name }) => name === "value" || name === "url"),
  );
  // Without a label, these are listed only if they can be pressed, which names alone do not tell.
  const needsActions = steps.some(
    ({ role, label, pattern }) => !label && !pattern && ["group", "image", "other"].includes(role ?? ""),
  );
  const detail = needsValues || needsTables || needsActions || intent ? "full" : "names";

  const read = async (reach: Visibility): Promise<Search & Tree> => {
    const tree = await window.tree({
      root: root?.node.ref ?? window.info.ref,
      reach,
      detail,
      seeking: soughtLabel(selector),
      holding: soughtInRows(steps),
      drawn: fitsDrawnText(selector),
    });
    const nodes = needsValues
      ? await Promise.all(tree.nodes.map((node) => window.withWholeText(node)))
      : tree.nodes;
    const items = root ? itemsUnder(root, nodes) : itemsOf(nodes);
    // Rows cannot be counted in a table that offers only those around its view.
    const isUncountable =
      steps.some(({ row }) => typeof row === "number") && nodes.some(({ clipped }) => clipped);
    const matches = isUncountable ? [] : matchesFor(root ? items.slice(1) : items, { steps }, intent);
    const found = { ...tree, window, selector, items, matches };
    return { ...found, gap: gapIn(found, reach) };
  };

  if (!needs || needsTables) return read("scrolled");
  const showing = await read("showing");
  const counts = steps.some(({ nth }) => nth);
  if (needs === "any" && showing.matches.length > 0 && !counts) return showing;
  if (await isSettled(showing, intent)) return showing;
  const whole = await read("scrolled");
  if (!whole.cut || counts) return whole;
  // What is in view may lie beyond the cut.
  const reached = new Set(whole.matches.map(({ node }) => node.ref));
  const beyond = showing.matches.filter(({ node }) => !reached.has(node.ref));
  return { ...whole, items: [...whole.items, ...beyond], matches: [...whole.matches, ...beyond] };
}

function gapIn(
  { cut, nodes, items, matches, selector }: Search & Tree,
  reach: Visibility,
): string | undefined {
  const role = selector.steps.at(-1)?.role;
  if (cut || OUTER_ROLES.includes(role)) return cutHint(cut);
  if (nodes.some(({ loading }) => loading)) return LOADING;
  if (role === "dialog" || role === "alert") return undefined;
  if (reach === "scrolled" && nodes.some(({ clipped }) => clipped)) return CLIPPED;
  if (matches.length > 0) return undefined;
  const [misread] = misreadingsOf(items, selector.steps.at(-1)?.label);
  if (misread) return `It may be the text that reads as ${quote(misread.label)}, which is doubtful.`;
  // What an app keeps out of a tree that it has are the entries of a view, never its controls.
  return isControlRole(role) && !nodes[0]?.unread ? undefined : unreadHint(items);
}

/** Whether text that was read from pixels can match. It has a label, and nothing else. */
function fitsDrawnText({ steps }: Selector): boolean {
  const { role = "staticText", states = [], attributes = [] } = steps.at(-1) ?? {};
  const asksForMore =
    attributes.length > 0 || states.some((state) => state !== "ocr" && state !== "doubtful");
  return role === "staticText" && !asksForMore;
}

/** The label that every match has. A row is also matched by what it holds, and so has none. */
function soughtLabel({ steps }: Selector): string | undefined {
  return steps.some((step) => step.role === "row" || namesCell(step)) ? undefined : steps.at(-1)?.label;
}

/** What a row must hold to have a part in a match. Undefined where every row counts, as it does for a position. */
function soughtInRows(steps: Step[]): Sought | undefined {
  const { role, label } = steps.at(-1) as Step;
  const rowLabel = steps.find((step) => step.role === "row")?.label;
  if (steps.some((step) => step.nth || namesCell(step))) return undefined;
  if (role && NAMED_ROLES.includes(role) && (label ?? rowLabel) === label) return { roles: [role], label };
  if (isControlRole(role) && (label ?? rowLabel) === label) return { roles: CONTROL_ROLES, label };
  // A cell's name is all of its text.
  const text = rowLabel ?? label;
  return text === undefined
    ? undefined
    : { roles: [...CONTROL_ROLES, "cell", "columnHeader", "rowHeader"], label: text };
}

/**
 * Whether what is showing is enough, which saves the walk of a long page. It is when nothing is out of
 * view. It is also when there is one exact match, and the area that it scrolls in hides no twin of it.
 */
async function isSettled(
  { window, nodes, matches, selector }: Search & Tree,
  intent?: Intent,
): Promise<boolean> {
  const clipped = nodes.filter((node) => node.clipped);
  if (clipped.length === 0) return true;
  const [match, ...others] = preferred(matches);
  if (!match || others.length > 0 || intent?.(match.node) === false) return false;
  const chain = [match, ...ancestorsOf(match)];
  const isExact = selector.steps.every(
    ({ label, nth }) => !nth && (label === undefined || chain.some((item) => item.label === label)),
  );
  const [viewport] = match.viewports;
  if (!isExact || !(viewport ?? match.row)) return isExact;
  const hidesSome = clipped.some((node) => {
    let above: typeof node | undefined = node;
    while (above && above.ref !== viewport) above = nodes[above.parent];
    return above !== undefined || !nodes.some(({ ref }) => ref === viewport);
  });
  if (!hidesSome) return true;
  const { label } = selector.steps.at(-1) ?? {};
  if (!viewport || label !== match.label || !isControl(match.node)) return false;
  return (await window.driver.countControls?.({ ...window.on({ ref: viewport }), label })) === 1;
}

export function onlyMatch(found: Search, intent?: Intent): Item {
  if (found.matches.length === 0) throw nothingFound(found);
  const item = pickOne(found.items, found.matches, found.selector);
  // A page may show a field's caption before the field.
  if (found.gap === LOADING && intent?.(item.node) === false) throw nothingFound(found);
  return item;
}

/** A search that could not look everywhere never passes for a plain "no". */
export function nothingFound({ items, selector, window, gap }: Search): DesktopError {
  const place = gap ? `the part of the ${window} that was read` : `the ${window}`;
  const { code, message, hint, candidates } = noMatch(items, selector, place);
  return new DesktopError(
    gap ? "RESULT_INCOMPLETE" : code,
    message,
    gap ?? window.allowed.helperNote ?? hint,
    candidates,
  );
}
