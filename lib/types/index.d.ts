export { type Assertions, ExpectationError, expect } from "./library/assertions.ts";
export { createDesktop } from "./library/desktop.ts";
export { ActionError, type ActionOptions, type App, type AppOptions, type ConnectOptions, connect, type Desktop, type Locator, type WaitOptions, } from "./library/locators.ts";
export { type Sandbox, type SandboxOptions, startSandbox } from "./library/sandbox.ts";
export type { DesktopClient, DesktopClientResult, DesktopConfig, DesktopData, } from "./library/types.ts";
