import type { ErrorBody } from "../../protocol/errors.ts";
import type { Change, Element, Point, Rect } from "../../protocol/results.ts";
import { shellWord } from "../../terminal/text.ts";
import { differences, pairUp } from "../../tree/diff.ts";
import { changeLine, outlineLine } from "../../tree/outline.ts";
import { nameOf, quote } from "../../tree/spelling.ts";
import { foldHidden, HIDDEN, hiding, safeFields } from "./passwords.ts";
import type { Report, View } from "./report.ts";

/** Turns a report into what the page shows of it. */

export interface Figure {
  caption: string;
  view: View;
  outlined: Rect[];
  point?: Point;
}

export interface Step {
  line: string;
  startedAt: number;
  ms?: number;
  /** `no` is a plain answer, such as a search that found nothing. */
  status: "completed" | "done" | "no" | "failed" | "refused" | "unknown" | "unfinished";
  facts: string[];
  error?: ErrorBody;
  figures: Figure[];
  lists: { title: string; lines: string[] }[];
  /** Whether the window's whole outline helps: after a failure, and in a new window. */
  showsOutline: boolean;
}

const LIST_LINES = 100;

export const hasFailed = ({ status }: Pick<Step, "status">): boolean =>
  status !== "completed" && status !== "done";

export function stepOf(report: Report): Step {
  const { startedAt, ending, before, after } = report;
  const { line, hidden } = lineOf(report);
  const status = statusOf(report);
  return {
    line,
    startedAt,
    ms: ending?.ms,
    status,
    facts: factsOf(report),
    error: ending?.error && withoutQuoted(ending.error, hidden),
    figures: figuresOf(report),
    lists: listsOf(report),
    showsOutline: hasFailed({ status }) || !isSameWindow(before, after),
  };
}

function statusOf({ ending }: Report): Step["status"] {
  if (!ending) return "unfinished";
  const { outcome, error, exitCode } = ending;
  if (outcome) return outcome;
  if (exitCode === 1 || error?.code === "ELEMENT_NOT_FOUND" || error?.code === "WAIT_TIMEOUT") return "no";
  return exitCode || error ? "failed" : "done";
}

const asTyped = (word: string): string => (word === HIDDEN ? word : shellWord(word));

/** A word that may have been typed is shown only if the request shows it too. */
function lineOf(report: Report): { line: string; hidden: string[] } {
  const { words, request } = report;
  const fields = safeFields(report);
  if (!words) {
    const spell = (part: unknown): string =>
      typeof part === "string" ? asTyped(part) : JSON.stringify(part);
    const spelled = Object.entries(fields).map(
      ([name, value]) => `${name}=${[value].flat().map(spell).join(" ")}`,
    );
    const hidden = request?.op === "key" ? (request.chords ?? []) : [];
    return { line: [request?.op, ...spelled].join(" "), hidden };
  }
  const safe = new Set(Object.values(fields).flat());
  const hidden = new Set(words.filter(({ text, mayBeTyped }) => mayBeTyped && !safe.has(text)));
  const shown = words.map((word) => (hidden.has(word) ? HIDDEN : asTyped(word.text)));
  return { line: foldHidden(shown).join(" "), hidden: [...hidden].map(({ text }) => text) };
}

/** An error about the line itself can quote the start of any word. */
function withoutQuoted(error: ErrorBody, hidden: string[]): ErrorBody {
  if (error.code !== "USAGE" && error.code !== "INVALID_REQUEST") return error;
  const hide = hiding(hidden.flatMap((word) => [word, word.slice(0, 60)]));
  return { ...error, message: hide(error.message), hint: error.hint && hide(error.hint) };
}

function factsOf({ ending, reply = {} }: Report): string[] {
  if (!ending)
    return ["It was killed, or still running when the script ended. An action may have been sent."];
  const { element, delivery, verified, took_focus, replayed, opened, message } = reply;
  const facts = [
    Boolean(ending.exitCode) && `exit ${ending.exitCode}`,
    element && nameOf(element),
    replayed && "done before under this --once key",
    delivery && (delivery === "none" ? "already so" : `by ${delivery}`),
    verified && "verified",
    took_focus && "took the focus",
    opened && `opened ${quote(opened.window_title)}`,
    message,
  ];
  return facts.filter((fact) => typeof fact === "string");
}

const isSameWindow = (a?: View, b?: View): boolean => a?.pid === b?.pid && a?.windowId === b?.windowId;

function figuresOf({ reply = {}, before, after }: Report): Figure[] {
  const figure = (caption: string, view?: View): Figure[] => (view ? [{ caption, view, outlined: [] }] : []);
  const figures =
    before && !Bun.deepEquals(before, after)
      ? [...figure("Before", before), ...figure("After", after)]
      : figure("Window", before ?? after);

  const { element, ui_elements: matches = [], at, target_receipt: receipt } = reply;
  const inWindow = figures.filter(
    ({ view }) => !receipt?.window_id || (view.pid === receipt.pid && view.windowId === receipt.window_id),
  );
  const boundsIn = ({ view }: Figure, id: string) => view.elements.find((other) => other.id === id)?.bounds;
  // A target that was awaited, or scrolled into view, is only in the later picture.
  const marked = inWindow.find((figure) => element && boundsIn(figure, element.id)) ?? inWindow[0];
  if (marked) {
    const targets = element ? [element] : matches.slice(0, LIST_LINES);
    marked.outlined = targets.flatMap(
      ({ id, bounds, is_offscreen }) => boundsIn(marked, id) ?? (is_offscreen ? [] : bounds),
    );
    marked.point = at;
  }
  return figures;
}

export const firstLines = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : lines;

function listsOf({ reply = {}, before, after }: Report): Step["lists"] {
  const lists: Step["lists"] = [];
  const add = (title: string, lines: string[]) => lists.push({ title, lines: firstLines(lines, LIST_LINES) });
  if (reply.text !== undefined) add("Text", [reply.text]);
  const matches = reply.ui_elements?.map((element) => outlineLine(element));
  if (matches) add("Matches", matches);
  if (!before || !after) return lists;
  const lines = isSameWindow(before, after)
    ? changesBetween(before.elements, after.elements).map((change) => changeLine(change))
    : [`Now in the window ${quote(after.title)}.`];
  if (isSameWindow(before, after) && before.title !== after.title)
    lines.unshift(`~ window ${quote(after.title)} (was ${quote(before.title)})`);
  if (before.truncated || after.truncated) lines.push("… only the first part of the window was compared");
  add("Changes", lines.length > 0 ? lines : ["Nothing changed."]);
  return lists;
}

/** Ways of telling that two are the same, surest first. A control that is rebuilt or relabelled gets a new id. */
const IDENTITIES: ((element: Element) => string)[] = [
  ({ id }) => id,
  ({ role, label, bounds }) => JSON.stringify([role, label, bounds]),
  ({ role, parent, bounds }) => `${role} ${parent} ${bounds.y}`,
];

/** What differs between two views of one window. The host compares only snapshots that it keeps. */
function changesBetween(before: Element[], after: Element[]): Change[] {
  const twins = pairUp(before, after, IDENTITIES);
  const changes = after.flatMap((element): Change[] => {
    const twin = twins.get(element);
    if (!twin) return [{ change: "appeared", element }];
    const was = differences({ element: twin }, { element });
    return was ? [{ change: "changed", element, was }] : [];
  });
  const stayed = new Set(twins.values());
  const went = before.filter((element) => !stayed.has(element));
  return [...changes, ...went.map((element): Change => ({ change: "went", element }))];
}
