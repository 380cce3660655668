import type { UserInput } from "../../drivers/driver.ts";
import type { Node, Ref } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Point, RecordedStep } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { contains } from "../../tree/geometry.ts";
import { ancestorsOf, type Item, isControl, isEntry, isInteractive } from "../../tree/items.ts";
import type { Intent } from "../../tree/pick.ts";
import { switchText } from "../../tree/text.ts";
import { takesValue } from "../actions/set.ts";
import type { AppWindow } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { spellItem } from "../targets/recheck.ts";
import type { AppHistory } from "./history.ts";
import type { Heard, Scene } from "./scene.ts";
import { caretStep, nameSeen, type PointerInput, type Seen, seenAt, whereOf, windowOf } from "./targets.ts";
import { type Mark, MOST_NOTCHES } from "./transcript.ts";
import { modifierNames } from "./typing.ts";

type ButtonInput = Extract<UserInput, { type: "button" }>;

export type Press = Heard<ButtonInput>;

/** Where a button went down or came up. */
interface Spot {
  at: Point;
  window?: AppWindow;
  seen?: Seen;
}

const DOUBLE_CLICK_MS = 400;
const DRAG_POINTS = 8;
/** How long a control gets to show what a click did to it. */
const EFFECT_MS = 250;
const GLIDE_MS = 60;
const KINDS = [undefined, "double", "triple"] as const;
const CONTENT: Role[] = ["staticText", "heading", "image"];
const SCROLLING: Role[] = ["scrollArea", "document", "table", "list", "tree", "terminal", "canvas"];
const UNSURE = "The window was changing, so check that this is what you clicked.";

const apart = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) > DRAG_POINTS;
const around = (item: Item, role: Role): Item | undefined =>
  [item, ...ancestorsOf(item)].find(({ node }) => node.role === role);

/** Whether a click on its middle does what a click anywhere on it does. */
function isOneTarget({ node, label, parent }: Item): boolean {
  if (!parent || node.role === "document") return false;
  if (node.role === "terminal") return true;
  return (
    isControl(node) || isEntry(node) || (label !== "" && (isInteractive(node) || CONTENT.includes(node.role)))
  );
}

/** What `set` would take to leave it as it is. */
function settingOf(node: Node): string | undefined {
  if (node.role === "comboBox") return node.value;
  if (node.checked !== undefined)
    return node.role === "menuItem" || node.mixed ? undefined : switchText(node);
  if (node.range && !isEntry(node)) return String(Number(node.range.current?.toPrecision(12) ?? node.value));
  if (!isEntry(node) || node.expanded === undefined) return undefined;
  return node.expanded ? "expanded" : "collapsed";
}

/** What the control is set to now, if that is not what it was. */
export async function newSetting({ view, item: { node } }: Seen): Promise<string | undefined> {
  const was = settingOf(node);
  if (was === undefined) return undefined;
  const read = async (): Promise<string | undefined> => {
    const fresh = await view.window.describe(node).catch(() => null);
    return fresh ? settingOf(fresh) : undefined;
  };
  const changed = await poll(EFFECT_MS + 2 * view.lagMs, async () => {
    const setting = await read();
    // A slider moves as the button goes down, so it may have been read too late to differ.
    return (setting !== was || node.role === "slider") && { setting };
  });
  if (!node.range || changed?.setting === undefined) return changed?.setting;
  // A slider glides to where it was clicked.
  let { setting } = changed;
  const isAtRest = async (): Promise<boolean> => {
    await Bun.sleep(GLIDE_MS + view.lagMs);
    const last = setting;
    setting = (await read()) ?? last;
    return setting === last;
  };
  await poll(4 * EFFECT_MS, isAtRest);
  return setting;
}

/** Turns clicks, drags and turns of the wheel into steps. */
export class Clicks {
  /** The control that the input before this click was on. */
  private opened?: Ref;
  private last?: { up: ButtonInput; spot: Spot; count: number; mark: Mark };

  constructor(private readonly scene: Scene) {}

