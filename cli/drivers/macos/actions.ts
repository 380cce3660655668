import type { Role } from "../../protocol/vocabulary.ts";

/** Finder takes `AXConfirm` on a file and does nothing, so `AXOpen` comes first. */
const NATIVE_NAMES = new Map([
  ["press", ["AXPress"]],
  ["confirm", ["AXOpen", "AXConfirm"]],
  ["showMenu", ["AXShowMenu"]],
  ["increment", ["AXIncrement"]],
  ["decrement", ["AXDecrement"]],
  ["cancel", ["AXCancel"]],
]);
const OUR_NAMES = new Map([...NATIVE_NAMES].flatMap(([ours, names]) => names.map((name) => [name, ours])));

/** These are primitives of their own, or say the same as `press`. */
const UNLISTED = ["AXScrollToVisible", "AXRaise", "AXPick"];

// biome-ignore format: a table
const PRESSABLE = [
  "AXButton", "AXMenuButton", "AXCheckBox", "AXRadioButton", "AXDisclosureTriangle", "AXLink", "AXPopUpButton",
  "AXMenuBarItem", "AXMenuItem", "AXDockItem",
];

/** Roles that say nothing of whether the element can be pressed. */
export const VAGUE_ROLES = ["AXGroup", "AXImage", "AXUnknown", "AXGenericElement"];

/** Which of the actions that an element offers is meant. An app's own is "Name:Archive" and two more lines. */
export function nativeAction(action: string, offered: string[]): string | undefined {
  const names = NATIVE_NAMES.get(action) ?? [action];
  return (
    names.find((name) => offered.includes(name)) ??
    offered.find((name) => name.startsWith(`Name:${action}\n`))
  );
}

export function translateActions(names: string[]): string[] {
  const listed = names.filter((name) => !UNLISTED.includes(name));
  return [...new Set(listed.map((name) => OUR_NAMES.get(name) ?? /^Name:(.*)\n/.exec(name)?.[1] ?? name))];
}

/** What every control of a role has. Asking each one would double the calls of a walk. */
export function usualActions(role: Role, nativeRole: string): string[] {
  if (role === "slider" || role === "spinButton") return ["increment", "decrement"];
  return role !== "separator" && PRESSABLE.includes(nativeRole) ? ["press"] : [];
}
