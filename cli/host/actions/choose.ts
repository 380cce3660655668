import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { FileDialog } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Ref } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { contains, pointIn } from "../../tree/geometry.ts";
import { itemOf, itemsOf } from "../../tree/items.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { AppWindow, TargetChanged } from "../core/app-window.ts";
import { poll } from "../core/job.ts";
import { NewWindows, nodeAfterInput, READ_BACK_MS, readBack, windowsIfRunning } from "../input/effects.ts";
import { chordEvents, focusControl, sendChords, sendKeys, textEvents } from "../input/keyboard.ts";
import type { Preparer } from "../input/preparer.ts";
import { press } from "../input/press.ts";
import type { Steps } from "../input/steps.ts";
import { hasEnterOrTab } from "../input/text.ts";
import type { Target } from "../targets/recheck.ts";
import { locate, type Plan, planInWindow } from "./plan.ts";
import { replaceText } from "./text-fields.ts";

/** An app may keep its dialog up while it reads or writes the file. */
const CLOSE_MS = 10_000;
const ACCEPT_LABELS = ["Open", "Save", "Select", "Upload"];

/** Names a file in an Open or Save dialog, and accepts the dialog. */
export async function choose(context: Context, request: Request<"choose">): Promise<Plan> {
  const { path } = request;
  const located = await locate(context, request);
  const plan = planInWindow(located, async function* (preparer) {
    const window = await located.window.readyForInput();
    const dialog = await window.driver.fileDialog?.(window.where);
    if (!dialog)
      throw new DesktopError(
        "WINDOW_NOT_FOUND",
        `The ${window} is not a standard Open or Save dialog.`,
        "Open one first. A dialog of the app's own design is filled in with type and click.",
      );
    const drawnAccept = window.hasOnlyPixels ? await drawnAcceptButton(window) : undefined;
    const opens = drawnAccept ? drawnAccept.item.label !== "Save" : dialog.mode === "open";
    const needed = opens ? path : dirname(path);
    if (!statSync(needed, { throwIfNoEntry: false }))
      throw new DesktopError("INVALID_REQUEST", `${quote(needed)} does not exist.`, "Give an existing path.");
    const windows = new NewWindows(window, window.all);
    if (drawnAccept) {
      yield* typePath(preparer, window, dialog, path);
      yield* press(preparer, drawnAccept);
    } else if (yield* enterPath(preparer, window, dialog, path)) {
      const accept = await partOf(window, dialog.accept);
      await readBack(window, accept.node, ({ enabled }) => enabled);
      yield* press(preparer, accept);
    }
    const ending = await poll(CLOSE_MS, async () => {
      if (await hasClosed(window)) return "closed";
      const opened = await windows.opened();
      // A popup here is a list of completions, not a question for the user.
      return opened?.kind !== "popup" && opened;
    });
    // An app that ends with its dialog may have done its job, or crashed.
    if (ending === "closed") return { verified: !drawnAccept && (await window.driver.isRunning(window.app)) };
    yield { facts: { opened: ending } };
    const why = ending
      ? "it is asking something, such as whether to replace the file"
      : "it did not take the path";
    throw new DesktopError("EFFECT_UNVERIFIED", `The ${window} is still open: ${why}.`);
  });
  return { ...plan, target: "file dialog" };
}

async function hasClosed(window: AppWindow): Promise<boolean> {
  const all = await windowsIfRunning(window);
  return all ? !all.some(({ id }) => id === window.info.id) : !(await window.driver.isRunning(window.app));
}

async function partOf(window: AppWindow, ref?: Ref): Promise<Target> {
  const node = ref && (await window.describe({ ref }));
  if (!node) throw new TargetChanged("a part of the dialog is gone");
  return { window, item: itemOf(node), node };
}

/** False where entering the path has accepted the dialog too. */
async function* enterPath(
  preparer: Preparer,
  window: AppWindow,
  { mode, accept, nameField, pathChord, lagMs = 0 }: FileDialog,
  path: string,
): Steps<boolean> {
  if (accept && !pathChord) {
    yield* replaceText(preparer, await partOf(window, nameField), { text: path });
    return true;
  }
  const field = pathChord
    ? yield* openPathField(preparer, window, pathChord, nameField)
    : yield* focusControl(preparer, await partOf(window, nameField));
  const hasName = mode === "save" && nameField !== undefined;
  yield* replaceText(preparer, field, { text: hasName ? dirname(path) : path });
  await Bun.sleep(lagMs);
  yield* sendChords(field, "enter");
  if (!accept) return false;
  const fieldHasGone = await poll(READ_BACK_MS, async () => {
    const now = await nodeAfterInput(field.window, field.node);
    return now === null || now?.visibility === "hidden";
  });
  if (!fieldHasGone || (await hasClosed(window))) return false;
  if (hasName) yield* replaceText(preparer, await partOf(window, nameField), { text: basename(path) });
  return true;
}

/** Finds the button by OCR. A file may have the same name, but never stands on one line with Cancel. */
async function drawnAcceptButton(window: AppWindow): Promise<Target> {
  const texts = itemsOf((await window.tree()).nodes);
  const cancel = texts.findLast(({ label }) => label === "Cancel")?.node.bounds;
  const item = texts.find(
    ({ label, node: { bounds } }) =>
      ACCEPT_LABELS.includes(label) &&
      cancel &&
      bounds &&
      contains(cancel, { x: cancel.x, y: pointIn(bounds).y }),
  );
  if (item) return { window, item, node: item.node };
  throw new DesktopError(
    "ACTION_UNSUPPORTED",
    `The ${window} has no tree, and its pixels show no button called Open or Save.`,
    "Press the keys / and mod+a, insert the path, and click the button that accepts it.",
  );
}

/** For a dialog with no tree, in which no field can be found or read back. Enter would cancel Chromium's. */
async function* typePath(
  preparer: Preparer,
  start: AppWindow,
  { pathChord, lagMs = 0 }: FileDialog,
  path: string,
): Steps<void> {
  if (hasEnterOrTab(path)) {
    const message = "This dialog takes a path only as keys, and a line break or tab would end it.";
    throw new DesktopError("INVALID_REQUEST", message, "Rename the file.");
  }
  const target = { window: await preparer.bringForward(start) };
  if (pathChord) yield* sendChords(target, pathChord);
  await Bun.sleep(lagMs);
  yield* sendKeys(target, [...chordEvents(target.window, "mod+a"), ...textEvents(path)]);
  await Bun.sleep(lagMs);
  // These drop what the dialog offers to complete the name with, and close its list of such names.
  yield* sendChords(target, "delete");
  await Bun.sleep(lagMs);
  yield* sendChords(target, "right");
}

async function* openPathField(
  preparer: Preparer,
  start: AppWindow,
  chord: string,
  nameField?: Ref,
): Steps<Target> {
  const window = await preparer.bringForward(start);
  yield* sendChords({ window }, chord);
  const field = await poll(READ_BACK_MS, async () => {
    const front = await AppWindow.of(window.allowed);
    const node = await front.driver.focusedNode(front.where);
    return node?.editable && node.ref !== nameField && { window: front, item: itemOf(node), node };
  });
  if (field) return field;
  throw new DesktopError("EFFECT_UNVERIFIED", `The ${window} opened no field for a path.`);
}
