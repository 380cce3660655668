import { PNG } from "pngjs";
import type { Rect, Size } from "../protocol/results.ts";

export type Colour = readonly [red: number, green: number, blue: number];

/** Four bytes a pixel: red, green, blue, alpha. */
export interface Raster extends Size {
  data: Buffer;
}

/** `Bun.Image` neither gives nor takes raw pixels, so they travel as an uncompressed PNG. */
export async function rasterOf(image: Bun.Image): Promise<Raster> {
  return PNG.sync.read(await image.png({ compressionLevel: 0 }).buffer(), { checkCRC: false });
}

export function imageOf({ width, height, data }: Raster): Bun.Image {
  const png = Object.assign(new PNG(), { width, height, data });
  return new Bun.Image(PNG.sync.write(png, { deflateLevel: 0, deflateStrategy: 0, filterType: 0 }));
}

export function fill(raster: Raster, area: Rect, colour: Colour): void {
  const { x, y, width, height } = clip(area, raster);
  const pixel = Buffer.from([...colour, 255]);
  for (let row = y; row < y + height && width > 0; row++) {
    const start = 4 * (row * raster.width + x);
    raster.data.fill(pixel, start, start + 4 * width);
  }
}

/** The part of `area` inside the picture; it may be empty. */
export function clip(area: Rect, picture: Size): Rect {
  const x = Math.max(0, area.x);
  const y = Math.max(0, area.y);
  const width = Math.max(0, Math.min(picture.width, area.x + area.width) - x);
  const height = Math.max(0, Math.min(picture.height, area.y + area.height) - y);
  return { x, y, width, height };
}

/** JPEG has no transparency, and what lies beneath it is usually black. */
export function flattenOnWhite({ data }: Raster): void {
  for (let at = 0; at < data.length; at += 4) {
    const alpha = (data[at + 3] ?? 255) / 255;
    if (alpha === 1) continue;
    for (let channel = at; channel < at + 3; channel++)
      data[channel] = 255 - (255 - (data[channel] ?? 0)) * alpha;
    data[at + 3] = 255;
  }
}
