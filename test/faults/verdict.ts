import { ACTIONS } from "./actions.ts";

const EXIT_CODES = { completed: 0, refused: 3, unknown: 4 };
/** These take the target away, so input that has already left can be lost or land elsewhere. */
const TAKES_TARGET_AWAY = /quit app|window|control|focus/;

const allOf = (arrivals) => arrivals.map(({ got }) => got).join("");

/** Says when the fault fell, whether the input went astray, and which promises were broken. */
export function judge(
  trial,
  { report, wasIntended, arrivedBeforeFault, arrivals, stuck, logged, again, mayBeReserved },
) {
  const { control, sends } = ACTIONS[trial.action];
  const isExact = (some) => allOf(some) === sends && some.every((each) => each.control === control);
  const arrived = arrivals.length > 0;
  const hitAnother = arrivals.some((each) => each.control !== control);
  // The intent is written before the last check, so a fault that precedes it precedes that check too.
  const fell = !wasIntended ? "before" : isExact(arrivedBeforeFault) ? "after" : "between";
  const cannotBePrevented = fell === "between" && TAKES_TARGET_AWAY.test(trial.fault);
  const falseSuccess = report.outcome === "completed" && !isExact(arrivals);
  const { outcome } = report;
  const waitsForClipboard =
    mayBeReserved && again.report.error?.startsWith("CLIPBOARD_RESERVED") && again.arrivals.length === 0;

  const promises = {
    "the caller gives an outcome and its exit code":
      outcome === "killed" ||
      (outcome in EXIT_CODES && (report.code ?? EXIT_CODES[outcome]) === EXIT_CODES[outcome]),
    "no action arrives twice":
      allOf(arrivals).length <= sends.length && !(arrived && again.arrivals.length > 0),
    "none reported refused arrives": !(outcome === "refused" && arrived),
    "every one that arrived is in the journal":
      !arrived || logged.some((entry) => entry.outcome !== "refused"),
    "none whose fault came before the last check hits another control": !hitAnother || cannotBePrevented,
    "one reported completed arrived whole": !falseSuccess || cannotBePrevented,
    "no key, button or keycode stays changed": stuck.length === 0,
    "the same command again is replayed, or works": again.report.replayed
      ? outcome !== "refused" && again.arrivals.length === 0
      : waitsForClipboard || (again.report.outcome === "completed" && isExact(again.arrivals)),
  };
  return {
    fell,
    hitAnother,
    unnoticed: falseSuccess,
    broken: Object.keys(promises).filter((promise) => !promises[promise]),
  };
}

/** The figures of a run, by action and by fault, as Markdown tables. */
export function tabulate(results) {
  const columns = {
    actions: () => true,
    completed: ({ seen }) => seen.report.outcome === "completed",
    refused: ({ seen }) => seen.report.outcome === "refused",
    unknown: ({ seen }) => seen.report.outcome === "unknown",
    "caller killed": ({ seen }) => seen.report.outcome === "killed",
    "fault in the gap": ({ fell }) => fell === "between",
    "hit another control": ({ hitAnother }) => hitAnother,
    "of those, unnoticed": ({ hitAnother, unnoticed }) => hitAnother && unnoticed,
    "lost, unnoticed": ({ hitAnother, unnoticed }) => !hitAnother && unnoticed,
  };
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const row = (name, some) => line([name, ...Object.values(columns).map((fits) => some.filter(fits).length)]);
  const tableBy = (key) => [
    line([key, ...Object.keys(columns)]),
    line([key, ...Object.keys(columns)].map(() => "---")),
    ...[...Map.groupBy(results, ({ trial }) => trial[key])].map(([name, some]) => row(name, some)).sort(),
    row("all", results),
  ];
  return [...tableBy("action"), "", ...tableBy("fault")].join("\n");
}
