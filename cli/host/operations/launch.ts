import { realpathSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { OpenItem } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { InstalledApp } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { fileFault } from "../../system/file-fault.ts";
import { quote } from "../../tree/spelling.ts";
import { type Access, type Allowed, targetOf } from "../access.ts";
import type { Action, Done } from "../actions/action.ts";
import { windowsIfRunning } from "../actions/effects.ts";
import { defaultWindow, Stage } from "../stage.ts";
import { assertScreenUnlocked, focusWindow, unlessWayland } from "./app-control.ts";

/** Leaves time before the deadline, so that the result can name its cause. */
const MARGIN_MS = 4_000;
/** How long a window manager takes to give a new window the focus, if it means to. */
const FOCUS_SETTLES_MS = 300;
/** Opening one of these runs it, or whatever it points to. */
const RUNNABLE =
  /\.(app|appimage|desktop|command|tool|terminal|workflow|action|scpt|scptd|pkg|mpkg|prefpane|saver|jar|jnlp|fileloc|inetloc|webloc|exe|msi|bat|run)$/i;

async function appNamed(
  access: Access,
  { app, application }: Request<"launch" | "open">,
): Promise<Allowed<InstalledApp> | undefined> {
  if (!application) return app === undefined ? undefined : access.installed(app);
  if ("bundle_id" in application) return access.installed(application.bundle_id);
  const found = await access.open.installedAppAt(application.path);
  if (!found)
    throw new DesktopError(
      "APP_NOT_FOUND",
      `There is no app at ${quote(application.path)}.`,
      "Give its name or id.",
    );
  return access.admit(found);
}

/** The running copy of an installed app, once it has a window that can be observed. */
async function stageOfRunning(
  { context: { access } }: Action,
  { bundleId }: InstalledApp,
): Promise<Stage | undefined> {
  const { items } = await access.open.apps();
  for (const app of items.filter((each) => each.bundleId.toLowerCase() === bundleId.toLowerCase())) {
    const allowed = access.admit(app);
    const windows = (await windowsIfRunning(allowed)) ?? [];
    const window = defaultWindow(windows.filter(({ kind, unreadable }) => kind !== "popup" && !unreadable));
    if (window) return new Stage(allowed, window, windows);
  }
  return undefined;
}

/** Starts the app or hands it `item`, and waits for its window. */
function start(
  action: Action,
  installed: Allowed<InstalledApp>,
  options: { item?: OpenItem; activate: boolean },
): Promise<Done> {
  const { app, driver } = installed;
  const { job } = action.context;
  action.concerns(app);
  return action.inLane(`launch ${app.bundleId}`, async () => {
    await assertScreenUnlocked(installed);
    const running = await stageOfRunning(action, app);
    const focusBefore = await focusedPid(installed);
    if (!running || options.item) await action.send(() => driver.launch({ app, ...options }));
    const stage =
      running ?? (await job.poll(job.endsAt - Date.now() - MARGIN_MS, () => stageOfRunning(action, app)));
    if (!stage)
      throw new DesktopError(
        "EFFECT_UNVERIFIED",
        `${quote(app.name)} was started, but shows no window that can be observed.`,
      );
    action.aimsAt({ app: stage.app, driver });
    action.entry.pid = stage.app.pid;
    action.report.application = {
      name: stage.app.name,
      bundle_id: stage.app.bundleId,
      target: targetOf(stage.app),
    };
    const hasFocus = async (): Promise<boolean> => (await focusedPid(installed)) === stage.app.pid;
    const isInFront = await job.poll(action.dispatched ? FOCUS_SETTLES_MS : 0, hasFocus);
    if (options.activate && !isInFront) await focusWindow(action, stage).catch(unlessWayland);
    action.report.took_focus = focusBefore !== stage.app.pid && (await hasFocus());
    // Nothing says that an app has opened what it was handed.
    return { delivery: action.dispatched ? "system" : "none", verified: !options.item };
  });
}

async function focusedPid({ driver }: Allowed<InstalledApp>): Promise<number | undefined> {
  return (await driver.inputState({}).catch(unlessWayland))?.focus?.pid;
}

export async function launch(action: Action, request: Request<"launch">): Promise<Done> {
  const installed = (await appNamed(action.context.access, request)) as Allowed<InstalledApp>;
  return start(action, installed, { activate: !request.background });
}

export async function open(action: Action, request: Request<"open">): Promise<Done> {
  const { access } = action.context;
  const item = documentOrLink(request.item);
  let installed = await appNamed(access, request);
  if (!installed) {
    const handler = await access.open.handlerFor(item);
    if (!handler)
      throw new DesktopError(
        "APP_NOT_FOUND",
        "No installed app opens that by default.",
        "Name one with --app.",
      );
    installed = access.admit(handler);
  }
  return start(action, installed, { item, activate: true });
}

/** A file's URL is judged as the file. Throws for anything that opening would run. */
function documentOrLink(item: OpenItem): OpenItem {
  if ("url" in item && !/^file:/i.test(item.url)) return item;
  let path: string;
  try {
    path = realpathSync("url" in item ? fileURLToPath(item.url) : item.path);
  } catch (error) {
    throw new DesktopError(
      "INVALID_REQUEST",
      `Cannot open ${quote("url" in item ? item.url : item.path)}: ${fileFault(error)}.`,
      "Give an existing file, or a URL with its scheme.",
    );
  }
  const status = statSync(path);
  if (RUNNABLE.test(path) || (!status.isDirectory() && (!status.isFile() || status.mode & 0o111))) {
    const hint = "Start an allowed app with launch. If it is a document, take away its execute permission.";
    throw new DesktopError(
      "TARGET_EXCLUDED",
      `${quote(path)} is a program or no plain file, and open runs none.`,
      hint,
    );
  }
  return item;
}
