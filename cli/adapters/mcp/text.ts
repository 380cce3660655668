import type { ErrorBody } from "../../protocol/errors.ts";
import type { Op } from "../../protocol/requests.ts";
import type { ActionResult, KnownApp, Result, Snapshot, WindowRow } from "../../protocol/results.ts";
import { changeLine, menuLines, outline, outlineHeader } from "../../tree/outline.ts";
import { nameOf, quote } from "../../tree/spelling.ts";

const READ_LENGTH = 32_000;
const ACTION_LENGTH = 8_000;

/** A read's result in few words. What an app wrote is quoted, except where it is the whole answer. */
export function readText(op: Op, result: Result<Op>): string {
  const write = (READS as Partial<Record<Op, (result: Result<Op>) => string[]>>)[op];
  const text = write ? write(result).join("\n") : JSON.stringify(result);
  return cut(text, READ_LENGTH, "Ask for less: one element, a selector or a menu path.");
}

/** The running apps, then the allowed ones that are installed and could be launched. */
export function appsText(
  { apps, inventory_warnings }: Result<"apps">,
  known: KnownApp[],
  query = "",
): string {
  const named = ({ name, bundle_id }: Pick<KnownApp, "name" | "bundle_id">): string =>
    `${quote(name)} ${quote(bundle_id)}`;
  const launchable = known.filter(
    (app) => app.allowed && !app.running && named(app).toLowerCase().includes(query.trim().toLowerCase()),
  );
  const lines = [
    ...apps.map(
      (app) => `${app.pid} ${named(app)}${marks({ active: app.is_active, "not allowed": !app.allowed })}`,
    ),
    ...launchable.map((app) => `${named(app)} [not running: launch it with manage]`),
  ];
  const none = `No app ${query ? "of that name " : ""}is running or may be launched. The user allows one with: desktop allow APP`;
  return [...(lines.length > 0 ? lines : [none]), ...inventory_warnings].join("\n");
}

export function actionText(result: ActionResult): string {
  const { outcome, action, element, error, opened, observation_error } = result;
  const lines = [
    `${outcome}: ${action}${element ? ` ${element.id} ${nameOf(element)}` : ""}`,
    error && errorText(error),
    outcome === "refused" && "Nothing was sent.",
    outcome === "unknown" && "Do not repeat it: call observe first to see whether it happened.",
    result.replayed &&
      `This is the recorded outcome of that once key, from ${result.sent_at}. Nothing was sent now.`,
    result.app_restarted && "The app has restarted since, so what it had not saved is gone.",
    result.message,
    result.delivery === "none" && "It already was so.",
    result.chosen_by === "focus" && "No target was named, so it went to the focused control.",
    result.application && `app ${quote(result.application.name)} pid ${result.application.target.pid}`,
    opened && `It opened ${opened.kind} ${opened.window_id} ${quote(opened.window_title)}.`,
    observation_error && `No new snapshot: ${observation_error.message}`,
    ...(result.ui_elements ? changesOrOutline(result as Snapshot) : []),
  ];
  return cut(lines.filter(Boolean).join("\n"), ACTION_LENGTH, "Call observe for the rest.");
}

export function errorText({ code, message, hint, candidates = [] }: ErrorBody): string {
  return [`${code}: ${message}`, ...candidates.map((line) => `  ${line}`), hint && inFieldNames(hint)]
    .filter(Boolean)
    .join("\n");
}

/** The host's advice names flags, and a model has fields. */
function inFieldNames(advice: string): string {
  return advice.replace(/--(secure|prefix|suffix|max|depth|within|app|screenshot|timeout)\b/g, (_, name) =>
    name === "timeout" ? "timeout_ms" : name,
  );
}

function changesOrOutline(snapshot: Snapshot): string[] {
  const { changes, truncation_hint = "" } = snapshot;
  if (!changes) return [outline({ ...snapshot, truncation_hint: inFieldNames(truncation_hint) })];
  const lines = changes.length > 0 ? changes.map((change) => changeLine(change)) : ["No change seen yet."];
  return [outlineHeader(snapshot), ...lines];
}

function snapshotLines(snapshot: Snapshot): string[] {
  const { image, capture_warning } = snapshot;
  return [
    ...changesOrOutline(snapshot),
    ...(image ? [`image ${image.width}x${image.height}`] : []),
    ...(capture_warning ? [capture_warning] : []),
  ];
}

const marks = (states: Record<string, unknown>): string =>
  Object.entries(states)
    .map(([name, holds]) => (holds ? ` [${name}]` : ""))
    .join("");

function windowLine({ window_id, kind, window_title, bounds, ...row }: WindowRow): string {
  const place = `${bounds.width}x${bounds.height} at ${bounds.x},${bounds.y}`;
  const states = marks({ focused: row.is_key, modal: row.is_modal, minimized: row.is_minimized });
  return `${window_id} ${kind} ${quote(window_title)} ${place}${states}`;
}

const orNone = (lines: string[]): string[] => (lines.length > 0 ? lines : ["None."]);

const READS: { [O in Op]?: (result: Result<O>) => string[] } = {
  windows: ({ windows, inventory_warnings }) => [...orNone(windows.map(windowLine)), ...inventory_warnings],
  menus: ({ menus, warnings }) => [...orNone(menuLines(menus)), ...warnings],
  observe: snapshotLines,
  find: snapshotLines,
  wait: (result) => (result.ui_elements ? [outline(result as Snapshot)] : ["It is gone."]),
  watch: ({ watch_id, element_count, changes }) =>
    element_count === undefined
      ? orNone(changes.map((change) => changeLine(change)))
      : [`Watching ${element_count} elements. For what changes from now on, give the watch_id ${watch_id}.`],
  read: ({ text, truncated, truncation_hint = "" }) => [
    text || "(empty)",
    ...(truncated ? [`… cut. ${truncation_hint}`] : []),
  ],
  "clipboard-read": ({ present, text, files, image }) => {
    if (!present) return ["The clipboard holds nothing of that format."];
    if (image) return [`image ${image.width}x${image.height}`];
    return files?.map(({ path }) => quote(path)) ?? [text || "(empty)"];
  },
};

function cut(text: string, length: number, advice: string): string {
  if (text.length <= length) return text;
  const lineEnd = text.lastIndexOf("\n", length);
  const kept = text.slice(0, lineEnd > length / 2 ? lineEnd : length).toWellFormed();
  return `${kept}\n… ${text.length - kept.length} more characters. ${advice}`;
}
