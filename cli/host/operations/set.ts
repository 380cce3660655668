import { DesktopError } from "../../protocol/errors.ts";
import type { Node, Visibility } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { type Item, isEntry, itemsOf } from "../../tree/items.ts";
import { nearest, withLabel } from "../../tree/labels.ts";
import { preferred } from "../../tree/pick.ts";
import { quote } from "../../tree/spelling.ts";
import { type Action, type Done, ifSupported } from "../actions/action.ts";
import { READ_BACK_MS, readBack, sendAndSettle } from "../actions/effects.ts";
import { poll } from "../core/job.ts";
import { inForeground } from "../input/foreground.ts";
import { press } from "../input/press.ts";
import { sendChord } from "../input/text.ts";
import type { Stage } from "../stage.ts";
import { onElement, type Target, targetAt } from "../targets/aim.ts";
import { recheck, spellItem } from "../targets/recheck.ts";
import { fieldOf, replaceText } from "./text-fields.ts";

const ALREADY: Done = { delivery: "none", verified: true };
const CHOOSERS: Role[] = ["comboBox", "list", "tabList", "table", "tree"];

export function set(action: Action, request: Request<"set">): Promise<Done> {
  const { value } = request;
  return onElement(action, request, (target) => {
    const { node } = target;
    if (CHOOSERS.includes(node.role)) return setOption(action, target, value);
    if (node.checked !== undefined) return setChecked(action, target, value);
    if (node.range) return setNumber(action, target, node.range, value);
    if (node.editable) return replaceText(action, target, { text: value });
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      `The ${spellItem(target.item)} has no value to set.`,
      "Use click or perform.",
    );
  });
}

function badValue({ item }: Target, expected: string): DesktopError {
  return new DesktopError(
    "INVALID_REQUEST",
    `The ${spellItem(item)} takes ${expected}.`,
    "Give such a value.",
  );
}

async function confirmed(
  action: Action,
  { stage, node, item }: Target,
  done: Done,
  shows: (now: Node) => boolean,
): Promise<Done> {
  if (await readBack(action, stage, node, shows)) return { ...done, verified: true };
  throw new DesktopError(
    "EFFECT_UNVERIFIED",
    `The ${spellItem(item)} did not show that value within ${READ_BACK_MS / 1000} s.`,
  );
}

async function setChecked(action: Action, target: Target, value: string): Promise<Done> {
  const word = value.trim().toLowerCase();
  const wanted = ["on", "true", "yes", "1"].includes(word);
  if (!wanted && !["off", "false", "no", "0"].includes(word)) throw badValue(target, "on or off");
  if (target.node.checked === wanted) return ALREADY;
  if (target.node.role === "radioButton" && !wanted) {
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      "A radio button cannot be set to off.",
      "Set another of its group to on.",
    );
  }
  return confirmed(action, target, await press(action, target), (now) => now.checked === wanted);
}

async function setNumber(
  action: Action,
  target: Target,
  { min, max }: { min: number; max: number },
  text: string,
): Promise<Done> {
  const { stage, node } = target;
  const value = text.trim() === "" ? Number.NaN : Number(text);
  // A control that states no range gives the same number for both ends.
  if (!Number.isFinite(value) || (min < max && (value < min || value > max))) {
    throw badValue(target, min < max ? `a number from ${min} to ${max}` : "a number");
  }
  // Some toolkits keep the number in single precision.
  const shows = (now: Node): boolean =>
    Math.abs(Number.parseFloat(now.value ?? "") - value) <= 1e-6 * Math.max(1, Math.abs(value));
  if (shows(node)) return ALREADY;
  const wasSet = await ifSupported(
    action.send(() => stage.driver.setNumber({ ...stage.on(node.ref), value })),
  );
  if (!wasSet) return replaceText(action, target, { text });
  return confirmed(action, target, { delivery: "accessibility", verified: false }, shows);
}

