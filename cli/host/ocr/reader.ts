import type { Capture, Driver, GreyImage, Reading } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Rect } from "../../protocol/results.ts";
import { sameRect, union } from "../../tree/geometry.ts";
import { isSquarish, type Phrase, phrasesOf } from "./phrases.ts";
import { cutOut, enlarged, greyOf, tidied, tripled } from "./strips.ts";

/** A phrase that a picture shows. Its box is in pixels. */
export interface DrawnText {
  text: string;
  box: Rect;
  doubtful: boolean;
}

/** A reading below `sure` is put to a vote. One that ends below `trusted` is doubtful. */
const CONFIDENCE = { sure: 0.88, trusted: 0.6 };
/** How a strip is enlarged for the first reading, and for the two others of a vote. */
const FIRST = { height: 26, stretch: 1.15 };
const OTHERS = [
  { height: 32, stretch: 1 },
  { height: 40, stretch: 1.2 },
];
/** A caret that blinks makes two pictures of each window. */
const REMEMBERED = { pictures: 4, strips: 20_000 };
const NOTHING: Reading = { text: "", confidence: 0 };

/** The newest answers, also those still on their way. A failure is forgotten. */
class Memory<T> {
  private readonly answers = new Map<string, Promise<T>>();

  constructor(private readonly size: number) {}

  has(key: string): boolean {
    return this.answers.has(key);
  }

  get(key: string, work: () => Promise<T>): Promise<T> {
    const known = this.answers.get(key);
    const answer = known ?? work();
    if (!known) answer.catch(() => this.answers.delete(key));
    this.answers.delete(key);
    this.answers.set(key, answer);
    const [oldest = ""] = this.answers.keys();
    if (this.answers.size > this.size) this.answers.delete(oldest);
    return answer;
  }
}

/** Reads the text in pictures. The engine sees only phrases whose pixels it has not seen before. */
export class TextReader {
  private readonly pictures = new Memory<GreyImage>(REMEMBERED.pictures);
  private readonly texts = new WeakMap<GreyImage, Memory<DrawnText[]>>();
  private readonly strips = new Memory<Reading>(REMEMBERED.strips);

  constructor(private readonly engine: Pick<Driver, "recognize">) {}

  /** The same object for the same pixels. */
  pictureOf(capture: Capture): Promise<GreyImage> {
    return this.pictures.get(String(Bun.hash(capture.image)), () => greyOf(capture));
  }

  read(picture: GreyImage, languages: string[]): Promise<DrawnText[]> {
    const known = this.texts.get(picture) ?? new Memory(1);
    this.texts.set(picture, known);
    return known.get(String(languages), async () => {
      const phrases = phrasesOf(picture);
      if (phrases.length > LIMITS.ocrPhrases) {
        const message = `The window shows more than ${LIMITS.ocrPhrases} things that may be text.`;
        throw new DesktopError("LIMIT_EXCEEDED", message, "Make it smaller, or act on it with --pixel.");
      }
      const boxes = phrases.flatMap(({ before, box, after }) => [before ?? [], box, after ?? []].flat());
      const readings = await this.readStrips(
        boxes.map((box) => tidied(cutOut(picture, box))),
        languages,
      );
      const byBox = new Map(boxes.map((box, index) => [box, readings[index] ?? NOTHING]));
      return withoutIcons(phrases.map((phrase) => joined(phrase, byBox)));
    });
  }

  private readStrips(strips: GreyImage[], languages: string[]): Promise<Reading[]> {
    const keyed = strips.map(
      (strip) => [`${languages} ${strip.width} ${Bun.hash(strip.pixels)}`, strip] as const,
    );
    const unseen = new Map(keyed.filter(([key]) => !this.strips.has(key)));
    const places = new Map([...unseen.keys()].map((key, index) => [key, index]));
    const fresh = this.recognize([...unseen.values()], languages);
    // Remembered ones go first, so that making room for a new one cannot push them out.
    for (const [key] of keyed) if (!unseen.has(key)) this.strips.get(key, async () => NOTHING);
    return Promise.all(
      keyed.map(([key]) => this.strips.get(key, async () => (await fresh)[places.get(key) ?? -1] ?? NOTHING)),
    );
  }

