import { DesktopError } from "../protocol/errors.ts";
import type { Image, Size } from "../protocol/results.ts";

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

/** Four bytes a pixel. */
interface Bitmap extends Size {
  data: Uint8Array;
}

/** Re-encodes the PNG that a client executable wrote, at the largest size that fits. */
export async function boundedJpeg(png: Buffer): Promise<Image> {
  const [{ default: pngjs }, { default: jpeg }] = await Promise.all([import("pngjs"), import("jpeg-js")]);
  const source = pngjs.PNG.sync.read(png);
  for (const side of IMAGE_BOUNDS.sides) {
    const { data, width, height } = jpeg.encode(shrunk(source, side), IMAGE_BOUNDS.quality);
    if (data.length <= IMAGE_BOUNDS.bytes) {
      return { mimeType: "image/jpeg", data: data.toString("base64"), width, height };
    }
  }
  throw new DesktopError("LIMIT_EXCEEDED", `The screenshot does not fit in ${IMAGE_BOUNDS.bytes} bytes.`);
}

/** Each pixel is the mean of those that it covers. */
function shrunk(source: Bitmap, side: number): Bitmap {
  const scale = side / Math.max(source.width, source.height);
  if (scale >= 1) return source;
  const width = Math.max(1, Math.round(source.width * scale));
  const height = Math.max(1, Math.round(source.height * scale));
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const top = Math.floor((y * source.height) / height);
    const bottom = Math.ceil(((y + 1) * source.height) / height);
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * source.width) / width);
      const right = Math.ceil(((x + 1) * source.width) / width);
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (let row = top; row < bottom; row++) {
          for (let column = left; column < right; column++) {
            sum += source.data[(row * source.width + column) * 4 + channel] ?? 0;
          }
        }
        data[(y * width + x) * 4 + channel] = Math.round(sum / ((bottom - top) * (right - left)));
      }
    }
  }
  return { width, height, data };
}
