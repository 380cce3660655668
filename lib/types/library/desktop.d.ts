import type { DesktopClient, DesktopConfig } from "./types.ts";
/** A read that fails throws. An action never does: it has an outcome. */
export declare function createDesktop(config?: DesktopConfig): DesktopClient;
