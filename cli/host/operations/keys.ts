import { type Chord, NAMED_KEYS, parseChord } from "../../protocol/chords.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { itemsOf } from "../../tree/items.ts";
import { systemMenuRefusal } from "../../tree/menus.ts";
import type { Action, Done } from "../actions/action.ts";
import { glance, noteOpened } from "../actions/effects.ts";
import { inForeground } from "../input/foreground.ts";
import { focusedControl, sendKeys } from "../input/keyboard.ts";
import { assertMayEnter, enterText } from "../input/text.ts";
import type { Stage } from "../stage.ts";
import { inWindow, reportElement } from "../targets/aim.ts";
import { changed, recheck } from "../targets/recheck.ts";

const noFocus = (): DesktopError =>
  new DesktopError(
    "NO_FOCUSED_ELEMENT",
    "No control of that window has the keyboard focus.",
    "Click one first, or use: desktop perform TARGET focus",
  );

export function key(action: Action, request: Request<"key">): Promise<Done> {
  const written = request.chords ?? [[...(request.modifiers ?? []), request.key].join("+")];
  const chords = written.map((text) =>
    parseChord(text, action.context.access.open.capabilities.shortcutModifier),
  );
  action.entry.target = chords.map(journalName).join(" ");
  return inWindow(action, request, {}, (aim) =>
    inForeground(action, aim.stage, async (stage) => {
      const node = await controlForKeys(action, stage);
      // A menu takes keys as a whole, and so does a window when no snapshot says what they are for.
      if (!node && action.snapshot && stage.window.kind !== "popup") throw noFocus();
      action.entry.target = chords.map(journalName).join(" ");
      await sendKeys(
        action,
        stage,
        chords.map((chord) => ({ type: "chord", ...chord })),
      );
      if (node) await glance(stage, node);
      return { delivery: "keyboard", verified: await noteOpened(action, stage) };
    }),
  );
}

/** Characters pressed one by one are typed text, which the journal never holds. */
function journalName({ key, modifiers }: Chord): string {
  const isText =
    !NAMED_KEYS.includes(key) && !modifiers.some((held) => held === "control" || held === "command");
  return isText ? "(character)" : [...modifiers, key].join("+");
}

export function insert(action: Action, request: Request<"insert">): Promise<Done> {
  return inWindow(action, request, {}, (aim) =>
    inForeground(action, aim.stage, async (stage) => {
      const node = await controlForKeys(action, stage);
      if (!node) throw noFocus();
      // Text sent to a button or a list would press it or pick from it.
      if (
        !node.editable &&
        !["cell", "terminal", "canvas"].includes(node.role) &&
        request.method !== "keys"
      ) {
        const message = `The focus is on a ${node.role}, which takes no text.`;
        throw new DesktopError(
          "NO_FOCUSED_ELEMENT",
          message,
          "Click a field first, or use type with a target.",
        );
      }
      assertMayEnter(node, request);
      return enterText(action, stage, node, request);
    }),
  );
}

/** The control that keys would reach. With a snapshot it must be the one that the snapshot showed. */
async function controlForKeys(action: Action, stage: Stage): Promise<Node | undefined> {
  if (stage.window.kind === "popup" && (await stage.tree({ maxNodes: 1 })).nodes[0]?.systemMenu)
    throw systemMenuRefusal();
  const node = await focusedControl(action, stage);
  const held = action.snapshot;
  const seen = held?.items.find((item) => item.node.ref === node?.ref);
  if (held?.focus ? node?.ref !== held.focus : node && held?.isWhole && !seen)
    throw changed("The focus is on another control");
  const item = seen ?? (node && itemsOf([{ ...node, parent: -1 }])[0]);
  if (!node || !item) return undefined;
  reportElement(action, { stage, item, node: seen ? await recheck(stage, seen) : node });
  return node;
}
