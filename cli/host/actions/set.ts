import { DesktopError } from "../../protocol/errors.ts";
import type { Node, Visibility } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { ancestorsOf, type Item, isEntry, itemsOf, itemsUnder } from "../../tree/items.ts";
import { nearest, withLabel } from "../../tree/labels.ts";
import { type Intent, preferred } from "../../tree/pick.ts";
import { quote } from "../../tree/spelling.ts";
import { numberIn, switchText } from "../../tree/text.ts";
import type { Context } from "../context.ts";
import type { AppWindow } from "../core/app-window.ts";
import { hasCode, poll } from "../core/job.ts";
import {
  confirmed,
  NewWindows,
  nodeAfterInput,
  notShown,
  READ_BACK_MS,
  readBack,
  windowsIfRunning,
} from "../input/effects.ts";
import { focusControl, sendChords } from "../input/keyboard.ts";
import { aimAtTarget } from "../input/pointer.ts";
import type { Preparer } from "../input/preparer.ts";
import { clickAt, LEFT_CLICK, performOn, press, SPRINGS_BACK_MS } from "../input/press.ts";
import { reveal } from "../input/reveal.ts";
import { type Facts, ifSupported, notOffered, type Steps } from "../input/steps.ts";
import { badValue, recheck, spellItem, type Target } from "../targets/recheck.ts";
import { type Plan, planOnElement } from "./plan.ts";
import { checkEntry, fieldOf, replaceText } from "./text-fields.ts";

/** With no input before it, this tells the caller that things already were as asked. */
const ALREADY: Facts = { verified: true };
const CHOOSERS: Role[] = ["comboBox", "list", "tabList", "table", "tree"];
/** A toolkit that draws in software can take seconds over a new popup. */
const LIST_OPENS_MS = 5_000;
/** A page may have to ask its server what to suggest. */
const SUGGESTS_MS = 3_000;
const MOST_STEPS = 1_000;
const SWITCH_WORDS = { on: ["on", "true", "yes", "1"], off: ["off", "false", "no", "0"] };

/** How one control gets one value. */
export interface Setting {
  /** Throws if the control cannot take the value. It only reads. */
  check(): unknown;
  apply(preparer: Preparer): Steps;
}

export function set(context: Context, request: Request<"set">): Promise<Plan> {
  const { value } = request;
  return planOnElement(context, request, takesValue(value), (preparer, target) =>
    settingOf(target, value).apply(preparer),
  );
}

const wordIn = (value: string): string => value.trim().toLowerCase();

const folds = ({ expanded }: Node, word: string): boolean =>
  expanded !== undefined && (word === "expanded" || word === "collapsed");

const selects = (node: Node, word: string): boolean =>
  isEntry(node) && node.selected !== undefined && (word === "selected" || word === "unselected");

export function takesValue(value: string): Intent {
  const word = wordIn(value);
  return (node) =>
    CHOOSERS.includes(node.role) ||
    selects(node, word) ||
    folds(node, word) ||
    node.role === "textField" ||
    (node.checked ?? node.range ?? (node.editable || undefined)) !== undefined;
}

