import { CONTROL_ROLES, ITEM_ROLES } from "../../cli/protocol/vocabulary.ts";
import { selectorOf } from "../../cli/tree/spelling.ts";

/** A sheet shows hundreds of cells, which are all alike. */
const MOST_ENTRIES = 10;
const WITNESS_MS = 1_500;
const WITNESS_CONTROLS =
  /^(.*button|check box|.*menu item|page tab|combo box|slider|text|entry|password text|link)$/;

/** Swing may give a text as the HTML that it draws it from. */
const drawn = (text) =>
  /^<html>/i.test(text) ? text.replace(/<br\W*>/gi, " ").replace(/<[^<>]*>/g, "") : text;
const plain = (text = "") =>
  drawn(text)
    .replace(/[\s\ufffc\ufeff\p{Cf}]+/gu, " ")
    .trim();
const sameBox = ({ box, slack = 0 }, { bounds: { x, y, width, height } }) =>
  [x, y, width, height].every((side, index) => Math.abs(side - box[index]) <= slack);
/** GTK 4 gives places inside the window, less its border. */
const sameBoxIn = (window, { box }, { bounds: { x, y, width, height } }) =>
  box[2] === width &&
  box[3] === height &&
  Math.hypot(box[0] + window.bounds.x - x, box[1] + window.bounds.y - y) < 16;

/** The checks on what one window shows. Each element gets each check once. */
export class Checks {
  /** Each has `check`, `window`, `what`, `element`, `isControl` and, unless it passed, `fault` and `detail`. */
  results = [];
  #done = new Set();

  constructor(private app) {}

  async run(window) {
    const view = await this.app.observe(window);
    if (!view) return;
    const walk = [view.window_title, window.bounds.width, window.bounds.height];
    const seen = window.kind === "popup" ? [] : inPixels(await this.app.witness({ walk }), window);
    await this.#nothingMissing(window, view, seen);
    await this.#linesResolve(window, view);
    if (window.kind === "popup") return;
    // A toggle that acts as a radio button goes off only as another goes on. After that it can be tried too.
    const isOn = ({ is_checked }) => Number(is_checked === true);
    for (const element of view.ui_elements.toSorted((a, b) => isOn(a) - isOn(b)))
      await this.#takesValue(window, element, seen);
  }

  note(check, window, element, fault?, detail?) {
    const isControl = element.isControl ?? CONTROL_ROLES.includes(element.role);
    const what = element.what ?? selectorOf(element);
    const result = {
      check,
      window: window.window_title,
      what,
      element: element.id,
      isControl,
      fault,
      detail,
    };
    this.results.push(result);
  }

  #isFirst(...key) {
    return !this.#done.has(key.join()) && this.#done.add(key.join());
  }

  async #nothingMissing(window, view, seen) {
    // What the app has changed between the two looks is not missing.
    const elements = [view, await this.app.observe(window)].flatMap((each) => each?.ui_elements ?? []);
    const texts = [window.window_title, ...elements.flatMap(({ label, value }) => [label, value])].map(plain);
    for (const object of seen.filter(({ showing, inView }) => showing && inView)) {
      const isControl = WITNESS_CONTROLS.test(object.role);
      const name = plain(object.name).slice(0, 200);
      if (
        !(isControl || (name && object.isLeaf)) ||
        !this.#isFirst("shown", window.window_id, object.role, name, object.box)
      )
        continue;
      const twin =
        elements.find(
          (element) => isControl && (sameBox(object, element) || sameBoxIn(window, object, element)),
        ) ??
        elements.find(
          ({ label, value }) => name && [label, value].some((text) => plain(text).includes(name)),
        );
      const unlisted = {
        id: `${window.window_id} ${object.id}`,
        isControl,
        what: `${object.role} "${name}"`,
      };
      const isListed = twin || (name && texts.includes(name));
      this.note("shown", window, twin ?? unlisted, isListed ? undefined : "missing", object.box.join());
    }
  }

  async #linesResolve(window, view) {
    let entries = 0;
    const found = new Map();
    for (const element of view.ui_elements) {
      if (ITEM_ROLES.includes(element.role) && ++entries > MOST_ENTRIES) continue;
      if (element.is_text_cut || !this.#isFirst("line", element.id)) continue;
      const selector = selectorOf(element);
      if (!found.has(selector)) found.set(selector, await this.app.find(window, selector));
      const { ids, error } = found.get(selector);
      if (ids.includes(element.id)) {
        this.note("line", window, element);
        continue;
      }
      const now = await this.app.elementNow(window, element);
      if (now && selectorOf(now) === selector)
        this.note("line", window, element, "unresolved", error?.message);
    }
  }

  async #takesValue(window, first, seen) {
    if (!trialFor(first) || first.is_secure || this.#done.has(["value", first.id].join())) return;
    // Setting one control may hide or disable another.
    const element = await this.app.elementNow(window, first);
    if (!element?.is_enabled || !this.#isFirst("value", first.id)) return;
    const twins = twinsOf(first, seen, window);
    const read = async () => (await this.app.witness({ read: twins.map(({ id }) => id) })).filter(Boolean);
    const before = await read();
    const trial = await trialFor(element)(element, before, () => this.app.optionsOf(window, element));
    if (!trial) return;
    if (!trial.value) return this.note("value", window, element, "failed", "It lists no other option.");

    const reply = await this.app.act(window, element, trial.verb, trial.value);
    const count = (states) => states.filter(trial.holds).length;
    const deadline = performance.now() + (reply.code === 0 ? WITNESS_MS : 0);
    let after = await read();
    while (count(after) <= count(before) && performance.now() < deadline) after = await read();
    // Where the witness cannot tell, as for an object that the app has replaced, a fresh snapshot does.
    const now = await this.app.elementNow(window, element);
    const canTell = after.some(trial.tells ?? (() => true));
    const arrived = canTell ? count(after) > count(before) : !now || trial.holds(asWitnessed(now));
    const said = `${trial.verb} ${JSON.stringify(trial.value)}: ${reply.json.error?.message ?? "exit 0"}`;
    const detail = `${said} The witness has ${JSON.stringify(after.slice(0, 2), ["name", "text", "number", "checked", "chosen"])}.`;
    // A plain button that passes for a toggle has no value to take.
    if (!arrived && /sprang back/.test(said)) return;
    if (reply.code !== 0) this.note("value", window, element, arrived ? "unconfirmed" : "failed", detail);
    else this.note("value", window, element, arrived ? undefined : "wrong", detail);

    await this.app.closeAllAbove(window);
    // A control for full screen may hide itself, and the menus too.
    for (const key of !now && /full ?screen/i.test(element.label) ? ["escape", "f11"] : [])
      if (!(await this.app.settled(window)).some(({ label }) => label === element.label))
        await this.app.run("key", key, ...this.app.in(window));
    if (arrived && now && trial.undo !== undefined) await this.app.act(window, now, trial.verb, trial.undo);
    await this.app.closeAllAbove(window);
  }
}

