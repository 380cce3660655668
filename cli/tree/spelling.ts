import type { Element } from "../protocol/results.ts";

/** Controls, line breaks and bidirectional overrides that JSON leaves alone and a terminal obeys. */
const UNSAFE = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** A JSON string that stays one line of plain text in a terminal. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The states that the outline prints. */
export function statesOf(element: Element): string[] {
  const states = {
    disabled: !element.is_enabled,
    focused: element.is_focused,
    checked: element.is_checked,
    mixed: element.is_mixed,
    selected: element.is_selected,
    expanded: element.is_expanded,
    secure: element.is_secure,
    offscreen: element.is_offscreen,
    ocr: element.is_ocr,
    doubtful: element.is_doubtful,
  };
  return Object.entries(states).flatMap(([name, holds]) => (holds ? [`[${name}]`] : []));
}

export function nameOf({ role, label }: Pick<Element, "role" | "label">): string {
  return label ? `${role} ${quote(label)}` : role;
}

export function selectorOf(element: Element): string {
  return [nameOf(element), ...statesOf(element)].join(" ");
}