export function settingOf(target: Target, value: string, secure?: boolean): Setting {
  const { node, item } = target;
  const word = wordIn(value);
  // A combo box that takes no text may still show its choice in a field, which then has the label.
  if (node.role === "textField" && !node.editable && item.parent?.node.role === "comboBox")
    return settingOf({ ...target, item: item.parent, node: item.parent.node }, value);
  if (CHOOSERS.includes(node.role))
    return {
      check: () => checkOption(target, value),
      apply: (preparer) => setOption(preparer, target, value),
    };
  if (selects(node, word))
    return { check() {}, apply: (preparer) => setSelected(preparer, target, word === "selected") };
  if (folds(node, word))
    return { check() {}, apply: (preparer) => setExpanded(preparer, target, word === "expanded") };
  if (node.checked !== undefined)
    return {
      check: () => switchWanted(target, word),
      apply: (preparer) => setChecked(preparer, target, word),
    };
  if (node.range || (node.role === "spinButton" && !node.editable))
    return {
      check: () => numberWanted(target, value),
      apply: (preparer) => setNumber(preparer, target, value),
    };
  const entry = { text: value, secure };
  if (node.editable || node.role === "textField")
    return {
      check: () => checkEntry(target, entry),
      apply: (preparer) => replaceText(preparer, target, entry),
    };
  const isToggle = node.role === "checkbox" || node.role === "radioButton";
  const why = isToggle ? "does not tell whether it is on" : "has no value to set";
  throw new DesktopError(
    "ACTION_UNSUPPORTED",
    `The ${spellItem(target.item)} ${why}.`,
    "Use click or perform.",
  );
}

function switchWanted(target: Target, word: string): string {
  const wanted = Object.entries(SWITCH_WORDS).find(([, words]) => words.includes(word))?.[0] ?? word;
  if (switchText(target.node) === wanted) return wanted;
  if (!Object.hasOwn(SWITCH_WORDS, wanted)) throw badValue(target, "on or off");
  if (target.node.role === "radioButton" && wanted === "off")
    throw new DesktopError(
      "ACTION_UNSUPPORTED",
      "A radio button cannot be set to off.",
      "Set another of its group to on.",
    );
  return wanted;
}

async function* setChecked(preparer: Preparer, target: Target, word: string): Steps {
  const wanted = switchWanted(target, word);
  if (switchText(target.node) === wanted) return ALREADY;
  // A box with three states may need two presses. The second follows only once the first has shown its effect.
  const passed = new Set<string>();
  for (let now = target; !passed.has(switchText(now.node)); now = await recheck(target)) {
    const state = switchText(now.node);
    passed.add(state);
    const pressed = yield* press(preparer, now);
    const after = await readBack(now.window, now.node, (node) => switchText(node) !== state);
    if (!after) throw state === "on" ? stayedOn(target) : notShown(target);
    if (switchText(after) !== wanted) continue;
    if (target.node.role === "button") await assertStays(target, wanted);
    return { ...pressed, verified: true, after };
  }
  throw notShown(target);
}

/** Nothing tells a toggle that acts as a radio button from any other until it is pressed. */
function stayedOn({ item }: Target): DesktopError {
  const message = `The ${spellItem(item)} was pressed, and stayed on. It may go off only as another of its group goes on.`;
  return new DesktopError("EFFECT_UNVERIFIED", message);
}

/** Some apps make a plain button from a toggle, and let it out again a moment after each press. */
async function assertStays({ window, node, item }: Target, wanted: string): Promise<void> {
  await Bun.sleep(SPRINGS_BACK_MS);
  const now = await nodeAfterInput(window, node);
  if (!now || switchText(now) === wanted) return;
  const message = `The ${spellItem(item)} was pressed, and sprang back to ${switchText(now)}.`;
  throw new DesktopError("EFFECT_UNVERIFIED", message, "It may keep no state. Use click for such a button.");
}

async function* setExpanded(preparer: Preparer, target: Target, wanted: boolean): Steps {
  const { node } = target;
  if (node.expanded === wanted) return ALREADY;
  const action = wanted ? "expand" : "collapse";
  if (node.actions?.includes(action)) yield* performOn(preparer, target, action);
  else if (isEntry(node)) yield* sendChords(yield* focusControl(preparer, target), wanted ? "right" : "left");
  else yield* press(preparer, target);
  return await confirmed(target, (now) => now.expanded === wanted);
}