  async release(history: AppHistory, { input: down, hit }: Press, up: ButtonInput): Promise<void> {
    const { scene, last } = this;
    this.opened = scene.touched;
    const isDrag = apart(down.at, up.at);
    const isRepeat =
      last?.up.time === scene.inputAt &&
      last.up.button === down.button &&
      down.time - last.up.time < DOUBLE_CLICK_MS &&
      !apart(last.up.at, down.at) &&
      last.up.windowId === down.windowId &&
      !isDrag;
    // A button takes each click for itself.
    const node = last?.spot.seen?.item.node;
    const countsClicks = !node || !isControl(node) || node.role === "textField";
    if (isRepeat && countsClicks && down.button === "left" && last.count < KINDS.length) {
      scene.transcript.rewind(last.mark);
      this.last = { ...last, up, count: last.count + 1 };
      return this.click(history, last.spot, up, last.count + 1);
    }
    const start = await this.spotOf(history, down, isDrag ? down.time : up.time, await hit);
    this.last = { up, spot: start, count: 1, mark: scene.transcript.mark() };
    if (!isDrag) return this.click(history, start, up, 1);
    // A menu opens as the button goes down, and takes its release as a choice.
    if (history.popupsAt(up.time).length > 0) {
      const end = await this.spotOf(history, { ...up, windowId: undefined }, up.time);
      if (end.window?.info.kind === "popup") {
        if (start.window?.info.kind !== "popup") await this.click(history, start, down, 1);
        return this.click(history, end, { ...up, button: "left" }, 1);
      }
    }
    return this.drag(history, start, down, up);
  }

  async wheel(history: AppHistory, input: Extract<UserInput, { type: "wheel" }>): Promise<void> {
    const { dx, dy, at, modifiers, time } = input;
    const window = await windowOf(history, input, this.scene.changedAt);
    if (!window) return;
    // What scrolls stays where it is, so any reading will do.
    const timing = { changedAt: -Infinity, pressedAt: time, actsAt: time };
    const seen = await seenAt(history, window, at, timing);
    if (modifiers.length > 0) return this.cannot(`turned the wheel with ${modifiers.join("+")} held`, seen);
    const direction = dy ? (dy > 0 ? "down" : "up") : dx > 0 ? "right" : "left";
    const scroll = { op: "scroll", direction, amount: Math.min(Math.abs(dy || dx), MOST_NOTCHES) } as const;
    const chain = seen ? [seen.item, ...ancestorsOf(seen.item)] : [];
    const area = chain.find(({ node, parent }) => parent && SCROLLING.includes(node.role)) ?? chain[0];
    const target = seen && area?.parent && (await this.name({ ...seen, item: area }));
    this.scene.approach = undefined;
    if (target) this.write({ request: { ...scroll, ...target } });
    else this.write(await byPixel(history, window, at, scroll));
  }

  private async spotOf(
    history: AppHistory,
    input: PointerInput,
    actsAt: number,
    hit?: Node[],
  ): Promise<Spot> {
    const { changedAt } = this.scene;
    const { at, time: pressedAt } = input;
    const window = await windowOf(history, input, changedAt);
    const seen = window && (await seenAt(history, window, at, { changedAt, pressedAt, actsAt }, hit));
    return { at, window, seen };
  }

  private async click(history: AppHistory, spot: Spot, input: ButtonInput, count: number): Promise<void> {
    const { scene } = this;
    const { transcript } = scene;
    const { window, seen, at } = spot;
    const { button, modifiers, time } = input;
    const earlier = scene.approach;
    scene.approach = undefined;
    scene.touched = seen?.item.node.ref;
    const isPlain = button === "left" && modifiers.length === 0;
    if (isPlain && (await this.walk(history, spot, time))) return;
    if (window?.info.kind !== "popup") {
      const combo = isPlain && seen && around(seen.item, "comboBox");
      const mark = transcript.mark();
      scene.opener = combo
        ? { mark, kind: "comboBox", seen: { ...seen, item: combo } }
        : { mark, kind: "other" };
    }
    if (!window) return this.cannot("clicked in a window that closed before it could be read");

    const held = modifiers.length > 0 ? modifierNames(modifiers) : undefined;
    const kind = button === "left" ? KINDS[count - 1] : button;
    const target = seen && isOneTarget(seen.item) && (await this.name(seen));
    if (!seen || !target)
      return this.write(await byPixel(history, window, at, { op: "click", kind, modifiers: held }));
    const { node } = seen.item;
    const click: RecordedStep = {
      request: { op: "click", ...target, kind, modifiers: held },
      problem: seen.unsure ? UNSURE : undefined,
    };
    if (!isPlain) return this.write(click);
    const isCell = node.role === "cell";
    if (node.editable || isCell) {
      const isSameField = earlier?.ref === node.ref && !isCell;
      scene.approach = { mark: isSameField ? earlier.mark : transcript.mark(), ref: node.ref, isCell };
    }
    if (node.role === "textField" && node.editable) return this.placeCaret(seen, click, time);
    const value = count === 1 && node.role !== "comboBox" ? await newSetting(seen) : undefined;
    if (value === undefined || !(await this.set(seen, value))) this.write(click);
    if (node.actions?.includes("press") || value !== undefined) transcript.oweFocus(seen, target);
  }

