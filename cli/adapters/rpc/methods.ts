import { invalid, RpcError } from "./errors.ts";
import type { AllowedApp, AppMethod, Exchange, Method } from "./exchange.ts";
import { click, drag, key, onElement, rightClick, scroll, type, typeText } from "./input.ts";
import { describe, getText, HOST_ACTIONS } from "./reading.ts";
import { wait } from "./wait.ts";
import { focusWindow, screenshot } from "./windows.ts";

const trustStatus: Method = async (exchange) => {
  const { checks } = await exchange.read({ op: "checks" });
  const needed = checks.filter(
    ({ optional, permission = "accessibility" }) => !optional && permission === "accessibility",
  );
  return { trusted: needed.every((check) => check.ok), pid: process.pid, path: process.execPath };
};

const listApps: Method = async (exchange) => {
  const { apps } = await exchange.read({ op: "apps" });
  return {
    apps: apps
      .filter((app) => app.allowed)
      .map(({ pid, name, bundle_id, is_active: active = false, is_hidden: hidden = false }) => {
        return { pid, name, bundle_id, active, hidden, excluded: false };
      }),
  };
};

const launchApp: Method = async (exchange) => {
  const [id, path, name] = ["bundle_id", "path", "name"].map(
    (field) => exchange.params.string(field) || undefined,
  );
  if (!id && !path && (!name || name.includes("/") || name.includes(".."))) {
    throw invalid('Give bundle_id, path, or a name without "/" or "..".');
  }
  const which = !id && path ? { application: { path } } : { app: id ?? name };
  const { application } = await exchange.act({ op: "launch", background: true, ...which }).catch((error) => {
    throw error instanceof RpcError && error.code === "app_not_found" ? invalid(error.message) : error;
  });
  if (application)
    return { pid: application.target.pid, name: application.name, bundle_id: application.bundle_id };
  // A replayed launch names no app, but its entry in the journal does.
  const entry = await exchange.completedEntry();
  return { pid: entry?.pid, name: entry?.app, bundle_id: entry?.bundle_id };
};

async function perform(exchange: Exchange, allowed: AllowedApp, action: string): Promise<object> {
  const known = exchange.element(allowed, exchange.params.requiredString("element_id"));
  await exchange.act({ op: "perform", action, ...onElement(known) });
  return { ok: true };
}

const axAction: AppMethod = async (exchange, allowed) => {
  const action = exchange.params.requiredString("action");
  return { ...(await perform(exchange, allowed, HOST_ACTIONS.get(action) ?? action)), action };
};

const notify: Method = async ({ params }) => ({
  notified: true,
  message: params.requiredString("message"),
  pid: params.integer("pid"),
});

/** It runs only once its app is found to be allowed, so it reveals nothing about any other. */
function onApp(method: AppMethod): Method {
  return async (exchange) => method(exchange, await exchange.allowedApp());
}

export const METHODS: Record<string, Method> = {
  ping: async () => ({ pong: true }),
  trust_status: trustStatus,
  list_apps: listApps,
  launch_app: launchApp,
  describe: onApp(describe),
  get_text: onApp(getText),
  screenshot: onApp(screenshot),
  click: onApp(click),
  right_click: onApp(rightClick),
  type: onApp(type),
  type_text: onApp(typeText),
  key: onApp(key),
  scroll: onApp(scroll),
  drag: onApp(drag),
  ax_action: onApp(axAction),
  set_focus: onApp((exchange, allowed) => perform(exchange, allowed, "focus")),
  focus_window: onApp(focusWindow),
  wait,
  notify,
};
