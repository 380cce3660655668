import type { Image } from "../../protocol/results.ts";
import { usageError } from "../../terminal/exit.ts";
import { isTerminal, STDOUT, write } from "../../terminal/streams.ts";
import { sourceName, writerFor } from "./files.ts";

export type SavedImage = Omit<Image, "data"> & { path: string };

export interface ImageFile {
  format: "png" | "jpeg";
  save(image: Image): SavedImage;
}

/** Call it before asking for the image: a path that cannot be written is a usage error. */
export function imageFile(name: string): ImageFile {
  const format = /\.png$/i.test(name) ? "png" : /\.jpe?g$/i.test(name) ? "jpeg" : undefined;
  if (!format) {
    throw usageError(`${sourceName(name)} is no name for an image file.`, "End it in .png, .jpg or .jpeg.");
  }
  const writeFile = writerFor(name);
  return {
    format,
    save: ({ data, ...image }) => ({ ...image, path: writeFile(Buffer.from(data, "base64")) }),
  };
}

/** The same, where `-` is a PNG on stdout. */
export function imageOutput(name: string, json: boolean): ImageFile {
  if (name !== "-") return imageFile(name);
  if (json) throw usageError("The image and --json cannot both go to stdout.", "Give -o a file name.");
  if (isTerminal(STDOUT))
    throw usageError("An image is not for a terminal.", "Redirect stdout, or give -o a file name.");
  return {
    format: "png",
    save({ data, ...image }) {
      write(STDOUT, Buffer.from(data, "base64"));
      return { ...image, path: name };
    },
  };
}
