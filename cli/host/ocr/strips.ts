// biome-ignore-all lint/style/noNonNullAssertion: loops over pixels

import type { Capture, GreyImage } from "../../drivers/driver.ts";
import type { Rect, Size } from "../../protocol/results.ts";
import { clip, rasterOf } from "../../system/raster.ts";

/** A strip is this much larger than its box on each side, which takes in the faint edges of its letters. */
export const RIM = 1;
const FAINT = 20;
/** In a strip, a darker pixel is part of a letter. */
const INK = 128;
/** Pairs of neighbouring characters. Fewer may keep an even distance by chance. */
const FEWEST_FOR_PITCH = 7;
const FEWEST_DOTS = 7;

export function grown({ x, y, width, height }: Rect, across: number, down: number): Rect {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

export async function greyOf({ image }: Capture): Promise<GreyImage> {
  const { data, width, height } = await rasterOf(new Bun.Image(image));
  const pixels = new Uint8Array(width * height);
  for (let at = 0; at < pixels.length; at++)
    pixels[at] = (77 * data[4 * at]! + 150 * data[4 * at + 1]! + 29 * data[4 * at + 2]!) >> 8;
  eraseDots(pixels, 1, width);
  eraseDots(pixels, width, 1);
  return { pixels, width, height };
}

/** Takes out the dotted lines of a focus ring, which would join the letters that touch them. */
function eraseDots(pixels: Uint8Array, along: number, across: number): void {
  const isPair = (at: number, dot: number, gap: number): boolean =>
    pixels[at] === dot && pixels[at + along] === gap;
  // The strokes of "mmm" alternate too, but are more than one pixel long.
  const isDot = (at: number, dot: number, gap: number): boolean =>
    isPair(at, dot, gap) && !isPair(at - across, dot, gap) && !isPair(at + across, dot, gap);
  for (let start = 0, end = pixels.length - 3 * along; start < end; start++) {
    const [dot, gap] = [pixels[start]!, pixels[start + along]!];
    if (Math.abs(dot - gap) <= FAINT) continue;
    let dots = 0;
    while (isDot(start + 2 * dots * along, dot, gap)) dots++;
    if (dots < FEWEST_DOTS) continue;
    // The run may have begun on a gap. The paper is the colour that more pixels beside it have.
    const run = Array.from({ length: 2 * dots }, (_, each) => start + each * along);
    const besides = (grey: number): number =>
      run.filter((at) => pixels[at - across] === grey || pixels[at + across] === grey).length;
    const paper = besides(dot) > besides(gap) ? dot : gap;
    for (const at of run) pixels[at] = paper;
  }
}

/** The box as black on white, whatever its colours. */
export function cutOut(picture: GreyImage, box: Rect): GreyImage {
  const strip = crop(picture, grown(box, RIM, RIM));
  const { pixels, width, height } = strip;
  const rim = pixels.filter((_, at) => at < width || at >= pixels.length - width || (at + 1) % width < 2);
  const around = commonest(rim).grey;
  const inside = commonest(pixels);
  // The box is that of a highlight, on which the text lies.
  if (Math.abs(inside.grey - around) > FAINT && inside.share > 0.4 && width > 2 * height) {
    const within = crop(strip, { x: RIM, y: RIM, width: box.width, height: box.height });
    const corners = [0, within.width - 1, within.pixels.length - 1].map((at) => within.pixels[at]);
    const size = { width: within.width + 2 * RIM, height: within.height + 2 * RIM };
    if (corners.includes(inside.grey)) return blackOnWhite(centred(within, size, inside.grey), inside.grey);
  }
  return blackOnWhite(strip, around);
}

/** Differs when the shapes in an area do, but not when only their colours do, as under the pointer. */
export function fingerprintOf(picture: GreyImage, area: Rect): number | bigint {
  return Bun.hash(cutOut(picture, area).pixels.map((grey) => Number(grey < INK)));
}

function crop(picture: GreyImage, box: Rect): GreyImage {
  const { x, y, width, height } = clip(box, picture);
  const pixels = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    const start = (y + row) * picture.width + x;
    pixels.set(picture.pixels.subarray(start, start + width), row * width);
  }
  return { pixels, width, height };
}

/** The image in the middle of a larger one that is of one grey. */
function centred(inner: GreyImage, { width, height }: Size, grey: number): GreyImage {
  const pixels = new Uint8Array(width * height).fill(grey);
  const [left, top] = [(width - inner.width) >> 1, (height - inner.height) >> 1];
  for (let y = 0; y < inner.height; y++)
    pixels.set(inner.pixels.subarray(y * inner.width, (y + 1) * inner.width), (top + y) * width + left);
  return { pixels, width, height };
}

function commonest(pixels: Uint8Array): { grey: number; share: number } {
  const counts = new Uint32Array(256);
  for (const grey of pixels) counts[grey]!++;
  const most = Math.max(...counts);
  return { grey: counts.indexOf(most), share: most / pixels.length };
}

