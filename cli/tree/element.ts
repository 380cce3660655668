import type { Node } from "../protocol/model.ts";
import type { Element } from "../protocol/results.ts";
import { fullLabelOf, type Item, isInteractive, isLong, shortened } from "./items.ts";

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };

/** What callers see of an item. Fields that do not apply are undefined, and so absent from JSON. */
export function elementOf(
  { node, label }: Pick<Item, "node" | "label">,
  id: string,
  parent?: string,
): Element {
  const value = node.secure || node.value === undefined ? undefined : shortened(node.value);
  const description = node.secure ? undefined : shortened(node.description?.trim() ?? "");
  const repeats = [label.trim(), `${label.trim()} ${node.role}`, value ?? ""].map((text) =>
    text.toLowerCase(),
  );
  return {
    id,
    parent,
    role: node.role,
    label: label || undefined,
    value,
    identifier: node.identifier || undefined,
    description: description && !repeats.includes(description.toLowerCase()) ? description : undefined,
    url: node.url && shortened(node.url),
    level: node.level,
    bounds: node.bounds ?? NOWHERE,
    is_enabled: node.enabled,
    is_focused: node.focused || undefined,
    is_checked: node.mixed ? undefined : node.checked,
    is_mixed: node.mixed || undefined,
    is_selected: node.selected,
    is_expanded: node.expanded,
    is_secure: node.secure || undefined,
    is_offscreen: node.visibility === "scrolled" || undefined,
    is_ocr: node.ocr && true,
    is_doubtful: node.ocr === "doubtful" || undefined,
    is_text_cut: isLong(fullLabelOf(node)) || (!node.secure && isLong(node.value)) || undefined,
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
