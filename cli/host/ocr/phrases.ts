import type { GreyImage } from "../../drivers/driver.ts";
import type { Rect, Size } from "../../protocol/results.ts";
import { intersection, union } from "../../tree/geometry.ts";
import { shapesOf } from "./shapes.ts";
import {
  baselineOf,
  cutOut,
  grown,
  isChevron,
  isFilled,
  isSolid,
  isUnderlined,
  pitchOf,
  RIM,
} from "./strips.ts";

/** The heights in pixels at which a line of text is looked for. */
const HEIGHT = { least: 5, most: 160 };
/** Marks that are at most this many times their height apart may be on one line. */
const REACH = 1.5;
/** As a share of a capital's height: wider than a space, and narrower than the gap between two menus. */
const WIDEST_SPACE = 0.95;
const CELL = 32;

/** A label, a cell or a run of words on one line. */
export interface Phrase {
  box: Rect;
  /** What lies at its ends and looks like an icon, though it may be a short word such as "kg". */
  before?: Rect;
  after?: Rect;
  /** The height of a capital on its line. */
  ascent: number;
  /** The grid of a monospaced font. A short line may fit one by chance, and is then not proven. */
  cells?: { pitch: number; baseline: number; isProven: boolean };
}

const rightOf = ({ x, width }: Rect): number => x + width;
const bottomOf = ({ y, height }: Rect): number => y + height;
const gapBetween = (a: Rect, b: Rect): number => Math.max(a.x, b.x) - Math.min(rightOf(a), rightOf(b));
const sharedHeight = (a: Rect, b: Rect): number => Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);

export const isSquarish = ({ width, height }: Size): boolean => width < height * 1.6;

/** The side of a button whose top or bottom is too faint to see. A letter this thin and tall has neighbours. */
const isSide = ({ width, height }: Rect): boolean => height >= 26 && width < height * 0.2;

const isButtonSized = ({ width, height }: Size): boolean =>
  height >= 9 && height <= 32 && Math.abs(width - height) <= height / 5;

/** Finds the boxes near an area without looking at all of them. */
class Grid<T extends Rect> {
  private readonly cells = new Map<number, T[]>();

  constructor(boxes: T[]) {
    for (const box of boxes) for (const key of keysOf(box)) this.cells.getOrInsert(key, []).push(box);
  }

  near(area: Rect): T[] {
    return keysOf(area).flatMap((key) => this.cells.get(key) ?? []);
  }
}

function keysOf(area: Rect): number[] {
  const keys: number[] = [];
  for (let row = Math.floor(area.y / CELL); row * CELL <= bottomOf(area); row++) {
    for (let column = Math.floor(area.x / CELL); column * CELL <= rightOf(area); column++)
      keys.push(row * 2 ** 16 + column);
  }
  return keys;
}

interface Group extends Rect {
  marks: Rect[];
}

const groupOf = (marks: Rect[]): Group => ({ ...union(marks), marks });

/** Merges each group with those in its reach that it belongs with, and those with theirs. */
function merged(groups: Group[], belong: (larger: Group, smaller: Group) => boolean): Group[] {
  const grid = new Grid(groups);
  const sets = new Map(groups.map((group) => [group, [group]]));
  for (const group of groups) {
    for (const other of grid.near(grown(group, group.height * REACH, group.height / 2))) {
      const [mine = [], theirs = []] = [sets.get(group), sets.get(other)];
      if (mine === theirs || other.height > group.height || !belong(group, other)) continue;
      const [kept, added] = mine.length > theirs.length ? [mine, theirs] : [theirs, mine];
      for (const member of added) {
        kept.push(member);
        sets.set(member, kept);
      }
    }
  }
  return [...new Set(sets.values())].map((set) => groupOf(set.flatMap(({ marks }) => marks)));
}

/**
 * Where a picture has text. Engines are made for pages: on a window they run neighbouring buttons together
 * and miss lone words, so they are given one phrase at a time.
 */
