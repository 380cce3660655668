import { DesktopError } from "../protocol/errors.ts";
import type { Image, Size } from "../protocol/results.ts";
import { IMAGE_BOUNDS } from "./bounds.ts";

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
