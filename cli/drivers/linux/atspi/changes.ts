import { DesktopError } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { isValidText } from "../../../protocol/requests.ts";
import type { TextRange } from "../../../protocol/results.ts";
import { numberIn } from "../../../tree/text.ts";
import { NotSent } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";
import { isGrid, rowOf } from "./grid.ts";
import { identify } from "./node.ts";
import type { Placed } from "./place.ts";
import { locateRange, offsetAt, readText } from "./text.ts";

/** Sends what has been prepared. Up to here, nothing has reached the app but questions. */
export type Send = () => Promise<unknown>;

/** How long an app may take to say that the focus has moved. */
const FOCUS_MS = 500;
const POLL_MS = 10;

export function unsupported(what: string): NotSent {
  return new NotSent(
    "ACTION_UNSUPPORTED",
    `This app offers no way to ${what}.`,
    "Use a click or keys instead.",
  );
}

async function insist(accepted: Promise<boolean>, what: string): Promise<void> {
  if (await accepted) return;
  throw new DesktopError(
    "DESKTOP_ACTION_FAILED",
    `The app declined to ${what}.`,
    "Observe it to see what it shows now.",
  );
}

export async function perform(placed: Placed, name: string): Promise<Send> {
  const { role } = await identify(placed);
  const action = (await placed.toolkit.actionsOf(placed, role)).find((each) => each.name === name);
  if (!action) throw unsupported(`run ${JSON.stringify(name)} on that element`);
  const { object, index } = action;
  return async () => {
    const reply = insist(object.change("Action", "DoAction", "i", index), "run that action");
    await (placed.toolkit.awaitAction?.(reply) ?? reply);
    if (name === "press" && !["menu", "menuItem", "switch"].includes(role))
      await placed.toolkit.pressLanded?.(object).catch(() => {});
  };
}

async function assertWritable(field: Placed, text: string): Promise<void> {
  const { object, states } = field;
  const isWritable = object.toolkit.canEditText(field) && states.has("editable") && !states.has("readOnly");
  if (!isWritable || !(await object.implements("EditableText"))) throw unsupported("set that element's text");
  // Either would make the bus drop the connection, or reach the app as something else.
  if (!isValidText(text))
    throw new NotSent(
      "INVALID_REQUEST",
      "The text holds a NUL or half a surrogate pair.",
      "Take it out of the text.",
    );
}

export async function setText(field: Placed, text: string): Promise<Send> {
  await assertWritable(field, text);
  return () => insist(field.object.change("EditableText", "SetTextContents", "s", text), "set the text");
}

export async function insertText(field: Placed, text: string): Promise<Send> {
  await assertWritable(field, text);
  const selection = (await readText(field.object, LIMITS.readLength))?.selection;
  const range =
    selection && field.toolkit.insertsWell(field, text) && (await locateRange(field.object, selection));
  if (!range) throw unsupported("insert text into that element");
  const { object, start, end } = range;
  const length = object.toolkit.countsUtf16 ? text.length : Buffer.byteLength(text);
  return async () => {
    if (end > start)
      await insist(object.change("EditableText", "DeleteText", "ii", start, end), "delete the selection");
    await insist(object.change("EditableText", "InsertText", "isi", start, text, length), "insert the text");
    await object.change("Text", "SetCaretOffset", "i", start + offsetAt(object, text, text.length));
  };
}

