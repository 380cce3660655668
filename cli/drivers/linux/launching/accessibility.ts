import { existsSync, globSync } from "node:fs";
import type { Environment } from "../../../system/environment.ts";

const SWING_BRIDGE = "/usr/share/java/java-atk-wrapper.jar";
const SWING_OPTIONS = [
  `-Xbootclasspath/a:${SWING_BRIDGE}`,
  "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
];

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
    ...(!confined && hasSwingBridge() && adding("JAVA_TOOL_OPTIONS", SWING_OPTIONS, " ")),
  };
}

function hasSwingBridge(): boolean {
  return existsSync(SWING_BRIDGE) && globSync("/usr/lib/*/jni/libatk-wrapper.so").length > 0;
}
