import type { Subprocess } from "bun";
import type { Point } from "../../../../protocol/results.ts";
import { selfCommand } from "../../../../system/platform.ts";
import { Connection } from "../server/connection.ts";
import { Devices } from "./devices.ts";
import type { Key } from "./keymap.ts";

const REPLACE = 0;

/** What must be put right if the host stops now. It never holds what is being typed. */
interface Undo {
  /** Keys may be down, and these were the locks. */
  keys?: { lockedMods: number; lockedGroup: number };
  /** Keycodes that are remapped for now, each with its original meaning. */
  remapped?: [number, Key][];
  /** `from` is where it went down. */
  button?: { number: number; from: Point };
}

/**
 * Keeps an `Undo` on the root window. It is written on the same connection as the input, so it is accurate
 * whenever the host dies. We own a selection of the same name, so no owner means that the host is dead.
 */
export class UndoRecord {
  current: Undo = {};

  constructor(private readonly x: Connection) {}

  set(change: Undo): void {
    const { client, root, window, atoms } = this.x;
    const atom = atoms._DESKTOP_CLI_UNDO;
    this.current = { ...this.current, ...change };
    if (this.current.keys || this.current.button || this.current.remapped?.length) {
      client.SetSelectionOwner(window, atom, 0);
      client.ChangeProperty(REPLACE, root, atom, atoms.STRING, 8, Buffer.from(JSON.stringify(this.current)));
    } else {
      client.DeleteProperty(root, atom);
    }
  }
}

async function readUndo(x: Connection): Promise<{ undo: Undo; abandoned: boolean } | undefined> {
  const [property, owner] = await Promise.all([
    x.property(x.root, "_DESKTOP_CLI_UNDO"),
    x.query("GetSelectionOwner", x.atoms._DESKTOP_CLI_UNDO),
  ]);
  if (!property) return undefined;
  try {
    return { undo: { ...JSON.parse(property.data.toString()) }, abandoned: owner === 0 };
  } catch {
    return { undo: {}, abandoned: true };
  }
}

/** The server may still be reading a dead host's last requests. */
const DISCONNECT_MS = 2_000;

/** Lets go of whatever a killed host left held. A living host's input is left alone. */
export async function releaseAbandonedInput(): Promise<void> {
  const x = await Connection.open(process.env.DISPLAY);
  try {
    const deadline = performance.now() + DISCONNECT_MS;
    while ((await readUndo(x))?.abandoned === false && performance.now() < deadline) await Bun.sleep(10);
    await undoAbandoned(await Devices.open(x));
  } finally {
    await x.close();
  }
}

export async function undoAbandoned(devices: Devices): Promise<void> {
  const { x } = devices;
  if (!(await readUndo(x))?.abandoned) return;
  // The next host may be starting to type at this very moment.
  x.client.GrabServer();
  try {
    const record = await readUndo(x);
    if (record?.abandoned) await applyUndo(devices, record.undo);
  } finally {
    x.client.UngrabServer();
  }
}

export async function applyUndo(devices: Devices, { keys, remapped, button }: Undo): Promise<void> {
  const { x } = devices;
  if (keys) {
    for (const keycode of await devices.keysDown()) devices.key(keycode, false);
    devices.lockModifiers(0xff, keys.lockedMods);
    devices.lockGroup(keys.lockedGroup);
  }
  if (remapped?.length) await devices.restoreKeys(remapped);
  if (button) {
    // Letting go anywhere else would drop what is being dragged on a place that nobody checked.
    devices.move(button.from);
    devices.button(button.number, false);
  }
  x.client.DeleteProperty(x.root, x.atoms._DESKTOP_CLI_UNDO);
  await x.sync();
}

/** A sleeping shell that outlives a killed host, and then runs `desktop host release-input`. */
export class KeyReleaseWatchdog {
  #shell: Subprocess<"pipe", "ignore", "ignore"> | undefined;

  start(): void {
    if (this.#shell && !this.#shell.killed) return;
    // Nothing is ever written to its input, so `read` returns only when the host dies.
    const command = ["/bin/sh", "-c", 'read -r _; exec "$@"', "sh", ...selfCommand("host", "release-input")];
    // Detached, so that a signal to the host's process group does not reach it.
    this.#shell = Bun.spawn(command, { cwd: "/", stdio: ["pipe", "ignore", "ignore"], detached: true });
    this.#shell.unref();
  }

  async stop(): Promise<void> {
    this.#shell?.ref();
    this.#shell?.kill("SIGKILL");
    await this.#shell?.exited;
  }
}
