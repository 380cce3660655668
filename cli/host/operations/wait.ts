import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { fullLabelOf } from "../../tree/items.ts";
import { spell } from "../../tree/pick.ts";
import type { Selector } from "../../tree/selector.ts";
import { quote, selectorOf } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { hasCode } from "../core/job.ts";
import { textOf } from "../input/text.ts";
import { Stage } from "../stage.ts";
import { patiently, type Search, search, selectorIn } from "../targets/search.ts";
import { type Draft, publish } from "../views.ts";
import { draftMatches } from "./observe.ts";

/** A wait answers in few bytes however many elements match; `find` lists them all. */
const LISTED_MATCHES = 10;
const QUOTED_LENGTH = 200;

const notYet = (seen: string): DesktopError => new DesktopError("ELEMENT_NOT_FOUND", seen);

export async function wait(context: Context, request: Request<"wait">): Promise<Result<"wait">> {
  const selector = selectorIn(request) as Selector;
  const timeoutMs = request.timeout_ms ?? LIMITS.defaultWaitMs;
  const startedAt = performance.now();
  const look = async (single: boolean): Promise<Search> => {
    const stage = await Stage.of(await context.access.running(request), request.window);
    return search(stage, selector, { named: request.window !== undefined, single, anyMatch: single });
  };
  const attempt = async (): Promise<Draft | undefined> => {
    if (request.gone) return assertGone(look(true));
    if (request.value === undefined) return draftMatches(context, await look(true), LISTED_MATCHES);
    return withValue(context, await look(false), request.value);
  };
  try {
    const draft = await patiently(context.job, timeoutMs, attempt);
    return {
      waited_ms: Math.round(performance.now() - startedAt),
      ...(draft && publish(context, draft, request)),
    };
  } catch (error) {
    if (!hasCode(error, "ELEMENT_NOT_FOUND", "WINDOW_NOT_FOUND", "APP_NOT_FOUND")) throw error;
    const goal = request.gone ? "go" : request.value === undefined ? "appear" : "have the value";
    const message = `Waited ${timeoutMs / 1000} s for ${spell(selector)} to ${goal}. Last seen: ${error.message}`;
    throw new DesktopError(
      "WAIT_TIMEOUT",
      message,
      "Wait longer with --timeout, or observe the app.",
      error.candidates,
    );
  }
}

async function assertGone(looking: Promise<Search>): Promise<undefined> {
  let found: Search;
  try {
    found = await looking;
  } catch (error) {
    if (hasCode(error, "APP_NOT_FOUND", "WINDOW_NOT_FOUND")) return undefined;
    throw error;
  }
  if (found.matches.length > 0) throw notYet(`${found.matches.length} still matched.`);
  if (found.cut) throw notYet("The search was cut short, so it may still be there.");
  return undefined;
}

/** An element with no value of its own is judged by its label, as plain text is. */
async function withValue(context: Context, found: Search, wanted: string): Promise<Draft> {
  const draft = await draftMatches(context, found);
  const values = await Promise.all(
    draft.shown.map(async ({ item: { node }, element }) => {
      if (node.secure) return undefined;
      return element.is_text_cut
        ? (await textOf(draft.stage, node))?.text
        : (node.value ?? fullLabelOf(node));
    }),
  );
  const shown = draft.shown.filter((_, index) => values[index] === wanted).slice(0, LISTED_MATCHES);
  if (shown.length > 0) return { ...draft, shown, items: shown.map(({ item }) => item) };
  const seen = draft.shown
    .slice(0, 3)
    .map(
      ({ element }, index) =>
        `${selectorOf(element)} = ${quote((values[index] ?? "").slice(0, QUOTED_LENGTH))}`,
    );
  throw notYet(`${seen.join(", ")}.`);
}