function blackOnWhite({ pixels, ...size }: GreyImage, paper: number): GreyImage {
  const sign = Math.sign(pixels.reduce((sum, grey) => sum + grey - paper, 0));
  const ink = pixels.reduce((most, grey) => Math.max(most, sign * (grey - paper)), 1);
  return { ...size, pixels: pixels.map((grey) => 255 - (255 * Math.max(sign * (grey - paper), 0)) / ink) };
}

/** Whether it is a solid shape, as an arrow, a block cursor or a radio button is and no letter. */
export function isFilled(picture: GreyImage, box: Rect): boolean {
  const { x, y, width, height } = box;
  if (Math.min(width, height) < 5 || width < height * 0.42 || width > height * 2.2) return false;
  const middle = crop(picture, grown(box, -(width >> 2), -(height >> 2)));
  const { grey, share } = commonest(middle.pixels);
  const paper = picture.pixels[Math.max(y - RIM, 0) * picture.width + Math.max(x - RIM, 0)]!;
  return share >= 0.7 && Math.abs(grey - paper) > FAINT;
}

/** Whether it is a disc, a diamond or a square of one colour, which even a bold "x" or "o" is not. */
export function isSolid(picture: GreyImage, box: Rect): boolean {
  const { x, y, width, height } = box;
  const row = crop(picture, { x, y: y + (height >> 1), width, height: 1 });
  const column = crop(picture, { x: x + (width >> 1), y, width: 1, height });
  return [row, column].every(({ pixels }) => commonest(pixels).share >= 0.75) && isFilled(picture, box);
}

/** Whether it is the arrow of a drop-down list, which is like a "v" but far wider than it is tall. */
export function isChevron(picture: GreyImage, box: Rect): boolean {
  if (box.height < 4 || box.width < box.height * 1.4 || box.width > box.height * 2.2) return false;
  const columns = inkOf(cutOut(picture, box)).filter((rows) => rows.length > 0);
  const [middle, lowest] = [(columns.length - 1) / 2, Math.max(...columns.flat())];
  return columns.every(
    (rows, x) =>
      rows.at(-1)! - rows[0]! < Math.min(rows.length, box.height * 0.7) &&
      Math.abs(lowest - Math.abs(x - middle) - rows.at(-1)!) <= 1.5,
  );
}

/**
 * Puts "HH" on both sides, as high as the window's capitals. An engine takes the size and the baseline of
 * text from its line, and so skips or misreads a character that stands alone.
 */
export function flanked(strip: GreyImage, capital: number): GreyImage {
  const own = strip.height - 2 * RIM;
  const high = Math.round(own < capital * 0.85 ? capital : Math.min(own, Math.max(capital, own / 1.25)));
  const ofHeight = (share: number): number => Math.max(Math.round(high * share), 1);
  const [wide, step, stroke] = [ofHeight(0.7), ofHeight(0.9), ofHeight(0.12)];
  const side = 2 * step + Math.round(high * 0.6);
  const [width, height] = [strip.width + 2 * side, Math.max(own, high) + 2 * RIM];
  const { pixels } = centred(strip, { width, height }, 255);
  const bar = (high - stroke) >> 1;
  for (const left of [0, step, width - step - wide, width - wide]) {
    for (let y = 0; y < high; y++) {
      const start = (y + ((height - high) >> 1)) * width + left;
      pixels.fill(0, start, start + wide);
      if (y < bar || y >= bar + stroke) pixels.fill(255, start + stroke, start + wide - stroke);
    }
  }
  return { pixels, width, height };
}

/** For each column of a strip, the rows that hold ink. */
export function inkOf({ pixels, width, height }: GreyImage): number[][] {
  return Array.from({ length: width }, (_, x) => {
    const rows: number[] = [];
    for (let y = 0; y < height; y++) if (pixels[y * width + x]! < INK) rows.push(y);
    return rows;
  });
}

/** The first row below the letters that have no descender. */
export function baselineOf({ pixels, width, height }: GreyImage): number {
  // Strokes are counted, since an underline holds much ink but is one stroke.
  const strokes = Array.from({ length: height }, (_, y) =>
    pixels
      .subarray(y * width, (y + 1) * width)
      .reduce((count, grey, x, row) => count + Number(grey < INK && !(row[x - 1]! < INK)), 0),
  );
  const most = Math.max(...strokes);
  return strokes.findLastIndex((count) => count >= most * 0.35) + 1;
}

/** Whether a row below the baseline is nearly all ink. An underline leaves gaps for descenders. */
export function isUnderlined({ pixels, width, height }: GreyImage, baseline: number): boolean {
  for (let y = baseline; y < height; y++) {
    const row = pixels.subarray(y * width, (y + 1) * width);
    if (row.filter((grey) => grey < INK).length >= width * 0.7) return true;
  }
  return false;
}

