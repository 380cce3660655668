import { call } from "../../client/call.ts";
import type { ActionOp, Op, Request } from "../../protocol/requests.ts";
import type {
  ActionResult,
  AppRow,
  Failure,
  JournalEntry,
  Reply,
  Result,
  WindowRow,
} from "../../protocol/results.ts";
import { RpcError, translated } from "./errors.ts";
import type { Params } from "./params.ts";
import type { ElementIds, KnownElement, KnownRoot, ListFile } from "./state.ts";

/** What all connections share. */
export interface ServerState {
  policy: ListFile;
  ids: ElementIds;
  /** The host taking in new rules after SIGHUP, which later requests wait for. */
  reloading?: Promise<void>;
}

/** An app that the host has just found to be allowed. */
export interface AllowedApp {
  pid: number;
  /** How the host's requests name it. */
  app: string;
  name: string;
  /** Front to back. */
  windows: WindowRow[];
}

export type Method = (exchange: Exchange) => Promise<object>;
export type AppMethod = (exchange: Exchange, allowed: AllowedApp) => Promise<object>;

/** One RPC request, and the requests to the host that answer it. */
export class Exchange {
  /** Once this is true, every failure is reported as `outcome_unknown`. */
  mayHaveSent = false;
  private steps = 0;
  private recorded?: ActionResult;

  constructor(
    readonly params: Params,
    readonly state: ServerState,
    readonly signal: AbortSignal,
  ) {}

  get replayed(): boolean {
    return !!this.recorded;
  }

  async read<O extends Exclude<Op, ActionOp>>(request: Request & { op: O }): Promise<Result<O>> {
    const reply = (await this.send(request)) as Result<O> | Failure;
    if ("error" in reply) throw this.explained(reply);
    return reply;
  }

  /** Gives a completed action, or throws. Each step of a method has its own `once` key. */
  async act(request: Request<ActionOp>): Promise<ActionResult> {
    const key = this.params.once();
    const once = key !== undefined && ++this.steps > 1 ? `${key}#${this.steps}` : key;
    if (this.recorded) return this.confirmRecorded(this.recorded, once);
    const result = (await this.send({ ...request, once })) as ActionResult;
    if (result.replayed) this.recorded = result;
    if (result.outcome !== "refused" && result.delivery !== "none") this.mayHaveSent = true;
    if (result.outcome === "completed") return result;
    throw this.explained({ error: result.error ?? { code: "DESKTOP_ACTION_FAILED", message: "It failed." } });
  }

  /** The app that `pid` names. Throws unless it is allowed. */
  async allowedApp(): Promise<AllowedApp> {
    const pid = this.params.pid();
    try {
      const { application_name: name, windows } = await this.read({ op: "windows", pid });
      return { pid, app: String(pid), name, windows };
    } catch (error) {
      if (!(error instanceof RpcError) || error.code !== "target_excluded") throw error;
      throw new RpcError(error.code, (await this.appRow(pid))?.bundle_id ?? error.message, error.reason);
    }
  }

  async appRow(pid: number): Promise<AppRow | undefined> {
    return (await this.read({ op: "apps" })).apps.find((app) => app.pid === pid);
  }

  async completedEntry(once = this.params.once()): Promise<JournalEntry | undefined> {
    const { entries } = await this.read({ op: "log", once });
    return entries.findLast((entry) => entry.outcome === "completed");
  }

  lookUp({ pid }: AllowedApp, id: string): KnownElement | KnownRoot {
    const known = this.state.ids.get(pid, id);
    if (!known)
      throw new RpcError("element_stale", "That element id is not known for this pid. Call describe.");
    return known;
  }

  element(allowed: AllowedApp, id: string): KnownElement {
    const known = this.lookUp(allowed, id);
    if (!known.element)
      throw new RpcError("action_unsupported", "That id is the app itself. Name an element in it.");
    return known;
  }

  private async send(request: Request): Promise<Reply> {
    await this.state.reloading;
    return call({ ...request, only_apps: this.state.policy.entries }, { signal: this.signal });
  }

  /** The rest of a method that was begun earlier is never sent now: the app has moved on since. */
  private async confirmRecorded(first: ActionResult, once?: string): Promise<ActionResult> {
    if (await this.completedEntry(once)) return first;
    throw new RpcError("outcome_unknown", "The earlier request with this once key stopped part way.");
  }

  private explained({ error }: Failure): RpcError {
    const { entries, fault, path } = this.state.policy;
    if (error.code !== "APP_NOT_ALLOWED" || !entries) return translated(error);
    const hint = fault ?? `It must be allowed by "desktop allow" and listed in ${path}.`;
    return translated({ ...error, hint });
  }
}