  /** A click on the way through a menu or a combo box's list. False for any other. */
  private async walk(history: AppHistory, { window, seen, at }: Spot, time: number): Promise<boolean> {
    const { scene } = this;
    const { opener, transcript } = scene;
    const inPopup = window?.info.kind === "popup";
    const popups = history.popupsAt(time);
    const inBar = seen && !inPopup && isControl(seen.item.node) && around(seen.item, "menuBar");
    const title = inBar ? seen.item.label.trim() : window ? undefined : await history.menus.titleAt(at);
    if (title !== undefined) {
      const isClosing = opener?.kind === "menuBar" && opener.title === title && popups.length > 0;
      if (opener?.kind === "menuBar") transcript.rewind(opener.mark);
      scene.opener = isClosing ? undefined : { mark: transcript.mark(), kind: "menuBar", title };
      const target = seen && !isClosing && (await this.name(seen));
      if (target) this.write({ request: { op: "click", ...target } });
      return true;
    }
    const combo = opener?.seen;
    const isOption = seen && combo && seen.item.node.ref !== combo.item.node.ref && isChoice(seen.item);
    if (combo && (inPopup || !window || (isOption && around(seen.item, "comboBox")))) {
      const value = (isOption && !seen.unsure && seen.item.label) || (await newSetting(combo));
      if (value) {
        scene.undoOpener();
        return this.set(combo, value);
      }
    }
    if (inPopup && seen) {
      const path =
        opener?.kind === "comboBox" ? undefined : await history.menus.pathOf(seen.item, opener?.title);
      if (!path) await this.openSubmenus(seen, time);
      else this.menu(history.name, path);
      return path !== undefined;
    }
    // A click beside an open menu only closes it.
    const [popup] = popups;
    if (!opener || !popup || inPopup || popups.some(({ bounds }) => contains(bounds, at))) return false;
    const isMenu = history
      .viewsOf(popup.id)
      .before(time)
      ?.items.some(({ node }) => node.role === "menuItem");
    if (opener.kind === "other" && !isMenu) return false;
    scene.undoOpener();
    return true;
  }

  menu(app: string, path: string[]): void {
    const { scene } = this;
    if (scene.opener?.kind === "menuBar") scene.transcript.rewind(scene.opener.mark);
    scene.opener = undefined;
    this.write({ request: { op: "menu", app, path } });
  }

  /** Resting the pointer on an item opens its submenu. A script has to click it. */
  private async openSubmenus({ history, view }: Seen, time: number): Promise<void> {
    const { info, all } = view.window;
    const popups = all.filter(({ kind }) => kind === "popup");
    const outer = popups[popups.findIndex(({ id }) => id === info.id) + 1];
    const outerView = outer && history.viewsOf(outer.id).before(time);
    const fromTop = ({ node }: Item): number => Math.abs((node.bounds?.y ?? Infinity) - info.bounds.y);
    const entries = outerView?.items.filter((item) => item.parent && isChoice(item) && item.label) ?? [];
    const marked = entries.filter(({ node }) => node.expanded || node.selected || node.focused);
    const [item] = (marked.length > 0 ? marked : entries).toSorted((a, b) => fromTop(a) - fromTop(b));
    if (!outerView || !item || this.opened === item.node.ref) return;
    const seen = { history, view: outerView, item };
    await this.openSubmenus(seen, time);
    const target = await this.name(seen);
    if (target) this.write({ request: { op: "click", ...target } });
  }

  async set(seen: Seen, value: string): Promise<boolean> {
    const target = await this.name(seen, takesValue(value));
    if (target)
      this.write({ request: { op: "set", ...target, value }, problem: seen.unsure ? UNSURE : undefined });
    return target !== undefined;
  }

