import { mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isCompiled } from "../../system/platform.ts";

export type Environment = Record<string, string | undefined>;

/** Each would lead an app back to the user's own session, or keep it off the accessibility bus. */
const WITHHELD = [
  "AT_SPI_BUS_ADDRESS",
  "DBUS_SESSION_BUS_ADDRESS",
  "DESKTOP_SESSION",
  "DESKTOP_SOCKET",
  "DISPLAY",
  "GDK_DPI_SCALE",
  "GDK_SCALE",
  "GTK_A11Y",
  "GTK_IM_MODULE",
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
  DESKTOP_HOME: "home",
  XDG_CACHE_HOME: "home/.cache",
  XDG_CONFIG_HOME: "home/.config",
  XDG_DATA_HOME: "home/.local/share",
  XDG_STATE_HOME: "home/.local/state",
  XDG_RUNTIME_DIR: "run",
};

/** Makes the sandbox's folders, and gives its environment before any server runs. */
export function privateEnvironment(folder: string): Environment {
  const environment: Environment = { ...process.env, ...TOOLKIT_SETTINGS };
  for (const name of WITHHELD) delete environment[name];
  for (const [name, path] of Object.entries(PRIVATE_FOLDERS)) {
    environment[name] = join(folder, path);
    mkdirSync(join(folder, path), { recursive: true, mode: 0o700 });
  }
  // Apps that the user installed for themselves can still be found.
  environment.XDG_DATA_DIRS = [
    process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"),
    process.env.XDG_DATA_DIRS || "/usr/local/share:/usr/share",
  ].join(":");
  if (isCompiled()) {
    // Inside, `desktop` is the executable that the sandbox's host admits, installed or not.
    mkdirSync(join(folder, "bin"));
    symlinkSync(process.execPath, join(folder, "bin", "desktop"));
    environment.PATH = `${join(folder, "bin")}:${process.env.PATH ?? "/usr/bin:/bin"}`;
  }
  return environment;
}
