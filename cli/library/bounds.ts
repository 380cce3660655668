import { DesktopError } from "../protocol/errors.ts";

export const TEXT_BYTES = 32_000;
/** Room that a clipboard result leaves for its other fields: it is given whole or not at all. */
export const CLIPBOARD_MARGIN_BYTES = 8_000;
export const IMAGE_BOUNDS = { quality: 70, sides: [1600, 1200, 800], bytes: 900_000 } as const;

/** The fields that may be shortened, in the order in which they are. */
const CUTTABLE = ["ui_elements", "changes", "menus", "windows", "apps", "entries", "rows", "text"];

/** `data` as JSON of at most `maxBytes`, with what was dropped counted in `ace_omitted`. */
export function boundedText(data: object, maxBytes: number): string {
  const whole = JSON.stringify(data);
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  const kept: Record<string, unknown> = { ...data };
  let omitted = 0;
  for (const name of CUTTABLE) {
    const full = kept[name];
    if (!Array.isArray(full) && typeof full !== "string") continue;
    const textWith = (count: number): string => {
      const ace_omitted = omitted + full.length - count;
      return JSON.stringify({ ...kept, [name]: startOf(full, count), ace_truncated: true, ace_omitted });
    };
    const count = mostThatFit(
      Math.min(full.length, maxBytes),
      (n) => Buffer.byteLength(textWith(n)) <= maxBytes,
    );
    if (count >= 0) return textWith(count);
    kept[name] = full.slice(0, 0);
    omitted += full.length;
  }
  throw new DesktopError("LIMIT_EXCEEDED", `The result is over ${maxBytes} bytes.`, "Raise maxTextBytes.");
}

function startOf(whole: unknown[] | string, count: number): unknown[] | string {
  const start = whole.slice(0, count);
  return typeof start === "string" ? start.replace(/[\ud800-\udbff]$/, "") : start;
}

/** The largest count up to `most` that fits, or -1. */
function mostThatFit(most: number, fits: (count: number) => boolean): number {
  let [low, high] = [-1, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
