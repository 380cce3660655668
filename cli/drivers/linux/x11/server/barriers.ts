import { LIMITS } from "../../../../protocol/limits.ts";
import type { Connection } from "./connection.ts";
import { EVENT_MASK } from "./wire.ts";

const APPEND = 2;
const MANAGER_MS = 2_000;
/** How long to wait for an app that does not answer pings, and so cannot confirm that it has read its input. */
const UNPINGED_MS = 150;
/** GTK and Chromium send their answer to a ping with one of these event masks, and Qt with the other. */
const PING_ANSWERS = EVENT_MASK.substructure | EVENT_MASK.structure;

let pings = 0;
let pendingPings = 0;

/** The server tells the time only in events, so this changes a property to get one. */
export async function serverTime(x: Connection): Promise<number> {
  const atom = x.atoms._DESKTOP_CLI_CLOCK;
  const time = x.nextEvent(
    (event) => event.name === "PropertyNotify" && event.atom === atom && event.time,
    LIMITS.silenceMs,
  );
  x.client.ChangeProperty(APPEND, x.window, atom, x.atoms.INTEGER, 32, []);
  await x.sync();
  return (await time) ?? 0;
}

/** Gives a window's app an event that means nothing. wxWidgets enables and disables its controls only after one. */
export function nudge(x: Connection, window: number): void {
  const atom = x.atoms._DESKTOP_CLI_CLOCK;
  x.client.ChangeProperty(APPEND, window, atom, x.atoms.INTEGER, 32, []);
  x.client.DeleteProperty(window, atom);
}

/** Whether the window's app has read all the events sent to it so far, by answering a ping behind them. */
export async function appCaughtUp(x: Connection, window: number): Promise<boolean> {
  const { WM_PROTOCOLS, _NET_WM_PING } = x.atoms;
  if (!(await x.numbers(window, "WM_PROTOCOLS")).includes(_NET_WM_PING)) {
    await Bun.sleep(UNPINGED_MS);
    return true;
  }
  const serial = ++pings;
  // Answers go to the root. We listen there only meanwhile, so that an idle host is never woken.
  if (pendingPings++ === 0) x.client.ChangeWindowAttributes(x.root, { eventMask: PING_ANSWERS });
  const ping = [_NET_WM_PING, serial, window];
  x.client.SendClientMessage(window, window, WM_PROTOCOLS, 32, ping, EVENT_MASK.none);
  try {
    const answer = x.nextEvent(
      (event) => event.name === "ClientMessage" && event.data[0] === _NET_WM_PING && event.data[1] === serial,
      LIMITS.silenceMs,
    );
    for (;;) {
      const answered = await Promise.race([answer, Bun.sleep(50).then(() => "not yet" as const)]);
      if (answered !== "not yet") return answered === true;
      // A window that the input closed will never answer.
      if (!(await x.property(window, "WM_PROTOCOLS"))) return true;
    }
  } finally {
    if (--pendingPings === 0) x.client.ChangeWindowAttributes(x.root, { eventMask: EVENT_MASK.none });
  }
}

/**
 * Waits until the window manager has read its events so far, by asking it a harmless question. It
 * holds back each click until it has seen it, and keys sent meanwhile would overtake the click.
 */
export async function managerCaughtUp(x: Connection): Promise<void> {
  const { _NET_REQUEST_FRAME_EXTENTS, _NET_FRAME_EXTENTS } = x.atoms;
  if (!(await managerFeatures(x)).includes(_NET_REQUEST_FRAME_EXTENTS)) return;
  const window = x.createWindow();
  x.client.SendClientMessage(x.root, window, _NET_REQUEST_FRAME_EXTENTS, 32, []);
  const answered = await x.nextPropertyChange(window, _NET_FRAME_EXTENTS, false, MANAGER_MS);
  x.client.DestroyWindow(window);
  if (answered) x.client.ReleaseID(window);
}

/** Empty when no window manager runs; one that has died leaves its list behind. */
export async function managerFeatures(x: Connection): Promise<number[]> {
  const [features, [manager]] = await Promise.all([
    x.numbers(x.root, "_NET_SUPPORTED"),
    x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK"),
  ]);
  return manager && (await x.property(manager, "_NET_SUPPORTING_WM_CHECK")) ? features : [];
}

/** Gives a function that runs its tasks one after another. */
export function createQueue(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