export function phrasesOf(picture: GreyImage): Phrase[] {
  const shapes = shapesOf(picture);
  // Radio buttons and check boxes in a row part their labels as borders do.
  const buttons = new Set(shapes.marks.filter((mark) => isButtonSized(mark) && isSolid(picture, mark)));
  const walls = new Grid([...shapes.walls, ...buttons]);
  const areBeside = (a: Rect, b: Rect): boolean => {
    const [x, width] = [Math.min(rightOf(a), rightOf(b)), gapBetween(a, b)];
    if (width > a.height * REACH || sharedHeight(a, b) < b.height / 2) return false;
    const between = { x, y: b.y + b.height / 2, width: width + 1, height: 1 };
    return width <= 0 || !walls.near(between).some((wall) => intersection(wall, between));
  };
  const marks = shapes.marks
    .filter((mark) => mark.height <= HEIGHT.most && !buttons.has(mark) && !isChevron(picture, mark))
    .map((mark) => groupOf([mark]));
  const words = merged(
    marks,
    (a, b) => b.height >= HEIGHT.least && a.height <= b.height * 2 && areBeside(a, b),
  );
  const letters = words.filter((word) => !word.marks.every(isSide));
  // The second of two dashes comes within reach once the first has joined the line.
  const lines = withSpecks(withSpecks(letters, areBeside), areBeside);
  const whole = merged(lines, (a, b) => a.height <= b.height * 2 && areBeside(a, b))
    .filter(({ height }) => height >= HEIGHT.least && height <= HEIGHT.most)
    .flatMap((group) => lineOf(picture, group) ?? []);
  // A short line does not show by itself that it is monospaced, but the longer ones around it do.
  const pitches = [...new Set(whole.flatMap(({ pitch }) => pitch ?? []))];
  const phrases = whole.flatMap((line) => {
    const pitch = line.pitch ?? pitchOf(cutOut(picture, union(line.words)), line.ascent, pitches);
    if (!pitch) return byUnderline(picture, line).flatMap((words) => phrasesIn({ ...line, words }));
    const cells = { pitch, baseline: line.baseline, isProven: line.pitch !== undefined };
    return phrasesIn({ ...line, pitch }).map((phrase) => ({ ...phrase, cells }));
  });
  return [...phrases, ...loneDashes(lines).map((box) => ({ box, ascent: box.height }))];
}

/** A minus or an equals sign that stands alone is too flat to count as a line. A dashed border is not alone. */
function loneDashes(groups: Group[]): Rect[] {
  const grid = new Grid(groups);
  return groups.flatMap((bar) => {
    if (bar.height >= HEIGHT.least || bar.width < Math.max(2 * bar.height, 3) || bar.width > 24) return [];
    const around = grown(bar, Math.max(bar.width, 6), Math.max(bar.width / 2, 4));
    const [other, ...more] = new Set(
      grid.near(around).filter((each) => each !== bar && intersection(each, around)),
    );
    if (!other) return [bar];
    const isEquals = more.length === 0 && other.y > bar.y && other.x === bar.x && other.width === bar.width;
    return isEquals ? [union([bar, other])] : [];
  });
}

/** Gives each dot, accent and dash to the one line that it lies nearest. */
function withSpecks(groups: Group[], areBeside: (a: Rect, b: Rect) => boolean): Group[] {
  const grid = new Grid(groups.filter(({ height }) => height >= HEIGHT.least));
  const taken = new Map<Group, Rect[]>();
  const kept = groups.filter((speck) => {
    const isSignIn = (line: Rect): boolean =>
      speck.width <= line.height && line.height <= speck.height * 3.5 && !isSquarish(line);
    const isSmallFor = (line: Group): boolean =>
      speck.height < HEIGHT.least ||
      // One tall mark around it may be the border of a small button, and this its label.
      (speck.height * 2 < line.height &&
        (isSquarish(speck) || isSignIn(line)) &&
        (line.marks.length > 1 || line.height < 20));
    const isAccentOf = (line: Rect): boolean =>
      speck.width <= line.height &&
      gapBetween(line, speck) <= line.height / 3 &&
      -sharedHeight(line, speck) <= line.height / 4;
    // The box of a line with a large icon may reach around the commas of the next line.
    const distanceTo = (line: Rect): number =>
      Math.max(gapBetween(line, speck), 0) + 4 * Math.max(-sharedHeight(line, speck), 0) + line.height / 8;
    const [owner] = grid
      .near(grown(speck, CELL, CELL / 2))
      .filter((line) => isSmallFor(line) && (areBeside(line, speck) || isAccentOf(line)))
      .sort((a, b) => distanceTo(a) - distanceTo(b));
    if (owner) taken.getOrInsert(owner, []).push(...speck.marks);
    return !owner;
  });
  return kept.map((line) => groupOf([...line.marks, ...(taken.get(line) ?? [])]));
}

