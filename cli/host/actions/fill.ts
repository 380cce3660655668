import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { type Item, isInteractive, itemsOf, shortened } from "../../tree/items.ts";
import { type Intent, matchesFor, pickOne } from "../../tree/pick.ts";
import type { Selector } from "../../tree/selector.ts";
import { quote } from "../../tree/spelling.ts";
import { switchText } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import type { AppWindow } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import { READ_BACK_MS } from "../input/effects.ts";
import type { Preparer } from "../input/preparer.ts";
import { press } from "../input/press.ts";
import type { Steps } from "../input/steps.ts";
import { itemIn, type Located } from "../targets/locate.ts";
import { assertEnabled, spellItem, type Target } from "../targets/recheck.ts";
import { onlyMatch, search, selectorIn } from "../targets/search.ts";
import { locate, type Plan, planInWindow, readyTarget } from "./plan.ts";
import { settingOf, takesValue } from "./set.ts";
import { isSameNumber } from "./text-fields.ts";

/** In a window with more than this, a search for each selector is quicker than a walk of all of it. */
const FORM_NODES = 2_000;

type Fill = Request<"fill">;
type Pair = Fill["fields"][number];

/** A control, with what found it. */
interface Found {
  selector: string;
  intent: Intent;
  item: Item;
}

type Field = Pair & Found;

/** A control as it read once it had its value. */
interface Filled extends Found {
  node: Node;
}

type Finder = (selector: string, intent: Intent) => Promise<Item>;

/** Gives several controls of one window their values, reads all of them back, and then presses one. */
export async function fill(context: Context, request: Fill): Promise<Plan> {
  const { secure, within } = request;
  const first = request.fields.find((pair) => !isKey(pair, request)) ?? (request.fields[0] as Pair);
  const intent = takesValue(first.value);
  const located = await locate(context, request, { selector: first.selector, within }, intent);
  const { window, snapshot } = located;
  const find = await finderIn(located, within);
  const fields = await findFields(request, find);
  const submit =
    request.submit === undefined
      ? undefined
      : { selector: request.submit, intent: isInteractive, item: await find(request.submit, isInteractive) };
  assertDistinct([...fields, ...(submit ? [submit] : [])].map(({ item }) => item));
  await Promise.all(
    fields.map(({ item, value }) => settingOf({ window, item, node: item.node }, value, secure).check()),
  );

  /** A page may draw its form anew as it is filled in, which makes new objects of its controls. */
  async function renewed<T extends Found>(found: T): Promise<T> {
    const { selector, intent, item } = found;
    if (snapshot || !item.node.lagMs || (await window.describe(item.node))) return found;
    return { ...found, item: await (await finderIn(located, within))(selector, intent) };
  }

  const plan = planInWindow({ window, snapshot }, async function* (preparer) {
    const filled: Filled[] = [];
    const notes: string[] = [];
    let verified = true;
    for (const field of fields) {
      const { item, value } = await renewed(field);
      const target = yield* onceEnabled(preparer, located, item);
      const facts = yield* settingOf(target, value, secure).apply(preparer);
      filled.push({ ...field, item, node: facts.after ?? facts.chosen ?? target.node });
      verified &&= facts.verified === true;
      if (facts.message) notes.push(`${spellItem(item)}: ${facts.message}`);
    }
    const message = notes.join(" ") || undefined;
    if (!submit) {
      await assertAllHold(window, filled, renewed);
      return { verified, message, element: undefined };
    }
    const button = yield* onceEnabled(preparer, located, (await renewed(submit)).item);
    await assertAllHold(window, filled, renewed);
    yield { submits: true };
    const effect = yield* press(preparer, button);
    return { ...effect, message: message ?? effect.message };
  });
  const count = `${fields.length} ${fields.length === 1 ? "field" : "fields"}`;
  return {
    ...plan,
    target: submit ? `${count}, then ${spellItem(submit.item)}` : count,
    facts: { ...plan.facts, field_count: fields.length, submitted: submit && false },
    isRepeatableUntilSubmit: true,
    assertReady() {
      plan.assertReady?.();
      // A later control may be waiting for an earlier one to have its value.
      if (!snapshot && fields[0]) assertEnabled(fields[0].item);
    },
  };
}

