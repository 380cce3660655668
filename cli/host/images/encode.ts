import type { Capture } from "../../drivers/driver.ts";
import type { Image } from "../../protocol/results.ts";
import type { Mark } from "./annotate.ts";

export interface Encoding {
  format: "png" | "jpeg";
  /** For JPEG: 1 to 100. */
  quality?: number;
  /** Shrinks a picture whose longer side is longer. */
  maxSide?: number;
  /** Scales to one pixel for each screen point. */
  inPoints?: boolean;
  marks?: Mark[];
}

export async function encodeImage(capture: Capture, encoding: Encoding): Promise<Image> {
  const { format, quality, maxSide = Number.POSITIVE_INFINITY, marks } = encoding;
  const fullScale = encoding.inPoints ? Math.round(capture.bounds.width) / capture.width : 1;
  const scale = Math.min(fullScale, maxSide / Math.max(capture.width, capture.height));
  const width = Math.max(1, Math.round(capture.width * scale));
  const height = Math.max(1, Math.round(capture.height * scale));
  let image = new Bun.Image(capture.image);
  if (scale !== 1) image = image.resize(width, height, { fit: "fill" });
  if (marks?.length) {
    // Drawn after scaling, so that labels stay sharp and of one size.
    image = await (await import("./annotate.ts")).annotate(image, capture.bounds, marks);
  }
  const data = await (format === "png" ? image.png() : image.jpeg({ quality })).toBase64();
  return { mimeType: `image/${format}`, width, height, data };
}
