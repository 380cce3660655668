import type { ActionOp, Request } from "../../protocol/requests.ts";
import { Failed } from "../../terminal/exit.ts";
import { shellWord } from "../../terminal/text.ts";

/** What follows TARGET. Only its name is shown, since it may be a password. */
const AFTER_TARGET: Partial<Record<ActionOp, string>> = {
  type: "TEXT",
  select: "TEXT",
  set: "VALUE",
  perform: "ACTION",
};

/** For an action that was refused for naming no target: a hint that is a whole command, with the first candidate. */
export function withNextCommand(thrown: unknown, request: Request<ActionOp>, snap = "-"): unknown {
  const { op, selector, label, snapshot, app, window, direction, kind }: Record<string, unknown> = request;
  const [first] = (thrown instanceof Failed && thrown.report.error.candidates) || [];
  if (!(thrown instanceof Failed) || !first || thrown.report.error.code !== "AMBIGUOUS_TARGET") return thrown;
  if (selector || label || !["click", "hover", "scroll", ...Object.keys(AFTER_TARGET)].includes(request.op))
    return thrown;
  // A pipe cannot be read twice, but the host still has the snapshot under its id.
  const flags = { kind, snap: /^(-$|\/dev\/|\/proc\/)/.test(snap) ? snapshot : snap, app, window };
  const words = [
    op,
    direction,
    first,
    AFTER_TARGET[request.op],
    ...Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, value] : [])),
  ];
  const command = words.filter(Boolean).map(String).map(shellWord).join(" ");
  const { report } = thrown;
  return new Failed({
    ...report,
    error: { ...report.error, hint: `Name the one that you mean, such as: desktop ${command}` },
  });
}
