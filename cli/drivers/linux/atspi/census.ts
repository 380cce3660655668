import { CONTROL_ROLES } from "../../../protocol/vocabulary.ts";
import type { Placed } from "./place.ts";
import { roleBits } from "./vocabulary.ts";

const CONTROL_BITS = roleBits(CONTROL_ROLES);

/** Only in Chromium, whose name for a control is its label. It takes one call for each control, and none for the rest. */
export async function countControls({ object }: Placed, label: string): Promise<number | undefined> {
  const controls = object.toolkit === "chromium" ? await object.descendantsWith(CONTROL_BITS) : undefined;
  if (!controls) return undefined;
  const labels = await Promise.all(
    controls.map(async (control) => (await control.name()) || control.property("Description")),
  );
  return labels.filter((each) => each === label).length;
}
