import type { Element } from "../protocol/results.ts";

/** Controls, line breaks and bidirectional overrides that JSON leaves alone and a terminal obeys. */
export const LEFT_BY_JSON = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export const escapeCharacter = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** A JSON string that stays one line of plain text in a terminal. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(LEFT_BY_JSON, escapeCharacter);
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