  private async placeCaret(seen: Seen, click: RecordedStep, time: number): Promise<void> {
    const { scene } = this;
    const { value, secure } = seen.item.node;
    const target = await this.name(seen);
    const caret = value && !secure && target ? await caretStep(seen, time, scene) : undefined;
    if (caret && target) {
      if (scene.approach) scene.approach.selectsAll = caret.selectsAll;
      return this.write({ request: { op: "select", ...target, ...caret.fields } });
    }
    const problem = value ? "Where this click put the caret could not be read." : click.problem;
    this.write({ ...click, problem });
    if (target && seen.item.node.actions?.includes("press")) scene.transcript.oweFocus(seen, target);
  }

  private async drag(history: AppHistory, start: Spot, down: ButtonInput, up: ButtonInput): Promise<void> {
    const { scene } = this;
    const { seen } = start;
    const node = seen?.item.node;
    const staysOnIt = node?.bounds && contains(node.bounds, up.at);
    const isPressed = node && staysOnIt && isControl(node) && !node.range && !node.editable;
    if (isPressed || (staysOnIt && node?.role === "textField")) return this.click(history, start, up, 1);
    scene.opener = scene.approach = scene.touched = undefined;
    const value = seen && node?.range ? await newSetting(seen) : undefined;
    if (seen && value !== undefined && (await this.set(seen, value))) return;
    const held = [...down.modifiers, `the ${down.button} button`].join(" and ");
    if (down.button === "middle" || down.modifiers.length > 0)
      return this.cannot(`dragged with ${held} held`, seen);

    const end = await this.dropSpot(history, up, down.time);
    const isNamed = (each?: Seen): each is Seen =>
      Boolean(each?.item.parent && (each.item.label || isOneTarget(each.item)));
    const from = isNamed(seen) && !node?.range && (await this.name(seen));
    const to = isNamed(end?.seen) && end.seen.item.node.ref !== node?.ref && (await this.name(end.seen));
    const button = down.button === "right" ? "right" : undefined;
    if (from && to) {
      const { selector, ...where } = from;
      const isElsewhere = end.window?.info.id !== start.window?.info.id;
      const goal = isElsewhere && { to_app: to.app, to_window: to.window };
      return this.write({
        request: { op: "drag", ...where, from: { selector }, to: { selector: to.selector }, ...goal, button },
      });
    }
    if (!start.window || end?.window?.info.id !== start.window.info.id)
      return this.cannot("dragged to a place with no name, outside the window", seen);
    const where = whereOf(history, start.window);
    this.write({
      request: { op: "drag", ...where, from: { at: down.at }, to: { at: up.at }, button },
      problem: "An end of this drag has no name, so it holds only while the window keeps its place and size.",
    });
  }

  /** The source holds the pointer during a drag, so only the window system can tell whose window it ended on. */
  private async dropSpot(source: AppHistory, up: ButtonInput, startedAt: number): Promise<Spot | undefined> {
    const { under } = await source.allowed.driver
      .inputState({ at: up.at })
      .catch(() => ({ under: undefined }));
    const history = under ? this.scene.apps.get(under.pid) : source;
    // As it was before the drag, which rearranges what it passes over.
    return history && this.spotOf(history, { ...up, time: startedAt, windowId: undefined }, startedAt);
  }

  private cannot(did: string, seen?: Seen): void {
    const on = seen?.item.parent ? ` on the ${spellItem(seen.item)}` : "";
    this.write({ problem: `No command can repeat this${on}: you ${did}.` });
  }

  private name(seen: Seen, intent?: Intent): ReturnType<typeof nameSeen> {
    return nameSeen(seen, this.scene.inputAt, intent);
  }

  private write(step: RecordedStep): void {
    this.scene.transcript.write(step);
  }
}

const isChoice = ({ node }: Item): boolean =>
  isEntry(node) || node.role === "menuItem" || node.role === "menu";

/** Names the point as a pixel of the window's screenshot, which holds wherever the window lies. */
async function byPixel(
  history: AppHistory,
  window: AppWindow,
  at: Point,
  request: Request<"click" | "scroll">,
): Promise<RecordedStep> {
  const { driver, where, info } = window;
  const capture = await driver.capture(where).catch(() => undefined);
  const scale = capture ? capture.width / capture.bounds.width : 1;
  const pixel = {
    x: Math.round((at.x - info.bounds.x) * scale),
    y: Math.round((at.y - info.bounds.y) * scale),
  };
  const problem = "Nothing with a name is at this point, so it holds only while the window keeps its size.";
  return { request: { ...request, ...whereOf(history, window), pixel }, problem };
}
