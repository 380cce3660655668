import type { Capture, Driver, GreyImage, Reading } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Rect } from "../../protocol/results.ts";
import { sameRect, union } from "../../tree/geometry.ts";
import { glyphsOf, type MonospacedReading, reconciled } from "./monospace.ts";
import { isSquarish, type Phrase, phrasesOf } from "./phrases.ts";
import { cutOut, enlarged, flanked, greyOf, tidied } from "./strips.ts";

/** A phrase that a picture shows. Its box is in pixels. */
export interface DrawnText {
  text: string;
  box: Rect;
  doubtful: boolean;
}

/** A reading below `sure` is put to a vote. One that ends below `trusted` is doubtful. */
const CONFIDENCE = { sure: 0.88, trusted: 0.6, doubted: 0.3 };
/** How a strip is enlarged for its first reading, and for the two others of a vote. */
const SIZES = [
  { height: 26, stretch: 1.15 },
  { height: 32, stretch: 1 },
  { height: 40, stretch: 1.2 },
];
/** A caret that blinks makes two pictures of each window. */
const REMEMBERED = { pictures: 4, strips: 20_000 };
/** Bounds the memory that enlarged strips take. */
const LINES_AT_ONCE = 400;
/** What borders, radio buttons and arrows come out as. */
const ICON_LIKE = /^([Il]|[|!©®«»~@&_\\'"`°]+)$/;
const USUAL_CAPITAL = 10;
const NOTHING: Reading = { text: "", confidence: 0 };

/** What an engine is given to read. `short` is the box of a short text that has been flanked. */
interface Strip {
  image: GreyImage;
  short?: Rect;
  /** It is as large as an icon, so a reading that looks like one needs no vote. */
  mayBeIcon?: boolean;
}

type Placed = MonospacedReading & { box: Rect };

/** The newest answers, also those still on their way. A failure is forgotten. */
class Memory<T> {
  private readonly answers = new Map<string, Promise<T>>();

  constructor(private readonly size: number) {}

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
    return this.texts.getOrInsert(picture, new Memory(1)).get(String(languages), async () => {
      const phrases = phrasesOf(picture);
      if (phrases.length > LIMITS.ocrPhrases) {
        const message = `The window shows more than ${LIMITS.ocrPhrases} things that may be text.`;
        throw new DesktopError("LIMIT_EXCEEDED", message, "Make it smaller, or act on it with --pixel.");
      }
      const capitals = phrases.filter(({ box }) => !isShort(box, USUAL_CAPITAL)).map(({ ascent }) => ascent);
      const capital = capitals.sort((a, b) => a - b)[capitals.length >> 1] ?? USUAL_CAPITAL;
      const boxes = phrases.flatMap(partsOf).filter((box) => !isBullet(box, capital));
      const strips = boxes.map((box): Strip => {
        const image = tidied(cutOut(picture, box));
        if (!isShort(box, capital)) return { image };
        const mayBeIcon = Math.min(box.width, box.height) > capital * 1.25;
        return { image: flanked(image, capital), short: box, mayBeIcon };
      });
      const readings = await this.readStrips(strips, languages);
      const byBox = new Map(boxes.map((box, index) => [box, readings[index] ?? NOTHING]));
      const texts = phrases.map((phrase) => withGlyphs(joined(phrase, byBox), phrase, picture));
      return withoutIcons(reconciled(texts, CONFIDENCE), capital);
    });
  }

  private readStrips(strips: Strip[], languages: string[]): Promise<Reading[]> {
    const unseen: Strip[] = [];
    const fresh = Promise.withResolvers<Reading[]>();
    const readings = strips.map((strip) =>
      this.strips.get(`${languages} ${strip.image.width} ${Bun.hash(strip.image.pixels)}`, async () => {
        const index = unseen.push(strip) - 1;
        return (await fresh.promise)[index] ?? NOTHING;
      }),
    );
    fresh.resolve(this.recognize(unseen, languages));
    return Promise.all(readings);
  }

  private async recognize(strips: Strip[], languages: string[]): Promise<Reading[]> {
    const readings = new Map(strips.map((strip): [Strip, Reading[]] => [strip, []]));
    const round = async (some: Strip[], sizes: typeof SIZES): Promise<void> => {
      const tries = some.flatMap((strip) => sizes.map((size) => ({ strip, size })));
      for (const batch of tries.values().chunks(LINES_AT_ONCE)) {
        const lines = batch.map(({ strip, size }) => enlarged(strip.image, size));
        const answers = await this.engine.recognize({ lines, languages });
        for (const [index, { strip }] of batch.entries()) {
          const answer = answers[index] ?? NOTHING;
          readings.get(strip)?.push(strip.short ? betweenFlanks(answer, strip.short) : answer);
        }
      }
    };
    await round(strips, SIZES.slice(0, 1));
    const needsVote = (strip: Strip): boolean =>
      !readings
        .get(strip)
        ?.every((first) => isSettled(first) || (strip.mayBeIcon && ICON_LIKE.test(first.text)));
    await round(strips.filter(needsVote), SIZES.slice(1));
    return [...readings.values()].map(vote);
  }
}

const partsOf = ({ before, box, after }: Phrase): Rect[] => [before ?? [], box, after ?? []].flat();

/** A character or two, an icon or a dash. */
const isShort = ({ width, height }: Rect, capital: number): boolean =>
  width < Math.max(height * 1.9, capital * 1.6);

const isBullet = (box: Rect, capital: number): boolean => isSquarish(box) && box.height < capital * 0.4;

/** Digits and lone characters always get a vote: with no dictionary to check them, an engine can be sure and wrong. */
const isSettled = ({ text, confidence }: Reading): boolean =>
  confidence >= CONFIDENCE.sure && text.length > 1 && !/\d/.test(text);

function betweenFlanks({ text, confidence }: Reading, { width, height }: Rect): Reading {
  // Cyrillic and Greek have a letter of that shape too.
  const [, inner = ""] = /^[HНΗ]{2}(.*)[HНΗ]{2}$/u.exec(text) ?? [];
  const own = inner.trim();
  // Among letters a zero is taken for one, but it is narrower.
  if (/^[Oo]{1,2}$/.test(own) && width < height * 0.86) return { text: "0", confidence };
  // In doubt between two characters of one shape, an engine gives both: "Cc".
  const isEcho = width <= height && /^((\p{L})\2|5S)$/iu.test(own);
  return { text: isEcho ? own.slice(0, 1).toUpperCase() : own, confidence };
}

/** What most readings say. Where no two agree, it is doubtful however sure the engine is. */
function vote(readings: Reading[]): Reading {
  if (readings.length === 1) return readings[0] ?? NOTHING;
  const surestFirst = readings.filter(({ text }) => text).sort((a, b) => b.confidence - a.confidence);
  const votesFor = ({ text }: Reading): number => surestFirst.filter((each) => each.text === text).length;
  const winner = surestFirst.find((reading) => votesFor(reading) > 1);
  const { doubted } = CONFIDENCE;
  if (!winner) return { text: surestFirst[0]?.text ?? "", confidence: doubted };
  // One reading that is sure of other digits is enough to doubt them.
  const digitsOf = ({ text }: Reading): string => text.replace(/\D/g, "");
  const isDisputed = surestFirst.some(
    (each) => each.confidence >= CONFIDENCE.sure && digitsOf(each) !== digitsOf(winner),
  );
  const isUnanimous = votesFor(winner) === readings.length;
  // An engine takes a sign that it does not know, such as π, for one or another that it does.
  const isStrange =
    /^[^\p{L}\p{N}]$/u.test(winner.text) && !isUnanimous && winner.confidence < CONFIDENCE.sure;
  if (isDisputed || isStrange) return { ...winner, confidence: doubted };
  // An engine that is half sure of the same word every time has read it.
  return isUnanimous && winner.text.length > 2 && winner.confidence >= doubted
    ? { ...winner, confidence: Math.max(winner.confidence, CONFIDENCE.trusted) }
    : winner;
}

/** The phrase, with those of its ends that turn out to be words. */
function joined(phrase: Phrase, readings: Map<Rect, Reading>): Placed {
  const isWord = ({ text, confidence }: Reading): boolean =>
    confidence >= CONFIDENCE.sure && /^\S*[\p{L}\p{N}]\S|\S[\p{L}\p{N}]/u.test(text);
  const parts = partsOf(phrase)
    .map((box) => ({ box, ...(readings.get(box) ?? NOTHING) }))
    .filter((part) => part.box === phrase.box || isWord(part));
  const text = parts.map(({ text }) => text).join(" ");
  const confidence = Math.min(...parts.map(({ confidence }) => confidence));
  return { text: text.trim(), confidence, box: union(parts.map(({ box }) => box)) };
}

function withGlyphs(text: Placed, { cells }: Phrase, picture: GreyImage): Placed {
  if (!cells) return text;
  const glyphs = glyphsOf(tidied(cutOut(picture, text.box)), cells.pitch, cells.baseline - text.box.y);
  return { ...text, glyphs, isProven: cells.isProven };
}

/** An icon comes out as a character or two. Those count if they are sure, or lie in line with text that is. */
function withoutIcons(all: Placed[], capital: number): DrawnText[] {
  const sure = all.filter(({ text, confidence }) => text.length > 2 && confidence >= CONFIDENCE.sure);
  const tops = new Set(sure.map(({ box }) => box.y));
  const kept = all.filter(({ text, box, confidence, glyphs = [] }) => {
    const isInLine = glyphs.length > 1 || tops.has(box.y);
    if (!text || (ICON_LIKE.test(text) && (!isInLine || box.height > capital * 1.4))) return false;
    // A large bullet, or the ruled lines of an icon.
    if (/^[-=—]+$/.test(text) && box.height > box.width * 0.8) return false;
    if (confidence >= CONFIDENCE.sure || isInLine) return true;
    const isLetter = /^\p{Lu}$/u.test(text) && Math.abs(box.height - capital) <= capital / 8;
    if (isShort(box, capital))
      return confidence >= CONFIDENCE.trusted && (isLetter || text.length > 2 || /^[\d*/()=+-]+$/.test(text));
    return confidence >= CONFIDENCE.trusted || /[\p{L}\p{N}]{3}/u.test(text);
  });
  // A small button reads as its label does, and the hole of a large letter as a letter.
  const repeats = new Set<Placed>();
  for (const outer of kept.filter(({ box }) => isSquarish(box))) {
    for (const inner of kept.filter(
      (each) => each !== outer && sameRect(union([outer.box, each.box]), outer.box),
    ))
      repeats.add(outer.text.length === 1 && inner.text.length === 1 ? inner : outer);
  }
  return kept
    .filter((each) => !repeats.has(each))
    .map(({ text, box, confidence }) => ({ text, box, doubtful: confidence < CONFIDENCE.trusted }));
}
