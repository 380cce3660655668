import type { Change, Snapshot } from "../protocol/results.ts";
import { changeLine, outline, type Paint } from "../tree/outline.ts";
import { coloursFor } from "./paint.ts";
import { STDOUT } from "./streams.ts";

function paint(): Paint {
  const { dim, cyan, bold, yellow, green } = coloursFor(STDOUT);
  return { id: dim, role: cyan, label: bold, states: yellow, value: green };
}

export function outlineText(snapshot: Snapshot): string {
  return outline(snapshot, paint());
}

export function changeLines(changes: Change[]): string[] {
  const colours = paint();
  return changes.length > 0 ? changes.map((change) => changeLine(change, colours)) : ["Nothing changed."];
}
