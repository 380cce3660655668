import { fileURLToPath, pathToFileURL } from "node:url";
import type { ClipboardFormat } from "../../../../protocol/vocabulary.ts";
import { orElse } from "../../../../system/failures.ts";
import type { ClipboardContent } from "../../../driver.ts";
import type { Reader } from "./reader.ts";

const UTF8_TYPES = ["UTF8_STRING", "text/plain;charset=utf-8", "text/plain"];
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/tiff"];
const URI_LIST = "text/uri-list";
/** Targets that hold no content. Asking for some makes the owner act, and GTK's holds only a memory address. */
const NOT_CONTENT =
  /^(TARGETS|TIMESTAMP|MULTIPLE|SAVE_TARGETS|DELETE|INSERT_SELECTION|INSERT_PROPERTY|TEXT|GTK_TEXT_BUFFER_CONTENTS)$/;

/** The content under each type name that apps may ask for. */
export async function offersFor(content: ClipboardContent): Promise<Map<string, Buffer>> {
  switch (content.format) {
    case "text":
      return textOffers(content.text);
    case "image": {
      const data = Buffer.from(content.data, "base64");
      const offers = new Map<string, Buffer>([[content.mimeType, data]]);
      // Browsers paste nothing but PNG.
      if (content.mimeType === "image/jpeg")
        offers.set("image/png", await new Bun.Image(data).png().buffer());
      return offers;
    }
    case "files": {
      const urls = content.paths.map((path) => pathToFileURL(path).href);
      return new Map([
        [URI_LIST, Buffer.from(urls.map((url) => `${url}\r\n`).join(""))],
        ["x-special/gnome-copied-files", Buffer.from(["copy", ...urls].join("\n"))],
        ...textOffers(content.paths.join("\n")),
      ]);
    }
    case "saved":
      return new Map(content.items.flat().map(({ type, data }) => [type, Buffer.from(data, "base64")]));
  }
}

function textOffers(text: string): Map<string, Buffer> {
  const utf8 = Buffer.from(text);
  const offers = new Map<string, Buffer>(UTF8_TYPES.map((type) => [type, utf8]));
  if (!/[\u0100-\uffff]/.test(text)) offers.set("STRING", Buffer.from(text, "latin1"));
  return offers;
}

export async function contentIn(
  reader: Reader,
  format: ClipboardFormat | "saved",
): Promise<ClipboardContent | null> {
  const offered = await reader.types();
  const first = async (types: string[]) => {
    for (const type of types.filter((name) => offered.includes(name))) {
      const property = await reader.read(type);
      if (property) return { type, data: property.data };
    }
    return undefined;
  };
  switch (format) {
    case "text": {
      const found = await first([...UTF8_TYPES, "STRING"]);
      if (!found) return null;
      return { format, text: found.data.toString(found.type === "STRING" ? "latin1" : "utf8") };
    }
    case "image": {
      const found = await first(offered.filter((type) => IMAGE_TYPES.includes(type)));
      return found ? { format, mimeType: found.type, data: found.data.toString("base64") } : null;
    }
    case "files": {
      const paths = ((await first([URI_LIST]))?.data.toString() ?? "").split(/[\r\n\0]+/).flatMap(localPath);
      return paths.length > 0 ? { format, paths } : null;
    }
    case "saved": {
      const item: { type: string; data: string }[] = [];
      for (const type of offered.filter((name) => !NOT_CONTENT.test(name))) {
        const property = await reader.read(type);
        // Data of 16 or 32 bits names resources in the X server, which end with their owner.
        if (property?.format === 8) item.push({ type, data: property.data.toString("base64") });
      }
      return { format, items: item.length > 0 ? [item] : [] };
    }
  }
}

const localPath = (url: string): string[] => orElse([], () => [fileURLToPath(url)]);
