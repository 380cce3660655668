import type { Change, Element, MenuRow, Snapshot } from "../protocol/results.ts";
import { escapeCharacter, quote, statesOf } from "./spelling.ts";

export type Paint = Record<"id" | "role" | "label" | "states" | "value", (text: string) => string>;

const PLAIN: Paint = { id: String, role: String, label: String, states: String, value: String };
const MARKS = { appeared: "+", went: "-", changed: "~" } as const;

export function outlineLine(element: Element, paint: Paint = PLAIN): string {
  const parts = [paint.id(element.id), paint.role(element.role)];
  if (element.label) parts.push(paint.label(quote(element.label)));
  parts.push(...statesOf(element).map(paint.states));
  const { level = 1, description, url, contents } = element;
  if (level > 1) parts.push(paint.states(`[level=${level}]`));
  if (description) parts.push(paint.states(`[description=${quote(description)}]`));
  // A page can have hundreds of links, so their addresses are left to the JSON.
  if (url && element.role === "document") parts.push(paint.states(`[url=${quote(url)}]`));
  if (element.value) parts.push("=", paint.value(quote(element.value)));
  if (contents?.length) parts.push(`(${contents.map((text) => paint.value(quote(text))).join(", ")})`);
  if (element.is_text_cut) parts.push(paint.states("(cut: read gives it whole)"));
  return parts.join(" ");
}

export function outlineHeader(snapshot: Snapshot): string {
  const app = quote(snapshot.application_name).slice(1, -1);
  return `snapshot ${snapshot.snapshot_id} · ${app} · ${quote(snapshot.window_title)}`;
}

/** A line for each element, indented under its parent. */
export function indentedLines(elements: Element[], paint: Paint = PLAIN): string[] {
  const indents = new Map<string | undefined, string>();
  return elements.map((element) => {
    const indent = indents.get(element.parent) ?? "";
    indents.set(element.id, `${indent}  `);
    return indent + outlineLine(element, paint);
  });
}

export function outline(snapshot: Snapshot, paint: Paint = PLAIN): string {
  const lines = indentedLines(snapshot.ui_elements, paint);
  if (snapshot.truncated) lines.push(paint.states(`… cut. ${snapshot.truncation_hint ?? ""}`.trimEnd()));
  if (snapshot.note) lines.push(paint.states(`… ${snapshot.note}`));
  return [outlineHeader(snapshot), ...lines].join("\n");
}

export function changeLine({ change, element, contents, was }: Change, paint: Paint = PLAIN): string {
  const parts = [MARKS[change], outlineLine({ ...element, contents: contents ?? element.contents }, paint)];
  if (was) parts.push(paint.states(`(was ${Object.entries(was).map(earlier).join(", ")})`));
  return parts.join(" ");
}

function earlier([field, value]: [string, string | boolean | null]): string {
  if (field.startsWith("is_")) return `${value ? "" : "not "}${field.slice(3)}`;
  return `${field} ${quote(String(value ?? ""))}`;
}

export function menuLines(rows: MenuRow[], paint: Paint = PLAIN): string[] {
  return rows
    .filter(({ kind }) => kind !== "separator")
    .map(({ path, shortcut, is_enabled, is_checked }) => {
      const parts = [
        quote(path.at(-1) ?? ""),
        is_enabled === false && paint.states("[disabled]"),
        is_checked && paint.states("[checked]"),
        shortcut && paint.id(shortcut.replace(/\p{C}|[\u2028\u2029]/gu, escapeCharacter)),
      ];
      return "  ".repeat(path.length - 1) + parts.filter(Boolean).join(" ");
    });
}
