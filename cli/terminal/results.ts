import type { ActionResult, Change, Snapshot, WatchedChange } from "../protocol/results.ts";
import { changeLine, outline, type Paint } from "../tree/outline.ts";
import { nameOf, quote } from "../tree/spelling.ts";
import { notify } from "./notice.ts";
import { coloursFor, print, STDOUT } from "./streams.ts";
import { escapeControls, sentBefore } from "./text.ts";

export function paint(): Paint {
  const { dim, cyan, bold, yellow, green } = coloursFor(STDOUT);
  return { id: dim, role: cyan, label: bold, states: yellow, value: green };
}

/** The outline, or for a comparison only what changed. */
export function printSnapshot(snapshot: Snapshot): void {
  const { changes } = snapshot;
  print(
    changes
      ? [outline({ ...snapshot, ui_elements: [] }, paint()), ...changeLines(changes)]
      : outline(snapshot, paint()),
  );
}

export function printWatched(changes: WatchedChange[]): void {
  const colours = paint();
  const clock = (time: string): string => new Date(time).toTimeString().slice(0, 8) + time.slice(19, 23);
  print(changes.map((change) => `${colours.id(clock(change.time))} ${changeLine(change, colours)}`));
}

function changeLines(changes: Change[]): string[] {
  const colours = paint();
  return changes.length > 0 ? changes.map((change) => changeLine(change, colours)) : ["Nothing changed."];
}

export async function printAction(
  result: ActionResult,
  app: string,
  done: (it: string) => string,
): Promise<void> {
  const { snapshot_id, changes, opened, message, observation_error } = result;
  const { dim } = coloursFor(STDOUT);
  const remarks = remarksOn(result).join(", ");
  const lines = [`${escapeControls(headline(result, app, done))}${remarks && ` ${dim(`(${remarks})`)}`}`];
  if (opened) {
    const title = opened.window_title && ` ${quote(opened.window_title)}`;
    lines.push(
      `It opened a ${opened.is_modal ? "modal " : ""}${opened.kind === "main" ? "window" : opened.kind}${title}.`,
    );
  }
  if (message) lines.push(`Note: ${escapeControls(message)}`);
  if (snapshot_id) lines.push("", outline(result as Snapshot, paint()));
  // Last, where a long outline does not push them out of sight.
  if (changes) lines.push("", ...changeLines(changes));
  print(lines);
  if (result.app_restarted)
    await notify("warn", "The app has restarted since, so what it had not saved is gone.");
  if (observation_error) await notify("warn", `No fresh snapshot: ${observation_error.message}`);
}

function headline(result: ActionResult, app: string, done: (it: string) => string): string {
  const { replayed, delivery, element, at, application } = result;
  if (replayed) return sentBefore(result.sent_at);
  const it = element ? nameOf(element) : at ? `the point ${at.x},${at.y}` : (application?.name ?? app);
  return delivery === "none" ? `Nothing to do: ${it} is already as asked.` : done(it);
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
