import { isExcluded } from "../../../cli/policy/floor.ts";
import { openSimulatedHost } from "../../simulator/host.ts";
import { application } from "../../simulator/index.ts";

/** Ids are the capture's own, and two captures may share them. */
function withPrefix(prefix, value) {
  if (Array.isArray(value)) return value.map((each) => withPrefix(prefix, each));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([name, each]) => [
    name,
    name === "id" || name === "ref" ? prefix + each : withPrefix(prefix, each),
  ]);
  return Object.fromEntries(entries);
}

/** One simulated Mac, on which each capture in turn is the only app. */
export function openReplay() {
  const host = openSimulatedHost({});
  let count = 0;

  async function ask(request) {
    const reply = await host.ask(request);
    if (reply.error) throw new Error(`${reply.error.code}: ${reply.error.message}`);
    return reply;
  }

  /** Gives the app's windows, the default one, and a snapshot of that and of each other that can be read. */
  async function replay({ name, bundleId = "capture", attributes, windows, isInFront = true }) {
    const pid = 5_100_000 + ++count;
    // What the hard floor keeps from a user is still worth replaying.
    const id = isExcluded({ bundleId }) ? `capture-${count}` : bundleId;
    const app = withPrefix(
      `${count}-`,
      application(name || "Capture", id, pid, windows, { ...attributes, agent: true }),
    );
    host.mac.change("desktop", { children: [app], front: isInFront ? app.id : "" });
    host.allow(id);
    const rows = (await ask({ op: "windows", app: String(pid) })).windows;
    const observe = (window) => ask({ op: "observe", app: String(pid), window, offscreen: true });
    if (rows.length === 0) return { windows: rows, snapshots: [] };
    const snapshots = [await observe()];
    const defaultId = snapshots[0].target_receipt.window_id;
    for (const { window_id, observation_reason } of rows)
      if (window_id !== defaultId && !observation_reason) snapshots.push(await observe(String(window_id)));
    return { windows: rows, defaultId, snapshots };
  }

  return { replay, [Symbol.asyncDispose]: host.close };
}