/** Leaves the other rows of its list as they are. */
async function* setSelected(preparer: Preparer, target: Target, selected: boolean): Steps {
  const { window, item, node } = target;
  if (node.selected === selected) return ALREADY;
  const list = ancestorsOf(item).find((above) => CHOOSERS.includes(above.node.role));
  const wasSet =
    list &&
    (yield* ifSupported({
      delivery: "accessibility",
      check: () => recheck(target),
      send: (driver) =>
        driver.setSelected?.({ ...window.on(list.node), item: node.ref, selected }) ?? notOffered(),
    }));
  if (!wasSet) {
    const modifiers = [window.driver.capabilities.shortcutModifier];
    yield* clickAt(yield* aimAtTarget(preparer, target), { ...LEFT_CLICK, modifiers });
  }
  return await confirmed(target, (now) => now.selected === selected);
}

function numberWanted(target: Target, text: string): number {
  const { min = 0, max = 0 } = target.node.range ?? {};
  const value = numberIn(text);
  // A control that states no range gives the same number for both ends.
  if (!Number.isFinite(value) || (min < max && (value < min || value > max)))
    throw badValue(target, min < max ? `a number from ${min} to ${max}` : "a number");
  return value;
}

async function* setNumber(preparer: Preparer, target: Target, text: string): Steps {
  const { window, node } = target;
  const value = numberWanted(target, text);
  const shows = (now: Node): boolean => {
    const current = numberOf(now);
    // Some toolkits keep a fraction in single precision, and a step of 0.1 leaves a trace in the last digit.
    return (
      Number(current.toPrecision(15)) === value ||
      (!Number.isInteger(value) && current === Math.fround(value))
    );
  };
  if (shows(node)) return ALREADY;
  const wasSet = yield* ifSupported({
    delivery: "accessibility",
    check: () => recheck(target),
    send: (driver) => driver.setNumber({ ...window.on(node), value }),
    verify: () => confirmed(target, shows),
  });
  if (wasSet) return wasSet;
  if (node.editable) return yield* replaceText(preparer, target, { text });
  const field = await fieldOf(target);
  if (!field.node.editable) return yield* stepTo(preparer, target, value, shows);
  try {
    yield* replaceText(preparer, field, { text });
  } catch (error) {
    // The field may spell the number its own way, as "1,001". The control's number is what counts.
    if (!node.range || !hasCode(error, "EFFECT_UNVERIFIED")) throw error;
  }
  return await confirmed(target, shows);
}

/** Moves a control step by step: by keys, or by its own actions if it takes no focus. The first step shows their size. */
async function* stepTo(
  preparer: Preparer,
  start: Target,
  value: number,
  shows: (now: Node) => boolean,
): Steps {
  const from = numberOf(start.node);
  const [key, action] = value > from ? ["up", "increment"] : ["down", "decrement"];
  const byAction = start.node.focusable === false && start.node.actions?.includes(action);
  const target = byAction ? start : yield* focusControl(preparer, start);
  async function* move(steps: number): Steps<void> {
    if (!byAction) return yield* sendChords(target, ...Array.from({ length: steps }, () => key));
    for (let done = 0; done < steps; done++) yield* performOn(preparer, target, action);
  }
  yield* move(1);
  const { after } = await confirmed(target, (now) => numberOf(now) !== from);
  const step = numberOf(after) - from;
  const left = Math.round((value - numberOf(after)) / step);
  if (left > MOST_STEPS) {
    const message = `The ${spellItem(target.item)} moves by ${Math.abs(step)} for each step, and is now at ${numberOf(after)}.`;
    throw new DesktopError("EFFECT_UNVERIFIED", message, "Drag it instead.");
  }
  if (left > 0) yield* move(left);
  return await confirmed(target, shows);
}

const numberOf = ({ range, value = "" }: Node): number => range?.current ?? numberIn(value);

async function optionsIn(window: AppWindow, root: Item | undefined, reach: Visibility): Promise<Item[]> {
  const { nodes } = await window.tree({ root: root?.node.ref ?? window.info.ref, reach, detail: "names" });
  return (root ? itemsUnder(root, nodes) : itemsOf(nodes))
    .slice(1)
    .filter(
      ({ node, label }) => label && (isEntry(node) || ["menuItem", "tab", "radioButton"].includes(node.role)),
    );
}

