import { fileURLToPath, pathToFileURL } from "node:url";
import type { ClipboardContent, Driver } from "../driver.ts";
import type { Call, PasteboardItems } from "./runtime.ts";

const TEXT = "public.utf8-plain-text";
const FILE = "public.file-url";
/** By the convention of nspasteboard.org, clipboard managers keep nothing that has this type. */
const TRANSIENT = "org.nspasteboard.TransientType";
const IMAGE_TYPES = new Map([
  ["public.png", "image/png"],
  ["public.jpeg", "image/jpeg"],
  ["public.tiff", "image/tiff"],
]);
const TYPES = { text: [TEXT], files: [FILE], image: [...IMAGE_TYPES.keys()], saved: undefined };
/** Room for a Retina screenshot as TIFF. */
const MAX_BYTES = 128 * 1024 * 1024;

const encode = (text: string): string => Buffer.from(text).toString("base64");
const decode = (data: string): string => Buffer.from(data, "base64").toString();

function itemsOf(content: ClipboardContent): PasteboardItems {
  switch (content.format) {
    case "saved":
      return content.items;
    case "text":
      return [[{ type: TEXT, data: encode(content.text) }]];
    case "files":
      return content.paths.map((path) => [{ type: FILE, data: encode(pathToFileURL(path).href) }]);
    case "image":
      return [
        [...IMAGE_TYPES]
          .filter(([, mimeType]) => mimeType === content.mimeType)
          .map(([type]) => ({ type, data: content.data })),
      ];
  }
}

export function clipboard(
  call: Call,
): Pick<Driver, "clipboardChangeCount" | "readClipboard" | "writeClipboard"> {
  return {
    clipboardChangeCount: () => call("pasteboardCount", {}),

    async readClipboard(format) {
      const items = (await call("readPasteboard", { types: TYPES[format], maxBytes: MAX_BYTES })).filter(
        (item) => item.length > 0,
      );
      const entries = items.flat();
      const [first] = entries;
      if (!first) return null;
      if (format === "saved") return { format, items };
      if (format === "image")
        return { format, mimeType: IMAGE_TYPES.get(first.type) ?? "", data: first.data };
      const texts = entries.map(({ data }) => decode(data));
      return format === "text"
        ? { format, text: texts.join("\n") }
        : { format, paths: texts.map((url) => fileURLToPath(url)) };
    },

    writeClipboard({ content, transient }) {
      const marks = transient ? [{ type: TRANSIENT, data: "" }] : [];
      return call("writePasteboard", { items: itemsOf(content).map((item) => [...item, ...marks]) });
    },
  };
}
