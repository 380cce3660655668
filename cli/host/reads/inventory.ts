import type { Listing } from "../../drivers/driver.ts";
import type { Policy } from "../../policy/allow-list.ts";
import { isExcluded } from "../../policy/floor.ts";
import type { App, Window } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { AppRow, Inventory, KnownApp, Result, WindowRow } from "../../protocol/results.ts";
import { type Identity, named } from "../../tree/app-names.ts";
import type { Context } from "../context.ts";
import { targetOf } from "../core/access.ts";

const DEFAULT_LOG_ENTRIES = 10_000;

function inventoryOf({ warnings }: Listing<unknown>): Inventory {
  return {
    inventory_completeness: warnings.length > 0 ? "partial" : "complete",
    inventory_warnings: warnings,
  };
}

function nameAndPermissionOf(app: Identity, policy: Policy): Omit<KnownApp, "running"> {
  return {
    name: app.name,
    bundle_id: app.bundleId,
    allowed: !policy.refusal(app),
    excluded: isExcluded(app) || undefined,
  };
}

export async function apps({ access }: Context, { query = "" }: Request<"apps">): Promise<Result<"apps">> {
  const listing = await access.unrestricted.apps();
  const policy = access.policy();
  const part = query.trim().toLowerCase();
  const rows = listing.items
    .filter(({ name, bundleId }) => [name, bundleId].some((text) => text.toLowerCase().includes(part)))
    .map(
      (app): AppRow => ({
        ...nameAndPermissionOf(app, policy),
        ...targetOf(app),
        is_active: app.active,
        is_active_known: app.active !== undefined,
        is_hidden: app.hidden,
        is_hidden_known: app.hidden !== undefined,
        target: targetOf(app),
      }),
    );
  return {
    apps: rows,
    ...inventoryOf(listing),
    metadata_warnings: policy.fault ? [policy.fault.message] : [],
  };
}

export async function windows({ access }: Context, request: Request<"windows">): Promise<Result<"windows">> {
  const { app, driver } = await access.running(request);
  const listing = await driver.windows(app);
  const rows = listing.items.map((window) => windowRow(app, window));
  return { pid: app.pid, application_name: app.name, windows: rows, ...inventoryOf(listing) };
}

function windowRow(app: App, { id, title, kind, bounds, minimized, ...state }: Window): WindowRow {
  return {
    window_id: id,
    window_title: title,
    kind,
    bounds,
    is_on_screen: state.onScreen,
    is_minimized: minimized,
    is_key: state.focused,
    is_modal: state.modal,
    is_maximized: state.maximized,
    document: state.document,
    observation_reason: state.treeless && state.onScreen ? undefined : state.unreadable,
    process_start_identity_decimal: app.started,
    target: { ...targetOf(app), window_id: id, bounds, is_minimized: minimized },
  };
}

/** One row for each id. A name that fits a running app means that app, whatever else is installed. */
export async function identify(
  { access }: Context,
  { app: name }: Request<"identify">,
): Promise<Result<"identify">> {
  const [{ items }, all] = await Promise.all([
    access.unrestricted.apps(),
    access.unrestricted.installedApps(),
  ]);
  const running = name === undefined ? items : named(items, name);
  const installed = name === undefined ? all : running.length > 0 ? [] : named(all, name);
  const policy = access.policy();
  const known = new Map<string, KnownApp>();
  for (const app of [...running, ...installed]) {
    const id = app.bundleId.toLowerCase();
    if (!known.has(id)) known.set(id, { ...nameAndPermissionOf(app, policy), running: "pid" in app });
  }
  return { apps: [...known.values()] };
}

export async function log({ journal }: Context, request: Request<"log">): Promise<Result<"log">> {
  const limit = request.limit ?? DEFAULT_LOG_ENTRIES;
  const entries = journal.entries({
    app: request.app?.trim() ?? null,
    since: request.since_ms ?? 0,
    limit: limit + 1,
    once: request.once,
  });
  return { entries: entries.slice(-limit), truncated: entries.length > limit };
}