/** Moves the focus out of the field and back in. */
export async function commitEdit(field: Placed): Promise<Send> {
  const { object, toolkit, states, role } = field;
  if (role === "spin button" && !toolkit.canGrabFocus) {
    const value = numberIn((await object.text()) ?? "");
    if (!Number.isNaN(value)) return setNumber(field, value);
  }
  const rest =
    !states.has("multiLine") && (await toolkit.commitsOnLeave(field)) && (await toolkit.focusRest(field));
  if (!rest) throw unsupported("leave that field");
  const hasFocus = async (): Promise<boolean> => Boolean((await object.afresh().states())?.has("focused"));
  const moveFocus = async (to: Accessible): Promise<void> => {
    await to.change("Component", "GrabFocus");
    const end = performance.now() + FOCUS_MS;
    while ((await hasFocus()) !== (to === object) && performance.now() < end) await Bun.sleep(POLL_MS);
  };
  return async () => {
    if (!(await hasFocus())) await moveFocus(object);
    await moveFocus(rest);
    // A field may close once it is left.
    if (!(await object.afresh().states())?.has("visible")) return;
    await moveFocus(object);
    // Taking the focus may select all the text, which the next key would replace.
    const count = await object.get<number>("Text", "CharacterCount");
    if (count) await object.change("Text", "SetCaretOffset", "i", count);
  };
}

export async function setNumber(placed: Placed, value: number): Promise<Send> {
  if (!(await placed.toolkit.takesNumber(placed))) throw unsupported("set that element's number");
  return () => placed.object.setNumber(value);
}

export async function setSelection(field: Placed, range: TextRange): Promise<Send> {
  const located = await locateRange(field.object, range);
  if (!located) throw unsupported("select that text");
  const { object, start, end } = located;
  if (range.length === 0)
    return () => insist(object.change("Text", "SetCaretOffset", "i", start), "move the caret");
  object.toolkit.noteSelection?.(object, start, end);
  // GTK only changes a selection that exists, and only adds one where there is none.
  if (object.toolkit.alwaysHasSelection || (await object.ask<number>("Text", "GetNSelections")))
    return () => insist(object.change("Text", "SetSelection", "iii", 0, start, end), "select the text");
  return () => insist(object.change("Text", "AddSelection", "ii", start, end), "select the text");
}

export async function focus({ object }: Placed): Promise<Send> {
  if (!object.toolkit.canGrabFocus) throw unsupported("focus that element");
  return async () => {
    if (!(await object.change("Component", "GrabFocus"))) throw unsupported("focus that element");
  };
}

export async function choose(chooser: Placed, item: Placed): Promise<Send> {
  const { object } = chooser;
  const none = unsupported("choose that entry");
  if (await isGrid(chooser)) {
    const row = await rowHolding(item, object);
    if (row === undefined) throw none;
    return async () => {
      for (const other of (await object.ask<number[]>("Table", "GetSelectedRows")) ?? [])
        if (other !== row) await object.change("Table", "RemoveRowSelection", "i", other);
      await object.change("Table", "AddRowSelection", "i", row);
    };
  }
  const route = await chooser.toolkit.choosesBy(chooser, item);
  if (route === "press") return perform(item, "press");
  // The index counts in the chooser, or in a combo box's menu.
  const isDirect =
    item.parent?.object === object ||
    (chooser.role === "combo box" && item.parent?.parent?.object === object);
  if (!isDirect || !route || !(await object.implements("Selection"))) throw none;
  const index = await item.object.index();
  if ((await item.parent?.object.childAt(index)) !== item.object) throw none;
  return async () => {
    if (chooser.states.has("multiselectable")) await object.change("Selection", "ClearSelection");
    await insist(object.change("Selection", "SelectChild", "i", index), "choose that entry");
  };
}

/** Only for a grid. Elsewhere a toolkit may take the request for a plain click, which drops the other rows. */
export async function setSelected(table: Placed, item: Placed, selected: boolean): Promise<Send> {
  const { object } = table;
  const row = (await isGrid(table)) ? await rowHolding(item, object) : undefined;
  if (row === undefined) throw unsupported("select that row");
  return () => object.change("Table", selected ? "AddRowSelection" : "RemoveRowSelection", "i", row);
}

/** `item` is a cell of the grid, or a part of one. */
async function rowHolding(item: Placed, grid: Accessible): Promise<number | undefined> {
  const cell = item.parent?.object === grid ? item : item.parent;
  return cell && rowOf(grid, cell.object);
}
