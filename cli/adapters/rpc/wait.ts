import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.ts";
import { invalid, RpcError } from "./errors.ts";
import type { AllowedApp, Exchange, Method } from "./exchange.ts";
import { clamp, type Params } from "./params.ts";
import { appTrees, type Branch, currentElement, flatten } from "./reading.ts";

const POLL_MS = 100;

/** Gives what joins the result, or undefined while the condition does not hold. */
type Probe = () => Promise<{ element_id?: string } | undefined>;

export const wait: Method = async (exchange) => {
  const { params, signal } = exchange;
  const started = performance.now();
  const waited = (): number => Math.round(performance.now() - started);
  const duration = params.integer("duration_ms");
  if (duration !== undefined) {
    if (duration < 50 || duration > 30_000) throw invalid("duration_ms must be from 50 to 30000.");
    await sleep(duration, undefined, { signal });
    return { ok: true, waited_ms: duration, satisfied: true };
  }
  const probe = probeFor(exchange, await exchange.allowedApp());
  const timeout = clamp(params.integer("timeout_ms") ?? LIMITS.defaultWaitMs, 0, LIMITS.waitMs);
  for (;;) {
    const found = await probe();
    if (found || waited() >= timeout) return { ok: true, waited_ms: waited(), satisfied: !!found, ...found };
    await sleep(POLL_MS, undefined, { signal });
  }
};

function probeFor(exchange: Exchange, allowed: AllowedApp): Probe {
  const until = exchange.params.string("until") ?? "exists";
  if (!["exists", "enabled", "disappears"].includes(until)) {
    throw invalid("until must be exists, enabled or disappears.");
  }
  const locator = exchange.params.record("locator");
  const id = exchange.params.string("element_id");
  if (locator && until === "disappears")
    throw invalid("until: disappears takes an element_id, not a locator.");
  if (locator) return () => locate(exchange, locator, until === "enabled");
  if (id === undefined) throw invalid("wait needs duration_ms, locator or element_id.");
  return async () => {
    const state = await stateOf(exchange, allowed, id);
    if (until === "disappears") return state === "gone" ? {} : undefined;
    return state === "enabled" || (state === "disabled" && until === "exists")
      ? { element_id: id }
      : undefined;
  };
}

async function stateOf(
  exchange: Exchange,
  allowed: AllowedApp,
  id: string,
): Promise<"gone" | "enabled" | "disabled"> {
  try {
    const known = exchange.lookUp(allowed, id);
    if (!known.element) return (await exchange.appRow(allowed.pid)) ? "enabled" : "gone";
    return (await currentElement(exchange, known)).is_enabled ? "enabled" : "disabled";
  } catch (error) {
    const gone = ["element_stale", "element_not_found", "app_not_found"];
    if (error instanceof RpcError && gone.includes(error.code)) return "gone";
    throw error;
  }
}

async function locate(exchange: Exchange, locator: Params, mustBeEnabled: boolean): ReturnType<Probe> {
  const [role, label, identifier] = ["role", "label", "identifier"].map((name) => locator.string(name));
  if ((role ?? label ?? identifier) === undefined) return undefined;
  const fits = ({ axRole, element }: Branch): boolean =>
    (role === undefined || role === axRole) &&
    (label === undefined ||
      [element.label, element.attributes?.description, element.value].includes(label)) &&
    (identifier === undefined || identifier === element.identifier) &&
    (element.is_enabled || !mustBeEnabled);
  const allowed = await exchange.allowedApp();
  const search = async (keep: boolean): Promise<Branch | undefined> =>
    flatten((await appTrees(exchange, allowed, { keep })).flatMap((tree) => tree.branches)).find(fits);
  // Polling keeps no snapshots, which would push out those that other ids depend on.
  const match = (await search(false)) && (await search(true));
  if (!match) return undefined;
  const { pid, window, snapshot, element } = match;
  return { element_id: exchange.state.ids.add({ pid, window, snapshot, element }) };
}
