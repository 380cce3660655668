import { realpathSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Launch, OpenItem } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { InstalledApp } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import { appEnvironment } from "../../system/environment.ts";
import { fileFault } from "../../system/failures.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import { type Access, type Allowed, targetOf } from "../core/access.ts";
import { AppWindow, defaultWindow } from "../core/app-window.ts";
import { hasCode, type Job } from "../core/job.ts";
import { windowsIfRunning } from "../input/effects.ts";
import { assertScreenUnlocked, unlessInputUnavailable } from "../input/preparer.ts";
import type { Plan } from "./plan.ts";
import { focusWindow } from "./windows.ts";

/** Leaves time before the deadline to bring the window forward. */
const FOCUS_MARGIN_MS = 2_000;
/** How long a second copy gets to show a window, before the running one is taken to have got its arguments. */
const SECOND_COPY_MS = 3_000;
/** How long to wait for a window to get its tree, or for a splash screen to make way for a real one. */
const TREE_MS = 10_000;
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
  const found = await access.unrestricted.installedAppAt(application.path);
  if (!found)
    throw new DesktopError(
      "APP_NOT_FOUND",
      `There is no app at ${quote(application.path)}.`,
      "Give its name or id.",
    );
  return access.admit(found);
}

/** A window of each running copy of an installed app, those that can be observed first. */
async function runningCopies(access: Access, { bundleId }: InstalledApp): Promise<AppWindow[]> {
  const { items } = await access.unrestricted.apps();
  const copies = items.filter((each) => each.bundleId.toLowerCase() === bundleId.toLowerCase());
  const found = await Promise.all(
    copies.map(async (app) => {
      const allowed = access.admit(app);
      const all = ((await windowsIfRunning(allowed)) ?? []).filter(({ kind }) => kind !== "popup");
      const info = defaultWindow(all.filter(({ unreadable }) => !unreadable)) ?? defaultWindow(all);
      return info ? [new AppWindow(allowed, info, all)] : [];
    }),
  );
  return found.flat().sort((a, b) => Number(Boolean(a.info.unreadable)) - Number(Boolean(b.info.unreadable)));
}

/** Starts the app or hands it `item`, and waits for its window. */
function start(
  { access, job }: Context,
  installed: Allowed<InstalledApp>,
  request: Request<"launch" | "open">,
  options: Pick<Launch, "item" | "args" | "activate">,
): Plan {
  const { app } = installed;
  const isHanded = Boolean(options.item ?? options.args?.length);
  const focusedPid = async (): Promise<number | undefined> =>
    (await installed.driver.inputState({}).catch(unlessInputUnavailable))?.focus?.pid;
  return {
    apps: [app],
    lane: `launch ${app.bundleId}`,
    async *steps(preparer) {
      await assertScreenUnlocked(installed);
      const [earlier, focusBefore] = await Promise.all([runningCopies(access, app), focusedPid()]);
      let window = earlier.find(({ info }) => info.kind !== "bar");
      const seen = earlier.flatMap(({ all }) => all.map(({ id }) => id));
      const nextWindow = (waitMs: number): Promise<AppWindow | undefined> => {
        const isNew = ({ info }: AppWindow): boolean =>
          info.kind === "bar" || ((info.onScreen || info.minimized) && !seen.includes(info.id));
        return newWindow(job, waitMs, async () => (await runningCopies(access, app)).find(isNew));
      };
      if (!window || isHanded) {
        const env = appEnvironment(request.env) as Record<string, string>;
        yield { delivery: "system", send: (driver) => driver.launch({ app, env, ...options }) };
        const besideRunningMs = options.item ? 0 : SECOND_COPY_MS;
        const waitMs = window ? besideRunningMs : (request.timeout_ms ?? job.timeLeftMs - FOCUS_MARGIN_MS);
        window = (await nextWindow(waitMs)) ?? window;
      }
      if (!window)
        throw new DesktopError("EFFECT_UNVERIFIED", `${quote(app.name)} was started, but shows no window.`);
      const { name, bundleId, pid } = window.app;
      const target = targetOf(window.app);
      yield { facts: { target_receipt: target, application: { name, bundle_id: bundleId, target } } };
      const hasFocus = async (): Promise<boolean> => (await focusedPid()) === pid;
      try {
        const wantsFocus = options.activate && window.info.kind !== "bar";
        if (!(await job.poll(job.hasSent ? FOCUS_SETTLES_MS : 0, hasFocus)) && wantsFocus)
          yield* focusWindow(preparer, window);
      } catch (error) {
        // A splash screen may pass for a plain window, but takes no focus or is gone by now.
        seen.push(window.info.id);
        const maySplash = earlier.length === 0 && hasCode(error, "FOCUS_FAILED", "WINDOW_NOT_FOUND");
        const next = maySplash && (await nextWindow(job.timeLeftMs - FOCUS_MARGIN_MS));
        if (next) yield* focusWindow(preparer, next);
        else unlessInputUnavailable(error);
      }
      // Nothing says that an app has opened what it was handed.
      return { verified: !isHanded, took_focus: focusBefore !== pid && (await hasFocus()) };
    },
  };
}

/** A window often shows a moment before its tree does, and some never get one. */
async function newWindow(
  job: Job,
  withinMs: number,
  look: () => Promise<AppWindow | undefined>,
): Promise<AppWindow | undefined> {
  const deadline = performance.now() + withinMs;
  const first = await job.poll(withinMs, look);
  const isReady = (window?: AppWindow): boolean => !window || (window.isReadable && !window.info.floating);
  if (isReady(first)) return first;
  const readable = async (): Promise<AppWindow | undefined | false> =>
    look().then((now) => isReady(now) && now);
  const ready = await job.poll(Math.min(TREE_MS, job.timeLeftMs - FOCUS_MARGIN_MS), readable);
  // A splash screen may close before the next window shows.
  return ready ?? job.poll(Math.max(deadline - performance.now(), 0), look);
}

export async function launch(context: Context, request: Request<"launch">): Promise<Plan> {
  const installed = (await appNamed(context.access, request)) as Allowed<InstalledApp>;
  return start(context, installed, request, { args: request.args, activate: !request.background });
}

export async function open(context: Context, request: Request<"open">): Promise<Plan> {
  const { access } = context;
  const item = documentOrLink(request.item);
  let installed = await appNamed(access, request);
  if (!installed) {
    const handler = await access.unrestricted.handlerFor(item);
    if (!handler)
      throw new DesktopError(
        "APP_NOT_FOUND",
        "No installed app opens that by default.",
        "Name one with --app.",
      );
    installed = access.admit(handler);
  }
  return start(context, installed, request, { item, activate: true });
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
