import { existsSync } from "node:fs";

export type Environment = Record<string, string | undefined>;

/** Which desktop an app appears on. */
const SESSION =
  /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|AT_SPI_BUS_ADDRESS|XDG_RUNTIME_DIR)$/;
/** Where that desktop keeps its profiles, and how it has set up the toolkits. */
const SETTINGS =
  /^(HOME|XDG_\w+_(HOME|DIRS)|XDG_(CURRENT_DESKTOP|SESSION_TYPE)|XMODIFIERS|(GTK|QT)_IM_MODULE|GDK_(BACKEND|SCALE|DPI_SCALE)|GIO_USE_VFS|GSETTINGS_BACKEND|GSK_RENDERER|GTK_USE_PORTAL|QT_QPA_PLATFORM(THEME)?|SAL_USE_VCLPLUGIN)$/;
const ACCOUNT = /^(PATH|USER|LOGNAME|SHELL|TZ|LANG|LANGUAGE|LC_[A-Z]+)$/;

const SWING_BRIDGE = "/usr/share/java/java-atk-wrapper.jar";
const SWING_OPTIONS = [
  `-Xbootclasspath/a:${SWING_BRIDGE}`,
  "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
];

/**
 * The caller's environment, led to this process's desktop. Nothing else of our own goes in: a host has
 * its environment from whoever happened to start it, secrets included.
 */
export function environmentOnThisDesktop(caller?: Environment, own: Environment = process.env): Environment {
  const only = (environment: Environment, keep: (name: string) => boolean): Environment =>
    Object.fromEntries(Object.entries(environment).filter(([name]) => keep(name)));
  const ours = (names: RegExp): Environment => only(own, (name) => names.test(name));
  const theirs = caller ? only(caller, (name) => !SESSION.test(name)) : ours(ACCOUNT);
  // A caller outside a sandbox must not lead an app inside it to the user's own profiles.
  const isOnThisDesktop = caller && caller.DISPLAY === own.DISPLAY;
  const settings = isOnThisDesktop
    ? theirs
    : { ...only(theirs, (name) => !SETTINGS.test(name)), ...ours(SETTINGS) };
  return { ...settings, ...ours(SESSION) };
}

/** Makes every toolkit offer its tree. `confined` is for a Flatpak or snap, which cannot see our files. */
export function withAccessibility(environment: Environment, confined = false): Environment {
  const { NO_AT_BRIDGE, NO_GAIL, GTK_A11Y, ...kept } = environment;
  const adding = (name: string, items: string[], separator: string): Environment => {
    const present = kept[name] ? [kept[name]] : [];
    const missing = items.filter((item) => !kept[name]?.split(separator).includes(item));
    return { [name]: [...present, ...missing].join(separator) };
  };
  return {
    ...kept,
    // Chromium and Electron, Firefox, Qt, and GTK 2.
    ACCESSIBILITY_ENABLED: "1",
    GNOME_ACCESSIBILITY: "1",
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
    ...adding("GTK_MODULES", ["gail", "atk-bridge"], ":"),
    // Java refuses to show a window if it cannot load the bridge that it is told to.
    ...(!confined && existsSync(SWING_BRIDGE) && adding("JAVA_TOOL_OPTIONS", SWING_OPTIONS, " ")),
  };
}
