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
  "AXMenuBarItem", "AXMenuItem",
];

/** Roles that say nothing of whether the element can be pressed. */
export const VAGUE_ROLES = ["AXGroup", "AXImage", "AXUnknown"];

export const nativeActions = (action: string): string[] => NATIVE_NAMES.get(action) ?? [action];

export function translateActions(names: string[]): string[] {
  const listed = names.filter((name) => !UNLISTED.includes(name));
  return [...new Set(listed.map((name) => OUR_NAMES.get(name) ?? /^Name:(.*)\n/.exec(name)?.[1] ?? name))];
}

/** What every control of a role has. Asking each one would double the calls of a walk. */
export function usualActions(role: Role, nativeRole: string): string[] {
  if (role === "slider" || role === "spinButton") return ["increment", "decrement"];
  return role !== "separator" && PRESSABLE.includes(nativeRole) ? ["press"] : [];
}
