import { distance } from "fastest-levenshtein";
import type { Item } from "./items.ts";

/** The share of its letters that an engine may get wrong in a doubtful reading. */
const MISREAD = 0.25;

/** The doubtful readings of pixels that may in truth be this label. */
export function misreadingsOf(items: Item[], label = ""): Item[] {
  const wanted = label.toLowerCase();
  const edits = Math.min(Math.max(wanted.length * MISREAD, 1), wanted.length - 1);
  return items.filter(
    (item) => item.node.ocr === "doubtful" && distance(wanted, item.label.toLowerCase()) <= edits,
  );
}
