export { createDesktop } from "./library/desktop.ts";
export type {
  DesktopClient,
  DesktopClientResult,
  DesktopConfig,
  DesktopData,
} from "./library/types.ts";
