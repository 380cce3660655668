export { createDesktop } from "./client/library/desktop.ts";
export type {
  DesktopClient,
  DesktopClientResult,
  DesktopConfig,
  DesktopData,
} from "./client/library/types.ts";
