import type { Capture, Driver, GreyImage, InWindow } from "../../drivers/driver.ts";
import type { Node, Ref } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { contains, linesAmong, pointIn } from "../../tree/geometry.ts";
import type { DrawnText, TextReader } from "./reader.ts";
import { fingerprintOf, grown } from "./strips.ts";

/** What a request says about reading pixels. A snapshot passes it on to the requests that name it. */
export interface OcrSettings {
  /** Also read the pixels of a window that has a tree. */
  ocr?: boolean;
  ocr_languages?: string[];
}

/** What names a text: its place in pixels, and its words. If others read the same, also those of its line. */
type Identity = [x: number, y: number, text: string, line?: string];

/** A text as it was last read, with the pixels that it and its surroundings had. */
interface ReadText {
  identity: Identity;
  drawn: DrawnText;
  area: Rect;
  picture: GreyImage;
}

const PREFIX = "ocr:";
/** How often a text whose pixels change while it is read is read again. */
const REREADS = 3;

export const isDrawn = (ref: Ref): boolean => ref.startsWith(PREFIX);

/** The text that windows draw, as nodes. One serves one request. */
export class WindowText {
  /** Whether this request has looked at pixels, of whose changes no app tells. */
  hasLooked = false;
  private readonly known = new Map<Ref, ReadText>();
  private prepared?: Promise<void>;

  constructor(
    private readonly driver: Pick<Driver, "capture">,
    private readonly reader: TextReader,
    readonly settings: OcrSettings,
    /** Waits until the engine has loaded. */
    private readonly prepare: () => Promise<void> | undefined,
  ) {}

  /** In reading order. */
  async nodes(where: InWindow): Promise<Node[]> {
    this.hasLooked = true;
    this.prepared ??= this.prepare();
    await this.prepared;
    const capture = await this.driver.capture(where);
    return (await this.look(capture)).map((read) => {
      const ref = PREFIX + JSON.stringify(read.identity);
      this.known.set(ref, read);
      return nodeOf(ref, read.drawn, capture);
    });
  }

  /**
   * Each text, or null where its place no longer shows it. Reading takes time, so the answer always rests
   * on a last comparison of its pixels with those that were read.
   */
  async describe(where: InWindow, refs: Ref[]): Promise<(Node | null)[]> {
    for (let rereads = 0, wanted = refs; ; rereads++) {
      const capture = await this.driver.capture(where);
      const picture = await this.reader.pictureOf(capture);
      const changed = wanted.filter((ref) => !looksTheSame(this.known.get(ref), picture));
      for (const ref of changed) this.known.delete(ref);
      if (changed.length > 0 && rereads < REREADS) {
        const byText = Map.groupBy(await this.look(capture), ({ drawn }) => drawn.text);
        for (const ref of changed) {
          const [x, y, text, line] = JSON.parse(ref.slice(PREFIX.length)) as Identity;
          const same = byText
            .get(text)
            ?.find(({ drawn, identity }) => contains(drawn.box, { x, y }) && identity[3] === line);
          if (same) this.known.set(ref, same);
        }
        wanted = refs.filter((ref) => this.known.has(ref));
        if (changed.some((ref) => this.known.has(ref))) continue;
      }
      return refs.map((ref) => {
        const read = this.known.get(ref);
        return read ? nodeOf(ref, read.drawn, capture) : null;
      });
    }
  }

  private async look(capture: Capture): Promise<ReadText[]> {
    const picture = await this.reader.pictureOf(capture);
    const texts = await this.reader.read(picture, this.settings.ocr_languages ?? []);
    const twins = Map.groupBy(texts, ({ text }) => text);
    return linesAmong(texts, ({ box }) => box).flatMap((line) => {
      const lineText = Bun.hash(line.map(({ text }) => text).join("\t")).toString(36);
      return line.map((drawn): ReadText => {
        const { text, box } = drawn;
        const { x, y } = pointIn(box);
        // Only the rest of its line tells one "Delete" from the next.
        const wholeLine = { ...box, x: 0, width: picture.width };
        if (twins.get(text)?.length !== 1)
          return { identity: [x, y, text, lineText], drawn, picture, area: wholeLine };
        // With room for a word that may be added, as "Save" becomes "Save all".
        return { identity: [x, y, text], drawn, picture, area: grown(box, box.height, 0) };
      });
    });
  }
}

function looksTheSame(read: ReadText | undefined, now: GreyImage): boolean {
  if (!read) return false;
  const { picture, area } = read;
  return picture === now || fingerprintOf(picture, area) === fingerprintOf(now, area);
}

function nodeOf(ref: Ref, { text, box, doubtful }: DrawnText, { bounds, width }: Capture): Node {
  const inPoints = (pixels: number): number => Math.round((pixels * bounds.width) / width);
  return {
    ref,
    role: "staticText",
    nativeRole: "",
    name: text,
    ocr: doubtful ? "doubtful" : "sure",
    bounds: {
      x: bounds.x + inPoints(box.x),
      y: bounds.y + inPoints(box.y),
      width: Math.max(inPoints(box.width), 1),
      height: Math.max(inPoints(box.height), 1),
    },
    visibility: "showing",
    enabled: true,
  };
}