async function optionsIn(stage: Stage, root: string, reach: Visibility): Promise<Item[]> {
  const items = itemsOf((await stage.tree({ root, reach, detail: "names" })).nodes);
  return items
    .slice(1)
    .filter(
      ({ node, label }) => label && (isEntry(node) || ["menuItem", "tab", "radioButton"].includes(node.role)),
    );
}

function optionNamed(options: Item[], value: string, { item }: Target): Item {
  const [option, ...others] = preferred(withLabel(options, value, ({ label }) => [label]));
  const name = spellItem(item);
  if (!option) {
    const near = nearest(options, value, ({ label }) => label, 10).map(({ label }) => quote(label));
    throw new DesktopError(
      "TEXT_NOT_FOUND",
      `The ${name} has no such option.`,
      "Give one of its options.",
      near,
    );
  }
  if (others.length > 0)
    throw new DesktopError(
      "AMBIGUOUS_TARGET",
      `The ${name} has that option more than once.`,
      "Click the one that you mean.",
    );
  if (!option.node.enabled)
    throw new DesktopError("ELEMENT_DISABLED", `That option of the ${name} is disabled.`, "Give another.");
  return option;
}

async function setOption(action: Action, target: Target, value: string): Promise<Done> {
  const { stage, node } = target;
  const isCombo = node.role === "comboBox";
  if (isCombo && node.value === value) return ALREADY;
  const options = await optionsIn(stage, node.ref, isCombo ? "hidden" : "scrolled");
  if (isCombo && withLabel(options, value, ({ label }) => [label]).length === 0) {
    const field = await fieldOf(target);
    if (field.node.editable) return replaceText(action, field, { text: value });
  }
  // A closed pop-up button on macOS has no options to read.
  if (isCombo && options.length === 0) return chooseFromPopup(action, target, value);
  const option = optionNamed(options, value, target);
  const isChosen = (now: Node): boolean =>
    isCombo ? now.value === option.label : Boolean(now.selected || now.checked);
  const watched = isCombo ? target : { ...target, node: option.node };
  if (isChosen(watched.node)) return ALREADY;
  await recheck(stage, target.item);
  const wasChosen = await ifSupported(
    sendAndSettle(action, stage, () => stage.driver.choose({ ...stage.on(node.ref), item: option.node.ref })),
  );
  if (wasChosen) return confirmed(action, watched, { delivery: "accessibility", verified: false }, isChosen);
  if (isCombo) return chooseFromPopup(action, target, option.label);
  return confirmed(
    action,
    watched,
    await press(action, await targetAt(action, { stage, item: option })),
    isChosen,
  );
}

async function chooseFromPopup(action: Action, target: Target, value: string): Promise<Done> {
  const { element } = { ...action.report };
  return inForeground(action, target.stage, async (stage) => {
    await press(action, { ...target, stage });
    let holder: Stage | undefined;
    const list = await poll(READ_BACK_MS, async () => {
      const now = await stage.again();
      const popup = now?.windows.find(({ kind }) => kind === "popup");
      holder = popup && now?.beside(popup);
      const options = holder ? await optionsIn(holder, holder.window.ref, "scrolled") : [];
      return holder && options.length > 0 && { holder, options };
    });
    action.report.opened = undefined;
    if (!list) {
      if (holder) await sendChord(action, holder, "escape");
      const message = `The ${spellItem(target.item)} opened no list of options that can be read.`;
      throw new DesktopError("EFFECT_UNVERIFIED", message);
    }
    let option: Item;
    try {
      option = optionNamed(list.options, value, target);
    } catch (error) {
      await sendChord(action, list.holder, "escape");
      throw error;
    }
    const done = await press(action, await targetAt(action, { stage: list.holder, item: option }));
    Object.assign(action.report, { element, opened: undefined });
    action.entry.target = spellItem(target.item);
    return confirmed(action, target, done, (now) => now.value === option.label);
  });
}
