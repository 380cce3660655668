import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { fullLabelOf } from "../../tree/items.ts";
import { nearest, visibleText, withLabel } from "../../tree/labels.ts";
import { assertWellSpelt } from "../../tree/misspelling.ts";
import { spell } from "../../tree/pick.ts";
import type { Selector } from "../../tree/selector.ts";
import { quote, selectorOf } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import type { Access, Allowed } from "../core/access.ts";
import { AppEvents } from "../core/app-events.ts";
import { AppWindow, windowsNamed } from "../core/app-window.ts";
import { hasCode, LastingError } from "../core/job.ts";
import { type Draft, publish } from "../snapshots/draft.ts";
import { searchApp } from "../targets/locate.ts";
import { nothingFound, type Search, search, selectorIn } from "../targets/search.ts";
import { draftMatches } from "./find.ts";

/** A wait answers in few bytes however many elements match; `find` lists them all. */
const LISTED_MATCHES = 10;
const QUOTED_LENGTH = 200;
/** A title that differs from a real one in at most this share of its letters is taken for a typo. */
const TYPO_SHARE = 0.34;

const notYet = (seen: string): DesktopError => new DesktopError("ELEMENT_NOT_FOUND", seen);
const cannotTell = (why: string, hint?: string): DesktopError =>
  new DesktopError("RESULT_INCOMPLETE", why, hint);

export async function wait(context: Context, request: Request<"wait">): Promise<Result<"wait">> {
  const { access, job, snapshots } = context;
  const selector = selectorIn(request) as Selector;
  const timeoutMs = request.timeout_ms ?? LIMITS.defaultWaitMs;
  const startedAt = performance.now();
  using events = new AppEvents();
  try {
    const draft = await job.retry(
      timeoutMs,
      () => (request.gone ? assertGone(access, request, selector) : matchesNow(context, request, selector)),
      (leftMs) => job.race(events.untilNextLook(access.takeFound(), leftMs)),
    );
    return {
      waited_ms: Math.round(performance.now() - startedAt),
      ...(draft && publish(snapshots, draft, request)),
    };
  } catch (error) {
    if (error instanceof LastingError) throw error;
    if (!hasCode(error, "ELEMENT_NOT_FOUND", "WINDOW_NOT_FOUND", "APP_NOT_FOUND", "RESULT_INCOMPLETE"))
      throw error;
    // An app or a label may come late, so only after the timeout can its name be called a typo.
    if (error.code === "APP_NOT_FOUND") await access.assertKnown(request.app);
    if (!request.gone && request.value === undefined) assertWellSpelt([], selector);
    const goal = request.gone ? "go" : request.value === undefined ? "appear" : "have the value";
    const message = `Waited ${timeoutMs / 1000} s for ${spell(selector)} to ${goal}. Last seen: ${error.message}`;
    if (error.code === "RESULT_INCOMPLETE") throw cannotTell(message, error.hint);
    throw new DesktopError(
      "WAIT_TIMEOUT",
      message,
      "Wait longer with --timeout, or observe the app.",
      error.candidates,
    );
  }
}

async function matchesNow(
  { access, ids }: Context,
  request: Request<"wait">,
  selector: Selector,
): Promise<Draft | undefined> {
  const { value } = request;
  const seen: string[] = [];
  let withValue: Search | undefined;
  /** An element with no value of its own is judged by its label, as plain text is. */
  const accepts = async (found: Search): Promise<boolean> => {
    const { items, shown } = await draftMatches(ids, found, LIMITS.treeNodes);
    const nodes = await Promise.all(items.map(({ node }) => found.window.withWholeText(node)));
    const values = nodes.map((node) =>
      node.secure ? undefined : visibleText(node.value ?? fullLabelOf(node)),
    );
    for (const [index, { element }] of shown.slice(0, 3).entries())
      seen.push(`${selectorOf(element)} = ${quote((values[index] ?? "").slice(0, QUOTED_LENGTH))}`);
    const matches = items.filter((_, index) => values[index] === visibleText(value ?? ""));
    if (matches.length > 0) withValue = { ...found, matches };
    return matches.length > 0;
  };
  const options = value === undefined ? ({ needs: "any" } as const) : { accepts };
  const found = await searchApp(access, request, selector, options);
  if (seen.length > 0 && !withValue)
    throw found.gap ? cannotTell(`${seen.join(", ")}.`, found.gap) : notYet(`${seen.join(", ")}.`);
  const draft = await draftMatches(ids, withValue ?? found, LISTED_MATCHES);
  if (draft.shown.length === 0) throw nothingFound(found);
  return draft;
}

/** Throws unless every window of every process of the app was read whole, and none holds a match. */
async function assertGone(access: Access, request: Request<"wait">, selector: Selector): Promise<undefined> {
  const processes = await access.everyRunning(request).catch(async (error: unknown) => {
    if (!hasCode(error, "APP_NOT_FOUND")) throw error;
    await access.assertKnown(request.app);
    return [];
  });
  const windows = (
    await Promise.all(processes.map((allowed) => windowsToSearch(allowed, request.window)))
  ).flat();
  if (windows.length === 0 && typeof request.window === "string") assertTitleKnown(processes, request.window);
  for (const window of windows) {
    const { unreadable, remedy, minimized } = window.info;
    if (!window.isReadable) throw cannotTell(`The ${window} cannot be read: ${unreadable}.`, remedy);
    const { items, matches, gap } = await search(window, selector, { thisWindowOnly: true, needs: "any" });
    if (matches.length > 0) throw notYet(`${matches.length} still matched in the ${window}.`);
    assertWellSpelt(items, selector);
    if (gap) throw cannotTell(`Not all of the ${window} could be read, so it may still be there.`, gap);
    if (minimized && items.length <= 1)
      throw cannotTell(`The ${window} shows nothing while it is minimized.`, "Restore it.");
  }
  return undefined;
}

async function windowsToSearch(allowed: Allowed, name?: number | string): Promise<AppWindow[]> {
  const { items, warnings } = await allowed.driver.windows(allowed.app);
  const windows = name === undefined ? items : windowsNamed(items, name);
  if (warnings.length > 0 && (name === undefined || windows.length === 0))
    throw cannotTell(warnings.join(" "));
  for (const { title } of items) allowed.seenTitles.add(title);
  return windows.map((info) => new AppWindow(allowed, info, items));
}

/** A window that has closed, and one whose title is misspelt, are both missing. */
function assertTitleKnown(processes: Allowed[], title: string): void {
  const titles = processes.flatMap(({ seenTitles }) => [...seenTitles]).filter(Boolean);
  if (/^\d+$/.test(title) || withLabel(titles, title, (each) => [each]).length > 0) return;
  const [near] = nearest(titles, title, String, 1, TYPO_SHARE);
  if (near === undefined) return;
  const message = `No window has had the title ${quote(title)}. The nearest: ${quote(near)}.`;
  throw new LastingError("WINDOW_NOT_FOUND", message, "Give its whole title, or its id.");
}