/** Whether this is the `id` that the `once` key was made from. It is filled in only if the form has that field. */
function isKey({ selector, value }: Pair, { once }: Fill): boolean {
  return selector === "id" && value !== "" && once?.includes(value) === true;
}

/** One walk serves all selectors. Only one that it does not settle gets a search of its own. */
async function finderIn({ window, snapshot }: Located, within?: string): Promise<Finder> {
  if (snapshot) return async (selector, intent) => itemIn(snapshot, { selector, within }, intent) as Item;
  const { nodes, cut } = await window.tree({ reach: "scrolled", maxNodes: FORM_NODES });
  const items = cut || nodes.some(({ clipped }) => clipped) ? [] : itemsOf(nodes);
  return async (text, intent) => {
    const selector = selectorIn({ selector: text, within }) as Selector;
    const matches = matchesFor(items, selector, intent).filter(({ node }) => intent(node));
    if (matches.length > 0) return pickOne(items, matches, selector);
    const found = await search(window, selector, { thisWindowOnly: true, needs: "one", intent });
    return onlyMatch(found, intent);
  };
}

async function findFields(request: Fill, find: Finder): Promise<Field[]> {
  const fields: Field[] = [];
  for (const pair of request.fields) {
    const intent = takesValue(pair.value);
    const isOptional = isKey(pair, request) && request.fields.length > 1;
    const item = await find(pair.selector, intent).catch((error: unknown) => {
      if (!(isOptional && hasCode(error, "ELEMENT_NOT_FOUND", "RESULT_INCOMPLETE"))) throw error;
    });
    if (item && (!isOptional || intent(item.node))) fields.push({ ...pair, intent, item });
  }
  return fields;
}

function assertDistinct(items: Item[]): void {
  const twice = items.find(
    ({ node }, index) => items.findIndex((each) => each.node.ref === node.ref) < index,
  );
  if (!twice) return;
  throw new DesktopError(
    "INVALID_REQUEST",
    `Two selectors name the ${spellItem(twice)}.`,
    "Give each control once.",
  );
}

/** An app may take a moment to enable a control after the one before it has its value. */
async function* onceEnabled(preparer: Preparer, located: Located, item: Item): Steps<Target> {
  if (!item.node.enabled)
    await preparer.job.poll(READ_BACK_MS, async () => (await located.window.describe(item.node))?.enabled);
  return yield* readyTarget(preparer, { ...located, item });
}

/** An app may change one control when another gets its value, as by completing a record from a name. */
async function assertAllHold(
  window: AppWindow,
  filled: Filled[],
  renewed: (found: Found) => Promise<Found>,
): Promise<void> {
  const all = await window.driver.describe({ ...window.where, refs: filled.map(({ node }) => node.ref) });
  for (const [index, field] of filled.entries()) {
    const { item, node } = field;
    const now = all[index] ?? (await window.describe((await renewed(field)).item.node));
    if (now && (node.secure || readsTheSame(node, await window.withWholeText(now)))) continue;
    const shown = now?.checked === undefined ? now?.value : switchText(now);
    const state = shown === undefined ? "no longer has its value" : `now shows ${quote(shortened(shown))}`;
    throw new DesktopError("EFFECT_UNVERIFIED", `The ${spellItem(item)} was filled in, but ${state}.`);
  }
}

function readsTheSame(then: Node, now: Node): boolean {
  const [before = "", after = ""] = [then.value, now.value];
  // A field selects its text as it gets the focus, which some toolkits report as a state.
  const holdsText = then.editable || then.role === "comboBox";
  const states = ["checked", "mixed", ...(holdsText ? [] : (["selected", "expanded"] as const))] as const;
  return (before === after || isSameNumber(after, before)) && states.every((key) => then[key] === now[key]);
}
