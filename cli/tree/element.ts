import { LIMITS } from "../protocol/limits.ts";
import type { Node } from "../protocol/model.ts";
import type { Element } from "../protocol/results.ts";
import { type Item, isInteractive, shortened } from "./items.ts";

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };

/** What callers see of an item. Fields that do not apply are undefined, and so absent from JSON. */
export function elementOf(
  { node, label }: Pick<Item, "node" | "label">,
  id: string,
  parent?: string,
): Element {
  const value = node.secure || node.value === undefined ? undefined : shortened(node.value);
  return {
    id,
    parent,
    role: node.role,
    label: label || undefined,
    value,
    identifier: node.identifier || undefined,
    bounds: node.bounds ?? NOWHERE,
    is_enabled: node.enabled,
    is_focused: node.focused || undefined,
    is_checked: node.checked,
    is_selected: node.selected,
    is_expanded: node.expanded,
    is_secure: node.secure || undefined,
    is_offscreen: node.visibility === "scrolled" || undefined,
    is_text_cut: Math.max(label.length, value?.length ?? 0) > LIMITS.valueLength || undefined,
    actions: node.actions?.length ? node.actions : undefined,
  };
}

export function attributesOf(node: Node): Record<string, string> {
  const attributes = {
    role: node.nativeRole,
    title: node.name,
    description: node.description,
    identifier: node.identifier,
    placeholder: node.placeholder,
    keyboardShortcut: node.shortcut,
    isActionable: String(isInteractive(node)),
    isValueSettable: String(Boolean(node.editable || node.range)),
    isFocused: String(Boolean(node.focused)),
    axEnabledKnown: "true",
  };
  return Object.fromEntries(
    Object.entries(attributes).flatMap(([key, text]) => (text ? [[key, shortened(text)]] : [])),
  );
}
