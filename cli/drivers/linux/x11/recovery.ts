import { Connection } from "./connection.ts";
import { Devices } from "./input/devices.ts";
import { restoreKeys } from "./input/keyboard.ts";
import { readUndo, type Undo } from "./input/undo-record.ts";

/** The server may still be reading a dead host's last requests. */
const DEATH_NOTICE_MS = 2_000;

/** Lets go of whatever a killed host left held. A living host's input is left alone. */
export async function releaseAbandonedInput(): Promise<void> {
  const x = await Connection.open(process.env.DISPLAY);
  try {
    const deadline = performance.now() + DEATH_NOTICE_MS;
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

export async function applyUndo(devices: Devices, { keys, lent, button }: Undo): Promise<void> {
  const { x } = devices;
  if (keys) {
    for (const keycode of await devices.keysDown()) devices.key(keycode, false);
    devices.lockModifiers(0xff, keys.lockedMods);
    devices.lockGroup(keys.lockedGroup);
  }
  if (lent?.length) await restoreKeys(devices, lent);
  if (button) {
    // Letting go anywhere else would drop what is being dragged on a place that nobody checked.
    devices.move(button.from);
    devices.button(button.number, false);
  }
  x.client.DeleteProperty(x.root, x.atoms._DESKTOP_CLI_UNDO);
  await x.sync();
}