/** The width of a character, if the font is monospaced: blank columns then recur at that distance. */
export function pitchOf(strip: GreyImage, ascent: number, likely?: number[]): number | undefined {
  const isInked = inkOf(strip).map((rows) => rows.length > 0);
  const holdsInk = (from: number, to: number): boolean => isInked.slice(Math.max(from, 0), to).includes(true);
  // A word with no capital is lower than its cells are wide.
  const widest = likely ? ascent * 1.4 : ascent;
  for (let pitch = Math.max(Math.ceil(ascent * 0.55), 5); pitch <= widest; pitch++) {
    if (likely && !likely.includes(pitch)) continue;
    for (let phase = 0; phase < pitch; phase++) {
      let [pairs, crossed] = [0, 0];
      for (let x = phase; x < strip.width; x += pitch) {
        if (holdsInk(x - pitch, x) && holdsInk(x, x + pitch)) pairs++;
        if (isInked[x]) crossed++;
      }
      // A wide letter such as "w" may fill its cell.
      if (likely ? crossed <= pairs / 6 : pairs >= FEWEST_FOR_PITCH && crossed <= pairs / 20) return pitch;
    }
  }
  return undefined;
}

/** Takes out what engines misread: a border in the rim, a caret at the end, and the low-hanging full stop of some terminal fonts. */
export function tidied(strip: GreyImage): GreyImage {
  const { width, height } = strip;
  const pixels = strip.pixels.slice();
  for (const x of [0, width - 1]) {
    const column = Array.from({ length: height }, (_, y) => y * width + x);
    if (column.every((at) => pixels[at]! < 255 - FAINT)) for (const at of column) pixels[at] = 255;
  }
  const ink = inkOf({ width, height, pixels });
  const baseline = baselineOf(strip);

  const last = ink.findLastIndex((rows) => rows.length > 0);
  const letters = ink.slice(0, Math.max(last - 2, 0)).flat();
  const [top, bottom] = letters.reduce(([a, b], y) => [Math.min(a, y), Math.max(b, y)], [baseline, 0]);
  for (let x = Math.max(last - 2, 0); x <= last && letters.length > 0; x++) {
    const rows = ink[x]!;
    const isCaret =
      rows[0]! < top && rows.at(-1)! >= Math.max(bottom, baseline) && rows.length > rows.at(-1)! - rows[0]!;
    if (isCaret) for (const y of rows) pixels[y * width + x] = 255;
  }

  for (let x = 1; x + 3 < width; x++) {
    const [before, ...columns] = ink.slice(x - 1, x + 4).map(String);
    const cross = [[baseline - 1], [baseline - 2, baseline - 1, baseline], [baseline - 1], []].map(String);
    if (before || !Bun.deepEquals(columns, cross)) continue;
    for (let y = baseline - 2; y <= baseline; y++)
      pixels.fill(y < baseline ? 0 : 255, y * width + x, y * width + x + 2);
    pixels[(baseline - 1) * width + x + 2] = 255;
  }
  return { ...strip, pixels };
}

/** Scaled to a height that engines read well, with a white margin. */
export function enlarged(
  { pixels, width, height }: GreyImage,
  { height: toHeight, stretch }: { height: number; stretch: number },
): GreyImage {
  const scale = { down: toHeight / height, across: (stretch * toHeight) / height };
  const margin = Math.round(toHeight / 3);
  const size = { width: Math.ceil(width * scale.across) + 2 * margin, height: toHeight + 2 * margin };
  const result = new Uint8ClampedArray(size.width * size.height);
  const tapsFor = (length: number, limit: number, factor: number): [number, number][][] =>
    Array.from({ length }, (_, index) => {
      const centre = (index - margin + 0.5) / factor - 0.5;
      const taps = [-1, 0, 1, 2].map((step) => Math.floor(centre) + step);
      return taps.filter((at) => at >= 0 && at < limit).map((at) => [at, cubic(Math.abs(at - centre))]);
    });
  const columns = tapsFor(size.width, width, scale.across);
  const ink = new Float32Array(width);
  tapsFor(size.height, height, scale.down).forEach((rows, y) => {
    ink.fill(0);
    for (const [row, weight] of rows)
      for (let x = 0; x < width; x++) ink[x]! += weight * (255 - pixels[row * width + x]!);
    columns.forEach((taps, x) => {
      result[y * size.width + x] = 255 - taps.reduce((sum, tap) => sum + tap[1] * ink[tap[0]]!, 0);
    });
  });
  return { ...size, pixels: new Uint8Array(result.buffer) };
}

/** The Catmull-Rom kernel. */
const cubic = (t: number): number =>
  t < 1 ? (1.5 * t - 2.5) * t * t + 1 : ((2.5 - 0.5 * t) * t - 4) * t + 2;