const named = (options: Item[], value: string): Item[] => withLabel(options, value, ({ label }) => [label]);

function optionNamed(options: Item[], value: string, { item }: Target): Item {
  const [option, ...others] = preferred(named(options, value));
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

/** A list that is disabled or all but empty may get its options once another control has its value. */
async function checkOption(target: Target, value: string): Promise<void> {
  const { window, item, node } = target;
  const isCombo = node.role === "comboBox";
  if (!node.enabled || (isCombo && (node.value === value || (await fieldOf(target)).node.editable))) return;
  const options = await optionsIn(window, item, isCombo ? "hidden" : "scrolled");
  if (options.length > 1) optionNamed(options, value, target);
}

async function* setOption(preparer: Preparer, target: Target, value: string): Steps {
  const { window, item, node } = target;
  const isCombo = node.role === "comboBox";
  if (node.suggests) return yield* chooseSuggestion(preparer, target, value);
  if (isCombo && node.value === value) return ALREADY;
  let options: Item[] = [];
  // A page may still be fetching the options that go with an earlier choice.
  await preparer.job.poll(node.lagMs && !node.editable ? READ_BACK_MS : 0, async () => {
    options = await optionsIn(window, item, isCombo ? "hidden" : "scrolled");
    return options.length === 0 || named(options, value).length > 0;
  });
  if (isCombo && named(options, value).length === 0) {
    const field = await fieldOf(target);
    if (field.node.editable) return yield* replaceText(preparer, field, { text: value });
  }
  // A closed pop-up button on macOS has no options to read.
  if (isCombo && options.length === 0) return yield* chooseFromPopup(preparer, target, value);
  const option = optionNamed(options, value, target);
  const isChosen = (now: Node): boolean =>
    isCombo ? now.value === option.label || now.value === value : Boolean(now.selected || now.checked);
  const watched = isCombo ? target : { ...target, node: option.node };
  if (isChosen(watched.node)) return { ...ALREADY, chosen: watched.node };
  const windows = new NewWindows(window, window.all);
  const wasChosen = yield* ifSupported({
    delivery: "accessibility",
    check: () => recheck(target),
    send: (driver) =>
      windows.during((onSent) => driver.choose({ ...window.on(node), item: option.node.ref, onSent })),
  });
  if (!wasChosen && isCombo) return yield* chooseFromPopup(preparer, target, option.label);
  if (!wasChosen) yield* pressOption(preparer, window, option);
  if (windows.hasOpened) yield { facts: { opened: await windows.opened() } };
  const facts = await confirmed(watched, isChosen);
  return isCombo ? facts : { verified: true, chosen: facts.after };
}

async function* pressOption(preparer: Preparer, window: AppWindow, item: Item): Steps {
  const option = await recheck({ window, item });
  return yield* press(
    preparer,
    option.node.visibility === "scrolled" ? yield* reveal(preparer, option) : option,
  );
}

/** Types the value, and takes the option of that name once it is offered. Some such fields take any text. */
async function* chooseSuggestion(preparer: Preparer, target: Target, value: string): Steps {
  const { window, node } = target;
  if (node.value === value && !node.expanded) return ALREADY;
  const isNew = await testForNewOptions(window);
  const typed = yield* replaceText(preparer, target, { text: value });
  if (value === "") return typed;
  // A list that was open may keep the option through the typing.
  const isOffered = (option: Item): boolean =>
    isNew(option) ||
    (node.expanded === true && option.node.role === "listItem" && option.node.selected !== undefined);
  const options = await poll(SUGGESTS_MS, async () => {
    const offered = (await optionsIn(window, undefined, "showing")).filter(isOffered);
    return named(offered, value).length > 0 && offered;
  });
  if (!options)
    return { ...typed, verified: false, message: "It offered no such option, so the text was only typed." };
  const option = optionNamed(options, value, target);
  yield* pressOption(preparer, window, option);
  // A field may empty itself, and show the choice beside it.
  const after = await readBack(window, node, (now) => !now.expanded || now.value !== value);
  return { verified: after?.value === option.label, after: after ?? typed.after };
}

async function* chooseFromPopup(preparer: Preparer, target: Target, value: string): Steps {
  const window = await preparer.bringForward(target.window);
  const isNew = await testForNewOptions(window);
  yield* press(preparer, { ...target, window });
  let popup: AppWindow | undefined;
  const options = await poll(LIST_OPENS_MS, async () => {
    const now = await window.refreshed();
    const info = now.all.find(({ kind }) => kind === "popup");
    popup = info && now.sibling(info);
    const found = popup
      ? await optionsIn(popup, undefined, "scrolled")
      : await newOptions(now, target.item, isNew);
    if (found.length > 0) popup ??= now;
    return found.length > 0 && found;
  });
  let option: Item;
  try {
    if (!options)
      throw new DesktopError(
        "EFFECT_UNVERIFIED",
        `The ${spellItem(target.item)} opened no list of options that can be read.`,
      );
    option = optionNamed(options, value, target);
  } catch (error) {
    if (popup) yield* sendChords({ window: popup }, "escape");
    throw error;
  }
  yield* pressOption(preparer, popup as AppWindow, option);
  const after = await poll(READ_BACK_MS, async () => {
    const now = await nodeAfterInput(window, target.node);
    const box = now === null && target.node.lagMs ? await successorOf(target) : now;
    return box?.value === option.label && box;
  });
  if (after) return { verified: true, after };
  const now = target.node.lagMs ? await nodeAfterInput(window, target.node) : undefined;
  // WebKit loses track of the options of a select once a script has replaced them.
  if (now && now.value === undefined)
    return { verified: false, after: now, message: "It does not tell which option it shows." };
  const isOpen = (await windowsIfRunning(window))?.some(
    ({ id, kind }) => id === popup?.info.id && kind === "popup",
  );
  // Qt calls a disabled option enabled, and may keep its list open when that is clicked.
  if (isOpen) yield* sendChords({ window: popup as AppWindow }, "escape");
  const message = `The ${spellItem(target.item)} did not take that option, which may be disabled.`;
  throw new DesktopError("EFFECT_UNVERIFIED", message);
}

/** A page may hide the rest of itself while a list is open, after which its controls are new objects. */
async function successorOf({ window, node }: Target): Promise<Node | undefined> {
  const alike = (await window.tree()).nodes.filter(
    ({ role, name, identifier }) =>
      role === node.role && name === node.name && identifier === node.identifier,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** Notes the options that show now, and gives a test for those that come to show later. */
async function testForNewOptions(window: AppWindow): Promise<(option: Item) => boolean> {
  const before = new Set((await optionsIn(window, undefined, "showing")).flatMap(marksOf));
  return (option) =>
    option.node.visibility === "showing" && !marksOf(option).some((mark) => before.has(mark));
}

/** Some lists give their entries new refs at every look, so an entry is also known by where it shows. */
function marksOf({ node: { ref, bounds }, label }: Item): string[] {
  return bounds ? [ref, `${label} ${bounds.x},${bounds.y}`] : [ref];
}

/** A list that opens inside the window. A page's script often puts it far from the control in the tree. */
async function newOptions(window: AppWindow, box: Item, isNew: (option: Item) => boolean): Promise<Item[]> {
  const own = await optionsIn(window, box, "scrolled");
  if (own.some(isNew)) return own;
  const first = (await optionsIn(window, undefined, "showing")).find(isNew);
  const list =
    first && [...ancestorsOf(first)].find(({ node }) => ["list", "menu", "tree"].includes(node.role));
  return list ? optionsIn(window, list, "scrolled") : [];
}