  private async recognize(strips: GreyImage[], languages: string[]): Promise<Reading[]> {
    const ask = async (lines: GreyImage[]): Promise<Reading[]> =>
      lines.length > 0 ? this.engine.recognize({ lines, languages }) : [];
    const first = await ask(strips.map((strip) => enlarged(strip, FIRST)));
    const unsettled = new Set(strips.filter((_, index) => !isSettled(first[index] ?? NOTHING)));
    const others = await ask(
      [...unsettled].flatMap((strip) =>
        OTHERS.map((size) => enlarged(isSquarish(strip) ? tripled(strip) : strip, size)),
      ),
    );
    return strips.map((strip, index) => {
      const one = first[index] ?? NOTHING;
      if (!unsettled.has(strip)) return one;
      const more = others.splice(0, OTHERS.length);
      return vote([one, ...(isSquarish(strip) ? more.map(oneOfThree) : more)]);
    });
  }
}

/** No spelling tells an engine that it has misread a digit or a lone character, so it may be sure and wrong. */
const isSettled = ({ text, confidence }: Reading): boolean =>
  confidence >= CONFIDENCE.sure && text.length > 1 && !/\d/.test(text);

function oneOfThree({ text, confidence }: Reading): Reading {
  const [, one] = /^(.+?) ?\1 ?\1$/u.exec(text) ?? [];
  return one ? { text: one, confidence } : NOTHING;
}

/** What most readings say. Where no two agree, it is doubtful however sure the engine is. */
function vote(readings: Reading[]): Reading {
  const surestFirst = readings.filter(({ text }) => text).sort((a, b) => b.confidence - a.confidence);
  const votesFor = ({ text }: Reading): number => surestFirst.filter((each) => each.text === text).length;
  const winner = surestFirst.find((reading) => votesFor(reading) > 1);
  if (!winner) {
    const { text, confidence } = surestFirst[0] ?? NOTHING;
    return { text, confidence: Math.min(confidence, CONFIDENCE.trusted / 2) };
  }
  // An engine that is half sure of the same word every time has read it.
  const isUnanimous = votesFor(winner) === readings.length && winner.text.length > 2;
  const least = isUnanimous && winner.confidence >= CONFIDENCE.trusted / 2 ? CONFIDENCE.trusted : 0;
  return { ...winner, confidence: Math.max(winner.confidence, least) };
}

/** The phrase, with those of its ends that turn out to be words. */
function joined({ before, box, after }: Phrase, readings: Map<Rect, Reading>): Reading & { box: Rect } {
  const parts = [before ?? [], box, after ?? []]
    .flat()
    .map((part) => ({ box: part, ...(readings.get(part) ?? NOTHING) }))
    .filter(
      (part) =>
        part.box === box ||
        (part.confidence >= CONFIDENCE.sure && /^\S*[\p{L}\p{N}]\S|\S[\p{L}\p{N}]/u.test(part.text)),
    );
  return {
    text: parts
      .map(({ text }) => text)
      .join(" ")
      .trim(),
    box: union(parts.map((part) => part.box)),
    confidence: Math.min(...parts.map(({ confidence }) => confidence)),
  };
}

/** An icon comes out as a character or two. Those count if they are sure, or lie in line with text that is. */
function withoutIcons(all: (Reading & { box: Rect })[]): DrawnText[] {
  const tops = new Set(
    all
      .filter(({ text, confidence }) => text.length > 2 && confidence >= CONFIDENCE.sure)
      .map(({ box }) => box.y),
  );
  const kept = all.filter(({ text, box, confidence }) => {
    if (!text || (/^[|Il!]$/.test(text) && !tops.has(box.y))) return false;
    if (confidence >= CONFIDENCE.sure || tops.has(box.y)) return true;
    if (isSquarish(box)) return confidence >= CONFIDENCE.trusted && /^\d+$/.test(text);
    return confidence >= CONFIDENCE.trusted || /[\p{L}\p{N}]{3}/u.test(text);
  });
  // A small button reads as its label does, and the hole of a large letter as a letter.
  const repeats = new Set(
    kept
      .filter(({ box }) => isSquarish(box))
      .flatMap((outer) =>
        kept
          .filter((inner) => inner !== outer && sameRect(union([outer.box, inner.box]), outer.box))
          .map((inner) => (outer.text.length === 1 && inner.text.length === 1 ? inner : outer)),
      ),
  );
  return kept
    .filter((each) => !repeats.has(each))
    .map(({ text, box, confidence }) => ({ text, box, doubtful: confidence < CONFIDENCE.trusted }));
}
