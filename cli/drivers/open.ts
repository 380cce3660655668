import type { Driver } from "./driver.ts";

export { openMacDriver as openPipedDriver } from "./macos/index.ts";

/** The driver for a host that owns its socket. On macOS the app owns it, and brings the driver's pipes. */
export async function openDriver(): Promise<Driver> {
  return (await import("./linux/index.ts")).openLinuxDriver();
}

/** Linux: lets go of the keys and buttons that a killed host left down. */
export async function releaseAbandonedInput(): Promise<void> {
  await (await import("./linux/x11/input/recovery.ts")).releaseAbandonedInput();
}

/** Linux: serves the clipboard that a stopping host hands over. */
export async function keepClipboard(handover: string, onOwned: () => void): Promise<void> {
  await (await import("./linux/x11/clipboard/keeper.ts")).keepClipboard(handover, onOwned);
}
