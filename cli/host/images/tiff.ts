import { decode, decodeImage, toRGBA8 } from "utif2";
import { imageOf } from "../../system/raster.ts";

/** For each orientation, the clockwise turn and whether a mirroring follows it. */
// biome-ignore format: a table
const UPRIGHT: Record<number, [degrees: number, mirrored: boolean]> = {
  2: [0, true], 3: [180, false], 4: [180, true], 5: [90, true], 6: [90, false], 7: [270, true], 8: [270, false],
};

/** Its first page, upright. `Bun.Image` reads no TIFF on Linux. */
export function decodeTiff(bytes: Uint8Array, orientation: number): Bun.Image {
  const file = firstPageOnly(bytes);
  const [page] = decode(file);
  if (page) decodeImage(file, page);
  if (!page?.data) throw new Error("The TIFF has no pixels.");
  const image = imageOf({ width: page.width, height: page.height, data: Buffer.from(toRGBA8(page).buffer) });
  const [degrees, mirrored] = UPRIGHT[orientation] ?? [0, false];
  return mirrored ? image.rotate(degrees).flop() : image.rotate(degrees);
}

/** The decoder follows the chain of pages for ever if it loops. */
function firstPageOnly(bytes: Uint8Array): ArrayBuffer {
  const file = new DataView(new Uint8Array(bytes).buffer);
  const littleEndian = file.getUint8(0) === 0x49;
  const page = file.getUint32(4, littleEndian);
  file.setUint32(page + 2 + 12 * file.getUint16(page, littleEndian), 0);
  return file.buffer;
}
