import { type Args, type Command, defineCommand, type Input } from "../../framework/command.ts";
import { errorBody } from "../../protocol/errors.ts";
import type { ActionOp, Request } from "../../protocol/requests.ts";
import { Failed } from "../../terminal/exit.ts";
import { notify } from "../../terminal/notice.ts";
import { printJson } from "../../terminal/streams.ts";
import { shellWord } from "../../terminal/text.ts";
import { ask } from "./ask.ts";
import { ACTION_FLAGS } from "./flags.ts";

interface Action<A> extends Pick<Command<A>, "meta" | "details" | "args" | "examples"> {
  request(args: Input<A>): Request<ActionOp> | Promise<Request<ActionOp>>;
  /** Says what was done to `it`: the element, point or app. */
  done(it: string, args: Input<A>): string;
}

/** A command that sends one action. It also takes `ACTION_FLAGS`. */
export function defineAction<const A extends Args>({ request, done, ...command }: Action<A>): Command {
  return defineCommand({
    ...command,
    args: { ...command.args, ...ACTION_FLAGS },
    acts: true,
    pipes: "observe",
    async run({ args }) {
      const own = args as unknown as Input<A>;
      await act(await request(own), args, (it) => done(it, own));
    },
  });
}

/** Sends an action and prints its result. */
export async function act(
  request: Request<ActionOp>,
  { json, observe, once, snap }: { json: boolean; observe?: true; once?: string; snap?: string },
  done: (it: string) => string,
): Promise<void> {
  const app = ("app" in request && request.app) || "the app";
  const whole = { ...request, observe, once } as Request<ActionOp>;
  const result = await ask<ActionOp>(whole, { activity: `Waiting for ${app}` }).catch((error) => {
    throw error instanceof Failed ? withNextCommand(error, request, snap) : error;
  });
  try {
    if (json) printJson(result);
    else await (await import("../../terminal/results.ts")).printAction(result, app, done);
  } catch (error) {
    // If this were thrown, the action would be reported as refused.
    await notify("warn", `The action completed. ${errorBody(error).message}`);
  }
}

/** What follows TARGET. Only its name is shown, since it may be a password. */
// biome-ignore format: a table
const AFTER_TARGET: Partial<Record<ActionOp, string[]>> = {
  click: [], hover: [], scroll: [], type: ["TEXT"], select: ["TEXT"], set: ["VALUE"], perform: ["ACTION"],
};

/** For an action that was refused for naming no target: makes its hint a whole command, with the first candidate. */
function withNextCommand({ report }: Failed, request: Request<ActionOp>, snap = "-"): Failed {
  const { selector, label, snapshot, app, window, direction, kind }: Record<string, unknown> = request;
  const { code, candidates: [first] = [] } = report.error;
  const rest = AFTER_TARGET[request.op];
  if (code !== "AMBIGUOUS_TARGET" || !first || selector || label || !rest) return new Failed(report);
  // A pipe cannot be read twice, but the host still has the snapshot under its id.
  const flags = { kind, snap: /^(-$|\/dev\/|\/proc\/)/.test(snap) ? snapshot : snap, app, window };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, value] : []));
  const words = [request.op, direction, first, ...rest, ...given].filter(Boolean).map(String);
  const hint = `Name the one that you mean, such as: desktop ${words.map(shellWord).join(" ")}`;
  return new Failed({ ...report, error: { ...report.error, hint } });
}