/** Qt gives places in units of its own where it scales a window. The first object is that window. */
function inPixels(seen, { bounds }) {
  const [left, top, width, height] = seen[0]?.box ?? [];
  const scale = bounds.width / width;
  if (!(seen[0]?.isQt && scale > 1.01 && Math.abs(height * scale - bounds.height) < 2)) return seen;
  return seen.map(({ box: [x, y, ...size], ...object }) => {
    const corner = [bounds.x + (x - left) * scale, bounds.y + (y - top) * scale];
    return { ...object, box: [...corner, ...size.map((side) => side * scale)].map(Math.round), slack: 2 };
  });
}

/** The witness's objects that can be this element. */
function twinsOf(element, seen, window) {
  const controls = seen.filter(({ role }) => WITNESS_CONTROLS.test(role) || role === "table cell");
  const exact = controls.filter((object) => sameBox(object, element));
  return exact.length > 0 ? exact : controls.filter((object) => sameBoxIn(window, object, element));
}

function asWitnessed({ value = "", is_checked }) {
  return { text: value, number: Number.parseFloat(value), checked: Boolean(is_checked), chosen: [value] };
}

/** Picks a new value for an element: `{verb, value, holds, tells, undo}`, or nothing if it should take none. */
function trialFor({ role, is_checked }) {
  if (role === "textField") return textTrial;
  if (role === "comboBox") return choiceTrial;
  if (role === "slider" || role === "spinButton") return numberTrial;
  if (["checkbox", "switch", "radioButton"].includes(role) || (role === "button" && is_checked !== undefined))
    return toggleTrial;
}

function textTrial({ value = "" }, twins) {
  if (twins.length > 0 && !twins.some(({ editable }) => editable)) return;
  // A field that holds a number may take nothing else.
  const text = /^[\d.,]+$/.test(value) ? (value === "2" ? "3" : "2") : "Grüße";
  return { verb: "type", value: text, holds: (state) => plain(state.text) === text, undo: value };
}

function toggleTrial({ role, is_checked = false }) {
  if (role === "radioButton" && is_checked) return;
  const [value, undo] = is_checked ? ["off", "on"] : ["on", "off"];
  const holds = ({ checked }) => checked !== is_checked;
  return { verb: "set", value, holds, undo: role === "radioButton" ? undefined : undo };
}

function numberTrial({ value }, twins) {
  const ranges = twins.filter(({ number }) => number !== undefined);
  const shown = Number.parseFloat(value);
  const range = ranges.find(({ number }) => Math.abs(number - shown) < 0.01) ?? ranges[0];
  const { number = shown || 0, min = 0, max = Number.POSITIVE_INFINITY } = range ?? {};
  if (min === max) return;
  const wanted = [Math.floor(number) + 1, Math.ceil(number) - 1, max, min].find(
    (each) => each >= min && each <= max && Math.abs(each - number) > 1e-3,
  );
  const holds = (state) => Math.abs(state.number - wanted) < 1e-4;
  const tells = (state) => state.number !== undefined;
  return { verb: "set", value: String(wanted), holds, tells, undo: String(number) };
}

async function choiceTrial({ value, label }, twins, openAndList) {
  if (twins.some(({ editable }) => editable)) return textTrial({ value }, twins);
  const own = twins.find(({ options }) => options?.length > 0);
  const options = own?.options ?? (await openAndList());
  const others = options.filter((name) => name !== value && name !== label && !own?.chosen.includes(name));
  const wanted = others.find((name) => options.indexOf(name) === options.lastIndexOf(name));
  if (!wanted && (options.length > 0 || !value)) return;
  const holds = ({ name, text, chosen = [] }) => [name, text, ...chosen].includes(wanted);
  return { verb: "set", value: wanted, holds, tells: () => Boolean(own), undo: value };
}
