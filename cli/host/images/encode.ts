import type { Capture } from "../../drivers/driver.ts";
import type { Image } from "../../protocol/results.ts";
import type { Mark } from "./annotate.ts";

export interface Encoding {
  format: "png" | "jpeg";
  /** For JPEG: 1 to 100. */
  quality?: number;
  /** Shrinks a picture whose longer side is longer. */
  maxSide?: number;
  /** Scales to this many pixels across. */
  width?: number;
  marks?: Mark[];
}

export async function encodeImage(capture: Capture, encoding: Encoding): Promise<Image> {
  const { format, quality, maxSide = Number.POSITIVE_INFINITY, marks } = encoding;
  const scale = Math.min(
    (encoding.width ?? capture.width) / capture.width,
    maxSide / Math.max(capture.width, capture.height),
  );
  const width = Math.max(1, Math.round(capture.width * scale));
  const height = Math.max(1, Math.round(capture.height * scale));
  let image = new Bun.Image(capture.image);
  if (scale !== 1) image = image.resize(width, height, { fit: "fill" });
  if (marks?.length) {
    // Drawn after scaling, so that labels stay sharp and of one size.
    const [{ imageOf, rasterOf }, { annotate }] = await Promise.all([
      import("../../system/raster.ts"),
      import("./annotate.ts"),
    ]);
    const raster = await rasterOf(image);
    annotate(raster, capture.bounds, marks);
    image = imageOf(raster);
  }
  const data = await (format === "png" ? image.png() : image.jpeg({ quality })).toBase64();
  return { mimeType: `image/${format}`, width, height, data };
}
