import type { ActionResult, Snapshot } from "../protocol/results.ts";
import { nameOf, quote } from "../tree/spelling.ts";
import { changeLines, outlineText } from "./outline.ts";
import { coloursFor } from "./paint.ts";
import { note, print, STDOUT } from "./streams.ts";
import { inert } from "./text.ts";

export function printAction(result: ActionResult, app: string, done: (it: string) => string): void {
  const { snapshot_id, changes, opened, message, observation_error } = result;
  const { dim } = coloursFor(STDOUT);
  const remarks = remarksOn(result).join(", ");
  const lines = [`${inert(headline(result, app, done))}${remarks && ` ${dim(`(${remarks})`)}`}`];
  if (opened) {
    const title = opened.window_title && ` ${quote(opened.window_title)}`;
    lines.push(
      `It opened a ${opened.is_modal ? "modal " : ""}${opened.kind === "main" ? "window" : opened.kind}${title}.`,
    );
  }
  if (message) lines.push(`Note: ${inert(message)}`);
  if (snapshot_id) lines.push("", outlineText(result as Snapshot));
  // Last, where a long outline does not push them out of sight.
  if (changes) lines.push("", ...changeLines(changes));
  print(lines);
  if (observation_error) note(`No fresh snapshot: ${inert(observation_error.message)}`);
}

function headline(result: ActionResult, app: string, done: (it: string) => string): string {
  const { replayed, delivery, element, at, application } = result;
  if (replayed) return "Done before under this --once key. Nothing was sent.";
  const it = element ? nameOf(element) : at ? `the point ${at.x},${at.y}` : (application?.name ?? app);
  return delivery === "none" ? `Nothing to do: ${it} is already so.` : done(it);
}

function remarksOn({ chosen_by, delivery, verified, took_focus, replayed }: ActionResult): string[] {
  if (replayed || delivery === "none") return [];
  const remarks = [
    chosen_by === "focus" && "no target given, so the focused control",
    delivery && delivery !== "system" && `by ${delivery}`,
    verified && "verified",
    took_focus && "took the focus",
  ];
  return remarks.filter((remark) => typeof remark === "string");
}
