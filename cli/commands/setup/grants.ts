import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appBundle, stopApp } from "../../client/macos/app.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Permission } from "../../protocol/vocabulary.ts";

interface Grant {
  title: string;
  why: string;
  /** Its list under Privacy & Security, and the anchor that opens that. */
  pane: string;
  anchor: string;
  /** As tccutil names them. */
  services: string[];
}

const ACCESSIBILITY_SWITCH = {
  pane: "Accessibility",
  anchor: "Privacy_Accessibility",
  services: ["Accessibility", "PostEvent"],
};

/** The permissions of macOS, in the order in which to ask for them. */
export const GRANTS: Record<Permission, Grant> = {
  accessibility: {
    title: "Accessibility",
    why: "To read the windows of the apps that you allow, and to press their buttons.",
    ...ACCESSIBILITY_SWITCH,
  },
  eventSynthesizing: {
    title: "Event synthesis",
    why: "To send keys, drags and clicks at a point. The Accessibility switch grants it too.",
    ...ACCESSIBILITY_SWITCH,
  },
  screenRecording: {
    title: "Screen Recording",
    why: "To take screenshots of an allowed app, and read text from its pixels. All else works without it.",
    pane: "Screen & System Audio Recording",
    anchor: "Privacy_ScreenCapture",
    services: ["ScreenCapture"],
  },
};

const LSREGISTER =
  "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister";

export function whereToGrant(permission: Permission): string {
  return `System Settings > Privacy & Security > ${GRANTS[permission].pane}`;
}

function bundleId(): string {
  const file = join(appBundle(), "Contents", "Info.plist");
  const id = /<key>CFBundleIdentifier<\/key>\s*<string>([\w.-]+)</.exec(readFileSync(file, "utf8"))?.[1];
  // Without an id, tccutil would reset every app.
  if (!id) throw new DesktopError("DESKTOP_ERROR", `${file} has no bundle id.`, "Install Desktop.app again.");
  return id;
}

/**
 * Has macOS forget Desktop.app's entries, so that it asks again. An entry made for another signature
 * shows as switched on and grants nothing.
 */
export async function forgetGrants(permissions: Permission[]): Promise<void> {
  const id = bundleId();
  for (const service of new Set(permissions.flatMap((permission) => GRANTS[permission].services))) {
    const reset = ["/usr/bin/tccutil", "reset", service, id];
    if ((await runTool(reset)).ok) continue;
    // tccutil knows only the apps that LaunchServices does.
    await runTool([LSREGISTER, "-f", appBundle()]);
    const { ok, output } = await runTool(reset);
    if (!ok)
      throw new DesktopError("DESKTOP_ERROR", `tccutil failed: ${output}`, `Run: sudo ${reset.join(" ")}`);
  }
  await stopApp();
}

/** Runs a program to its end. One that is missing fails like any other. */
export async function runTool(command: string[]): Promise<{ ok: boolean; output: string }> {
  const { exitCode, stdout, stderr } = await Bun.$`${command} < /dev/null`.quiet().nothrow();
  return { ok: exitCode === 0, output: `${stdout}${stderr}`.trim() };
}