interface Line {
  words: Rect[];
  baseline: number;
  /** The height of a capital. */
  ascent: number;
  /** The width of a character, if the font is monospaced. */
  pitch?: number;
}

function lineOf(picture: GreyImage, { marks, height }: Group): Line | undefined {
  const words = runsOf(marks, Math.max(height / 4.5, 2))
    .map(union)
    .filter((word) => !isFilled(picture, word));
  if (words.length === 0) return undefined;
  const plain = words.filter((word) => !isSquarish(word));
  const text = union(plain.length > 0 ? plain : words);
  const baseline = text.y - RIM + baselineOf(cutOut(picture, text));
  const ascent = Math.max(baseline - text.y, text.height * 0.6);
  return { words, baseline, ascent, pitch: pitchOf(cutOut(picture, union(words)), ascent) };
}

/** Cuts a line around each link, which is a thing of its own. */
function byUnderline(picture: GreyImage, { words, baseline, ascent }: Line): Rect[][] {
  if (words.length === 1) return [words];
  const [y, height] = [Math.round(baseline - ascent), Math.round(ascent * 1.3)];
  const parts: Rect[][] = [];
  let wasLink: boolean | undefined;
  for (const word of words) {
    // A short word cannot tell, since a descender or the mark of a shortcut key is as wide as it is.
    const isLink =
      isSquarish(word) && wasLink !== undefined
        ? wasLink
        : isUnderlined(cutOut(picture, { ...word, y, height }), baseline - y + RIM);
    if (isLink !== wasLink) parts.push([]);
    parts.at(-1)?.push(word);
    wasLink = isLink;
  }
  return parts;
}

/** Cuts a line where a gap is wider than a space of its font. */
function phrasesIn({ words, baseline, ascent, pitch }: Line): Phrase[] {
  /** Icons are square and hang below the baseline. A caret or a border is thin, and taller than any letter. */
  const standsOut = (end: Rect | undefined, others: Rect[]): boolean => {
    if (!end || others.length === 0) return false;
    if (bottomOf(end) <= baseline + ascent / 12 || end.height < ascent * 0.8) return false;
    const rest = union(others);
    if (end.width >= end.height * 0.7)
      return end.width <= end.height * 1.35 && gapBetween(end, rest) >= ascent * 0.35;
    return end.width <= Math.max(end.height / 5, 3) && end.y < rest.y && end.height > rest.height * 1.15;
  };
  return runsOf(words, pitch ? pitch * 1.95 : ascent * WIDEST_SPACE).map((run) => ({
    before: !(pitch && words.length > 2) && standsOut(run[0], run.slice(1)) ? run.shift() : undefined,
    after: standsOut(run.at(-1), run.slice(0, -1)) ? run.pop() : undefined,
    box: union(run),
    ascent,
  }));
}

/** From left to right, in runs that have no wider gap than this. */
function runsOf(boxes: Rect[], widestGap: number): Rect[][] {
  const runs: Rect[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const box of boxes.toSorted((a, b) => a.x - b.x)) {
    if (box.x - end > widestGap) runs.push([]);
    runs.at(-1)?.push(box);
    end = Math.max(end, rightOf(box));
  }
  return runs;
}
