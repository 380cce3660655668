import type { Listener, UserInput } from "../../drivers/driver.ts";
import { DesktopError, type ErrorBody, errorBody } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Node } from "../../protocol/model.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { itemAt } from "../../tree/pointed.ts";
import { frontWindow } from "../actions/windows.ts";
import type { Context } from "../context.ts";
import type { Access, Allowed } from "../core/access.ts";
import { defaultWindow } from "../core/app-window.ts";
import { within } from "../core/job.ts";
import type { LeaseTerms } from "../core/leases.ts";
import { spellItem } from "../targets/recheck.ts";
import { Clicks, type Press } from "./clicks.ts";
import { AppHistory } from "./history.ts";
import { Keys } from "./keys.ts";
import { type Heard, Scene } from "./scene.ts";
import { whereOf } from "./targets.ts";

const TICK_MS = 10;
/** How often the apps are listed again, for one that has started anew or lost its rule. */
const FOLLOW_MS = 500;
/** After this pause, typed text is shown as a step. More keys still join it. */
const PAUSE_MS = 700;
const REMEMBERED_MS = 3_000;
/** A click takes about this long. A slower hit test may see the window as the click has left it. */
const HIT_TEST_MS = 60;
/** A request for the next steps is answered after this long even if there are none. */
const LONGEST_WAIT_MS = 10_000;

export const RECORDING_TERMS: LeaseTerms<Recording> = {
  noun: "recordings",
  most: LIMITS.recordings,
  idleMs: 5_000,
  gone() {
    const message = "The recording has ended: its host has stopped, or its command was suspended.";
    return new DesktopError("CANCELLED", message, "Record the rest as another script.");
  },
  end: (recording) => recording.stop(),
};

/** With `apps` it starts a recording. With `recording_id` it gives that recording's next steps. */
export async function record(
  { access, job, recordings }: Context,
  { apps = [], recording_id, end }: Request<"record">,
): Promise<Result<"record">> {
  const id = recording_id ?? (await recordings.add(() => Recording.start(access, apps)));
  return recordings.use(id, async (recording) => {
    const { transcript } = recording.scene;
    job.checkpoint();
    const hasNews = async () => transcript.hasChanges || recording.ended !== undefined || !recordings.has(id);
    if (recording_id && !end) await job.poll(LONGEST_WAIT_MS, hasNews);
    if (end || recording.ended) await recordings.end(id);
    // The request that ended it meanwhile gets the last steps.
    else if (!recordings.has(id)) return { recording_id: id, steps: [] };
    return { recording_id: id, ...transcript.takeChanges(), ended: recording.ended };
  });
}

/** Watches the user work in some allowed apps, and keeps the steps that would do the same. */
export class Recording {
  /** Why it has ended by itself. */
  ended?: ErrorBody;
  readonly scene = new Scene();
  private readonly clicks = new Clicks(this.scene);
  private readonly keys = new Keys(this.scene, this.clicks);
  /** The time of the input that is being read. */
  private readingAt = Infinity;
  private press?: Press;
  private listener?: Listener;
  private isListening = true;
  private finished?: Promise<void>;
  private timer?: Timer;

  /** `names` are what a script calls each app, by its id. */
  private constructor(
    private readonly access: Access,
    private readonly names: Map<string, string>,
  ) {}

  /** Resolves once it listens, and knows what the apps show. */
  static async start(access: Access, apps: string[]): Promise<Recording> {
    const found = await Promise.all(apps.map((app) => access.everyRunning({ app })));
    // A pid means nothing to a later run.
    const names = found.map(([{ app }], index): [string, string] => {
      const given = apps[index] ?? "";
      return [app.bundleId, /^(\d+|frontmost)$/i.test(given) ? app.bundleId : given];
    });
    const recording = new Recording(access, new Map(names));
    await recording.listen(found.flat() as [Allowed]).catch(async (error: unknown) => {
      await recording.stop();
      throw error;
    });
    return recording;
  }

  /** Stops listening at once, and resolves when all that it heard is written. */
  async stop(): Promise<void> {
    const { listener } = this;
    this.listener = undefined;
    await listener?.stop();
    this.isListening = false;
    await this.finished;
    clearInterval(this.timer);
  }

  private async listen([first]: [Allowed, ...Allowed[]]): Promise<void> {
    if (!first.driver.listen)
      throw new DesktopError("ACTION_UNSUPPORTED", "This desktop cannot be recorded.");
    this.listener = await first.driver.listen((input) => this.hear(input));
    this.timer = setInterval(() => this.tick(), TICK_MS);
    await this.follow();
    for (const history of this.scene.apps.values()) {
      await history.lists.after(0);
      const front = defaultWindow(history.windows);
      if (front) await Promise.all([history.viewAfter(front.id, 0), history.focus.after(0)]);
    }
    const fail = (error: unknown): void => {
      this.ended ??= errorBody(error);
      void this.stop();
    };
    this.finished = this.readInput().catch(fail);
    void this.keepFollowing().catch(fail);
  }

  private async follow(): Promise<void> {
    const { access, names, scene } = this;
    const { items } = await access.unrestricted.apps();
    const running = items.filter(({ bundleId }) => names.has(bundleId)).map((app) => access.admit(app));
    for (const allowed of running) {
      const { pid, bundleId, started } = allowed.app;
      if (scene.apps.get(pid)?.allowed.app.started === started) continue;
      scene.apps.set(pid, new AppHistory(allowed, names.get(bundleId) ?? bundleId));
    }
    for (const [pid, history] of scene.apps) {
      if (running.some(({ app }) => app.pid === pid)) continue;
      history.end();
      if (history.lists.all.length <= 1) scene.apps.delete(pid);
    }
    await this.listener?.follow(running.map(({ app }) => app));
  }

