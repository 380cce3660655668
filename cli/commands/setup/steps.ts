import type { Permission } from "../../protocol/vocabulary.ts";
import { platform } from "../../system/platform.ts";
import { GRANTS, whereToGrant } from "./grants.ts";

/** What `setup` does, for someone who has no terminal to be asked at. */
export function manualSteps(): string[] {
  const grant = (permission: Permission): string =>
    `Switch Desktop on in ${whereToGrant(permission)}, adding Desktop.app with + if need be. ${GRANTS[permission].why}`;
  const prepare =
    platform() === "macos"
      ? [
          `${grant("accessibility")} The same switch lets it send keys and clicks.`,
          grant("screenRecording"),
          "Have the app take them up: desktop host stop",
        ]
      : [
          "Switch accessibility on, then restart your apps: gsettings set org.gnome.desktop.interface toolkit-accessibility true",
        ];
  return [
    ...prepare,
    "Check everything: desktop doctor",
    "Allow each app: desktop allow APP",
    "Observe one: desktop observe APP",
  ];
}
