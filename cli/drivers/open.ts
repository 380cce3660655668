import type { Driver } from "./driver.ts";
import { openLinuxDriver } from "./linux/index.ts";

/** The driver for a host that owns its socket. On macOS the app owns it, and brings the driver's pipes. */
export function openDriver(): Promise<Driver> {
  return openLinuxDriver();
}