  private async keepFollowing(): Promise<void> {
    for (await Bun.sleep(FOLLOW_MS); this.listener; await Bun.sleep(FOLLOW_MS)) await this.follow();
  }

  private hear(input: UserInput): void {
    const history = this.scene.apps.get(input.pid);
    if (!this.isListening || !history?.allowed.allows(history.allowed.app)) return;
    const isPress = input.type === "button" && input.down;
    this.scene.unread.push({ input, hit: isPress ? hitTest(history, input) : undefined });
    history.note(input);
  }

  private tick(): void {
    const { scene, press, keys } = this;
    const unwritten = keys.typing?.isWritten === false ? keys.typing.lastKeyAt : Infinity;
    const pending = [this.readingAt, scene.nextInputAt, press?.input.time ?? Infinity, unwritten];
    const needed = Math.min(...pending, performance.now());
    for (const history of this.scene.apps.values()) {
      history.tick();
      history.forget(needed - REMEMBERED_MS);
    }
  }

  private async readInput(): Promise<void> {
    const { scene } = this;
    const { unread } = scene;
    while (this.isListening || unread.length > 0) {
      const next = unread.shift();
      this.readingAt = next?.input.time ?? Infinity;
      await (next ? this.read(next) : Bun.sleep(TICK_MS));
      if (unread.length === 0 && performance.now() > scene.inputAt + PAUSE_MS) await this.catchUp();
      if (scene.transcript.length >= LIMITS.recordedSteps) {
        const message = `A recording can have at most ${LIMITS.recordedSteps} steps.`;
        throw new DesktopError("LIMIT_EXCEEDED", message, "Record the rest as another script.");
      }
    }
    // The last input may yet close its dialog.
    if (scene.transcript.owed.dialog)
      await Bun.sleep(Math.max(scene.inputAt + PAUSE_MS - performance.now(), 0));
    await this.catchUp();
  }

  /** Writes what no further input is needed for. */
  private async catchUp(): Promise<void> {
    if (this.keys.typing) await this.keys.typing.write();
    else this.noteClosedDialog(performance.now());
  }

  private async read({ input, hit }: Heard): Promise<void> {
    const { scene, clicks, keys, press } = this;
    const history = scene.apps.get(input.pid);
    if (!history) return;
    const isRelease = input.type === "button" && !input.down;
    if (isRelease && press?.input.button !== input.button) return;
    if (!(await keys.continues(input))) {
      if (input.type === "key" && input.windowId) await history.noteKeyIn(input.windowId, input.time);
      if (!isRelease) this.noteClosedDialog(input.time, input);
      if (input.type === "button" && input.down) {
        // A press that gets no release was on a title bar, and the window manager took it over.
        this.press = { input, hit };
        return;
      }
      if (input.type === "key") await keys.press(history, input);
      else if (input.type === "wheel") await clicks.wheel(history, input);
      else if (input.type === "close") this.close(history, input);
      else if (press) await clicks.release(history, press, input);
      if (isRelease) this.press = undefined;
      this.noteDialog(history, (isRelease && press?.input.time) || input.time);
    }
    scene.inputAt = input.time;
    if (!keys.typing) scene.changedAt = input.time;
  }

  private close(history: AppHistory, { time, windowId }: Extract<UserInput, { type: "close" }>): void {
    const window = history.windowAt(time, (all) => all.find(({ id }) => id === windowId));
    const where = window && whereOf(history, window);
    this.scene.opener = this.scene.approach = undefined;
    this.scene.transcript.write({ request: { op: "close", app: history.name, ...where } });
  }

  private noteDialog(history: AppHistory, time: number): void {
    const info = frontWindow(history.windowsAt(time));
    const root = info && info.kind !== "main" && history.viewsOf(info.id).all.at(-1)?.items[0];
    if (!info || !root || (root.node.role === "window" && !root.label)) return;
    const gone = {
      request: { op: "wait", app: history.name, selector: spellItem(root), gone: true },
    } as const;
    this.scene.transcript.oweWait({ pid: history.allowed.app.pid, id: info.id, gone });
  }

  /** An app may close a dialog only once its work is done, and the next step must not reach the dialog. */
  private noteClosedDialog(time: number, next?: UserInput): void {
    const { transcript } = this.scene;
    const { dialog } = transcript.owed;
    const windows = dialog && this.scene.apps.get(dialog.pid)?.lists.before(time)?.windows;
    if (!dialog || windows?.some(({ id }) => id === dialog.id)) return;
    // A dialog that follows may read the same, and the wait would never end.
    if (!windows?.some(({ kind }) => kind === "dialog" || kind === "sheet") || !next)
      transcript.write(dialog.gone);
    transcript.oweWait(undefined);
  }
}

/** The app's own answer, which only some can give, and only while the button is still down. */
async function hitTest(
  history: AppHistory,
  { at, time, windowId }: Extract<UserInput, { type: "button" }>,
): Promise<Node[] | undefined> {
  const view = history.latestView(windowId);
  if (!view) return undefined;
  const { driver, where } = view.window;
  const hit = driver
    .hitTest?.({ ...where, at, target: itemAt(view.items, at)?.node.ref })
    .catch(() => undefined);
  return hit && within(time + HIT_TEST_MS - performance.now(), hit);
}
