import { DesktopError } from "../../protocol/errors.ts";
import { imageOf } from "../../system/raster.ts";
import type { Driver, GreyImage, Reading } from "../driver.ts";
import type { Call } from "./runtime.ts";

/** Vision shrinks a large picture, so lines go to it on sheets of about this height. */
const SHEET = { height: 1_200, leastWidth: 400 };
/** Vision gives right text 0.5 or more, and icons 0.3. */
const FAIR = { vision: 0.5, ours: 0.7 };

/** Reads lines with Vision, whose first request loads a model and can take half a minute. */
export function recognition(call: Call): Pick<Driver, "recognize" | "prepareRecognition"> {
  let loading: Promise<unknown> | undefined;

  async function readSheet(lines: GreyImage[], languages: string[]): Promise<Reading[]> {
    const pitch = Math.max(...lines.map(({ height }) => height));
    const found = await call("recognizeText", { png: await sheetOf(lines, pitch), languages });
    // Its boxes run from 0 to 1, from the bottom left.
    const rows = Map.groupBy(
      found.toSorted((a, b) => a.box[0] - b.box[0]),
      ({ box: [, y, , height] }) => Math.floor((1 - y - height / 2) * lines.length),
    );
    return lines.map((_, row) => {
      const parts = rows.get(row) ?? [{ text: "", confidence: 0 }];
      const least = Math.min(...parts.map(({ confidence }) => confidence));
      const confidence = least >= FAIR.vision ? Math.max(least, FAIR.ours) : least;
      return { text: parts.map(({ text }) => text).join(" "), confidence };
    });
  }

  /** Vision knows "de-DE" and "zh-Hans", and may pass over a tag that it does not know. */
  async function supported(tags: string[]): Promise<string[]> {
    const known = tags.length > 0 ? await call("recognitionLanguages", {}) : [];
    return tags.map((tag) => {
      const wanted = tag.toLowerCase().replaceAll("_", "-");
      const match = [wanted, wanted.split("-")[0]]
        .map((start) => known.find((each) => `${each.toLowerCase()}-`.startsWith(`${start}-`)))
        .find(Boolean);
      if (match) return match;
      const hint = `It reads: ${known.join(", ")}.`;
      throw new DesktopError("MISSING_PROGRAM", `This macOS cannot read the language ${tag}.`, hint);
    });
  }

  return {
    async prepareRecognition() {
      // A picture with no text might leave the recogniser unloaded, so this one shows "HHH".
      const [width, height] = [150, 60];
      const pixels = Uint8Array.from({ length: width * height }, (_, at) => {
        const [x, y] = [(at % width) % 50, Math.floor(at / width)];
        const isLetter = x >= 10 && x < 40 && y >= 10 && y < 50;
        return isLetter && (x < 15 || x >= 35 || Math.abs(y - 30) < 3) ? 0 : 255;
      });
      // A failure shows again, with its cause, in the request that follows.
      loading ??= readSheet([{ width, height, pixels }], []).catch(() => undefined);
      await loading;
    },
    async recognize({ lines, languages }) {
      const tags = await supported(languages);
      const tallest = Math.max(...lines.map(({ height }) => height));
      const perSheet = Math.max(Math.floor(SHEET.height / tallest), 1);
      const readings: Reading[] = [];
      for (const sheet of lines.values().chunks(perSheet)) readings.push(...(await readSheet(sheet, tags)));
      return readings;
    },
  };
}

/** A PNG, in base64, with each line in a row of its own. */
function sheetOf(lines: GreyImage[], pitch: number): Promise<string> {
  const size = {
    width: Math.max(SHEET.leastWidth, ...lines.map(({ width }) => width)),
    height: pitch * lines.length,
  };
  const sheet = { ...size, data: Buffer.alloc(4 * size.width * size.height, 255) };
  lines.forEach(({ pixels, width, height }, row) => {
    const top = row * pitch + Math.floor((pitch - height) / 2);
    pixels.forEach((grey, at) => {
      const start = 4 * ((top + Math.floor(at / width)) * size.width + (at % width));
      if (grey < 255) sheet.data.fill(grey, start, start + 3);
    });
  });
  return imageOf(sheet).png().toBase64();
}
