import { imageSize } from "image-size";
import { DesktopError } from "../../protocol/errors.ts";
import type { ClipboardResult, Size } from "../../protocol/results.ts";
import { orElse } from "../../system/failures.ts";
import { flattenOnWhite, imageOf, type Raster, rasterOf } from "../../system/raster.ts";

type Source = NonNullable<ClipboardResult["source"]>;

const SOURCE_PIXELS = 64_000_000;
const PREVIEW_BYTES = 900_000;
const PREVIEW_SIDE = 1_600;
/** Tried in turn when a PNG would be too large. */
const JPEG_SIDES = [PREVIEW_SIDE, 1_200, 800];

const KINDS = new Map([
  ["png", { mimeType: "image/png", uti: "public.png" }],
  ["jpg", { mimeType: "image/jpeg", uti: "public.jpeg" }],
  ["tiff", { mimeType: "image/tiff", uti: "public.tiff" }],
]);

/** Decodes it too, so that a damaged file never reaches the clipboard. */
export async function identifyImage(bytes: Uint8Array): Promise<Source> {
  const source = readHeader(bytes);
  await shrunk(bytes, source, 1);
  return source;
}

/** A preview, unless `wholeAs` asks for the picture at its full size. */
export async function imageForReply(
  bytes: Uint8Array,
  wholeAs?: "png" | "jpeg",
): Promise<Pick<ClipboardResult, "source" | "image">> {
  const source = readHeader(bytes);
  const data = await (wholeAs ? whole(bytes, source, wholeAs) : preview(bytes, source));
  const { width, height, format } = await new Bun.Image(data).metadata();
  const mimeType = format === "png" ? "image/png" : "image/jpeg";
  const changes = { resized: longSide({ width, height }) < longSide(source), reencoded: data !== bytes };
  return {
    source,
    image: { mimeType, width, height, data: data.toBase64(), bytes: data.length, ...changes },
  };
}

const longSide = ({ width, height }: Size): number => Math.max(width, height);

async function whole(bytes: Uint8Array, source: Source, format: "png" | "jpeg"): Promise<Uint8Array> {
  if (source.mimeType === `image/${format}`) return bytes;
  const png = await shrunk(bytes, source, longSide(source));
  return format === "png"
    ? png
    : imageOf(await onWhite(png))
        .jpeg()
        .bytes();
}

async function preview(bytes: Uint8Array, source: Source): Promise<Uint8Array> {
  const fitsAsItIs = longSide(source) <= PREVIEW_SIDE && bytes.length <= PREVIEW_BYTES;
  if (fitsAsItIs && source.mimeType !== "image/tiff" && source.orientation === 1) return bytes;

  const png = await shrunk(bytes, source, PREVIEW_SIDE);
  if (png.length <= PREVIEW_BYTES) return png;
  const raster = await onWhite(png);
  let jpeg = png;
  for (const side of JPEG_SIDES) {
    jpeg = await within(imageOf(raster), side).jpeg({ quality: 70 }).bytes();
    if (jpeg.length <= PREVIEW_BYTES) break;
  }
  return jpeg;
}

/** A JPEG has no transparency. */
async function onWhite(png: Uint8Array): Promise<Raster> {
  const raster = await rasterOf(new Bun.Image(png));
  flattenOnWhite(raster);
  return raster;
}

function readHeader(bytes: Uint8Array): Source {
  const header = orElse(undefined, () => imageSize(bytes));
  const kind = KINDS.get(header?.type ?? "");
  if (!header || !kind)
    throw new DesktopError(
      "INVALID_REQUEST",
      "The image is no PNG, JPEG or TIFF.",
      "Convert it to one of those.",
    );
  const { width, height, orientation = 1 } = header;
  if (width * height > SOURCE_PIXELS) {
    const message = `The image is ${width}×${height}, and may have at most ${SOURCE_PIXELS / 1e6} million pixels.`;
    throw new DesktopError("LIMIT_EXCEEDED", message, "Make it smaller.");
  }
  return { ...kind, width, height, bytes: bytes.length, orientation };
}

/** Upright, as a PNG no longer than `side`. */
async function shrunk(bytes: Uint8Array, source: Source, side: number): Promise<Uint8Array> {
  try {
    const image =
      source.mimeType === "image/tiff"
        ? (await import("./tiff.ts")).decodeTiff(bytes, source.orientation)
        : new Bun.Image(bytes);
    return await within(image, side).png().bytes();
  } catch {
    throw new DesktopError("INVALID_REQUEST", "The image is damaged or cut short.", "Save it again.");
  }
}

function within(image: Bun.Image, side: number): Bun.Image {
  return image.resize(side, side, { fit: "inside", withoutEnlargement: true });
}
