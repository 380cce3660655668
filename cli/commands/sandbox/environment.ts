import { mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../system/environment.ts";
import { journalFile } from "../../system/paths.ts";
import { isCompiled } from "../../system/platform.ts";
import { socketOfDisplay } from "../../system/socket-address.ts";

/** A sandbox's screen, in pixels. */
export const SCREEN = { usual: { width: 1280, height: 800 }, leastSide: 64, mostSide: 8192 };

/** Each would lead an app back to the user's own session or profile, or keep it off the accessibility bus. */
const WITHHELD = [
  "AT_SPI_BUS_ADDRESS",
  "CHROME_CONFIG_HOME",
  "CHROME_USER_DATA_DIR",
  "DESKTOP_SESSION",
  "GDK_DPI_SCALE",
  "GDK_SCALE",
  "GTK_A11Y",
  "GTK_IM_MODULE",
  "KDEHOME",
  "NO_AT_BRIDGE",
  "QT_IM_MODULE",
  "SESSION_MANAGER",
  "WAYLAND_DISPLAY",
  "WAYLAND_SOCKET",
  "XDG_CURRENT_DESKTOP",
  "XMODIFIERS",
];

const TOOLKIT_SETTINGS = {
  GDK_BACKEND: "x11",
  GIO_USE_VFS: "local",
  GSETTINGS_BACKEND: "memory",
  GSK_RENDERER: "cairo",
  GTK_USE_PORTAL: "0",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  QT_QPA_PLATFORM: "xcb",
  SAL_USE_VCLPLUGIN: "gtk3",
  XDG_SESSION_TYPE: "x11",
};

const PRIVATE_FOLDERS = {
  HOME: "home",
  DESKTOP_HOME: "home",
  XDG_CACHE_HOME: "home/.cache",
  XDG_CONFIG_HOME: "home/.config",
  XDG_DATA_HOME: "home/.local/share",
  XDG_STATE_HOME: "home/.local/state",
  XDG_RUNTIME_DIR: "run",
};

export function userDataFolder(): string {
  return process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
}

export function makeFolders(folder: string): void {
  for (const path of [...Object.values(PRIVATE_FOLDERS), "bin"]) {
    mkdirSync(join(folder, path), { recursive: true, mode: 0o700 });
  }
  // Inside, `desktop` is the executable that the sandbox's host admits, installed or not.
  if (isCompiled()) symlinkSync(process.execPath, join(folder, "bin", "desktop"));
}

/** Our own environment, changed to lead to the sandbox in `folder`. */
export function sandboxEnvironment(folder: string, display?: string): Environment {
  const { PATH = "/usr/bin:/bin", XDG_DATA_DIRS, JAVA_TOOL_OPTIONS = "", DESKTOP_ONCE_JOURNAL } = process.env;
  const environment: Environment = {
    ...process.env,
    ...TOOLKIT_SETTINGS,
    DISPLAY: display,
    XAUTHORITY: join(folder, "Xauthority"),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "run", "bus")}`,
    PATH: `${join(folder, "bin")}:${PATH}`,
    // Apps that the user installed for themselves can still be found.
    XDG_DATA_DIRS: `${userDataFolder()}:${XDG_DATA_DIRS || "/usr/local/share:/usr/share"}`,
    // Java takes the home folder from the user database, not from HOME.
    JAVA_TOOL_OPTIONS: `${JAVA_TOOL_OPTIONS} -Duser.home=${join(folder, "home")}`.trim(),
    // The keys of --once go to the user's own journal, which outlives the sandbox.
    DESKTOP_ONCE_JOURNAL: DESKTOP_ONCE_JOURNAL ?? journalFile(),
  };
  for (const name of WITHHELD) environment[name] = undefined;
  for (const [name, path] of Object.entries(PRIVATE_FOLDERS)) environment[name] = join(folder, path);
  environment.DESKTOP_SOCKET = socketOfDisplay(environment);
  return Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== undefined));
}
