import type { Subprocess } from "bun";
import { parseJson } from "../../../../system/failures.ts";
import { selfCommand } from "../../../../system/platform.ts";
import { Connection } from "../server/connection.ts";
import { Devices, type Undo } from "./devices.ts";

async function readUndo(x: Connection): Promise<{ undo: Undo; abandoned: boolean } | undefined> {
  const [property, owner] = await Promise.all([
    x.property(x.root, "_DESKTOP_CLI_UNDO"),
    x.query("GetSelectionOwner", x.atoms._DESKTOP_CLI_UNDO),
  ]);
  if (!property) return undefined;
  const undo = parseJson(property.data.toString()) as Undo | undefined;
  return { undo: undo ?? {}, abandoned: owner === 0 || undo === undefined };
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
