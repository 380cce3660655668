// biome-ignore-all lint/style/noNonNullAssertion: loops over pixels
import type { GreyImage } from "../../drivers/driver.ts";
import type { Rect } from "../../protocol/results.ts";

/** Neighbouring pixels that differ by more make an edge. Disabled text does; a gradient or a shadow does not. */
const EDGE = 20;
/** A straight edge this long is a border, a rule or an underline, and no part of a letter. */
const RULE = { across: 40, down: 80 };
const SMALLEST_FRAME = 12;
/** An upright edge this long that runs from one rule to another is the side of a field, or its caret. */
const SHORTEST_SIDE = 14;
/** How much of each side a frame covers. Its corners may be round. */
const STRAIGHT = 0.65;

/** A shape this tall that has no sharper edge is a border or a shadow. Even disabled text has one. */
const FAINT = { height: 20, edge: 48 };

const [UPRIGHT, LEVEL, RULED, SEEN, SHARP] = [1, 2, 4, 8, 16];

export interface Shapes {
  /** Letters, runs of letters that touch, punctuation and icons. */
  marks: Rect[];
  /** The borders of controls and cells. Text on two sides of one belongs to two things. */
  walls: Rect[];
}

/** Finds what is drawn on a picture by its edges, which works for light on dark as for dark on light. */
export function shapesOf(picture: GreyImage): Shapes {
  const { width } = picture;
  const edges = edgesOf(picture);
  const walls = removeRules(edges, picture);
  const marks: Rect[] = [];
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const isOpen = (at: number): boolean => Boolean(edges[at]! & (UPRIGHT | LEVEL)) && !(edges[at]! & SEEN);
  for (let start = 0; start < edges.length; start++) {
    if (edges[start] === 0 || !isOpen(start)) continue;
    const pixels = [start];
    edges[start]! |= SEEN;
    let [left, right, bottom] = [width, 0, 0];
    for (const at of pixels) {
      left = Math.min(left, at % width);
      right = Math.max(right, at % width);
      bottom = Math.max(bottom, at);
      for (const step of around) {
        if (!isOpen(at + step)) continue;
        edges[at + step]! |= SEEN;
        pixels.push(at + step);
      }
    }
    const [x, y] = [left, Math.floor(start / width)];
    // An edge is marked on its second pixel, so the last row and column lie outside the shape.
    const box = { x, y, width: Math.max(right - x, 1), height: Math.max(Math.floor(bottom / width) - y, 1) };
    const isFaint = box.height >= FAINT.height && !pixels.some((at) => edges[at]! & SHARP);
    if (isFaint || isFrame(box, pixels, width))
      walls.push({ ...box, width: 1 }, { ...box, x: right, width: 1 });
    else (joinsRules(box, edges, width) ? walls : marks).push(box);
  }
  return { marks, walls };
}

/** The first column stays empty, so that no shape runs on from the end of one row to the start of the next. */
function edgesOf({ pixels, width, height }: GreyImage): Uint8Array {
  const edges = new Uint8Array(width * height);
  for (let y = 1; y < height; y++) {
    for (let at = y * width + 1, end = at + width - 1; at < end; at++) {
      const here = pixels[at]!;
      const across = Math.abs(here - pixels[at - 1]!);
      const down = Math.abs(here - pixels[at - width]!);
      if (across > EDGE) edges[at] = UPRIGHT;
      if (down > EDGE) edges[at]! |= LEVEL;
      if (across > FAINT.edge || down > FAINT.edge) edges[at]! |= SHARP;
    }
  }
  return edges;
}

/** Takes long straight edges out, so that text which touches one stands free. Gives the upright ones. */
function removeRules(edges: Uint8Array, { width }: GreyImage): Rect[] {
  const upright: Rect[] = [];
  /** The length of the straight edge that starts here, or 0. */
  const runFrom = (start: number, kind: number, step: number): number => {
    let length = 0;
    if (!(edges[start - step]! & kind)) while (edges[start + length * step]! & kind) length++;
    return length;
  };
  for (let at = 0; at < edges.length; at++) {
    const length = edges[at] ? runFrom(at, LEVEL, 1) : 0;
    if (length < RULE.across) continue;
    for (let each = at; each < at + length; each++) edges[each] = (edges[each]! & ~LEVEL) | RULED;
  }
  for (let at = 0; at < edges.length; at++) {
    const height = edges[at] ? runFrom(at, UPRIGHT, width) : 0;
    if (height < SHORTEST_SIDE) continue;
    const run = { x: at % width, y: Math.floor(at / width), width: 1, height };
    // The caption of a group breaks its top, so a long side may meet only the bottom.
    const isSide = joinsRules(run, edges, width, height >= RULE.across ? 1 : 2);
    if (height < RULE.down && !isSide) continue;
    for (let row = 0; row < height; row++) edges[at + row * width]! &= ~UPRIGHT;
    upright.push(run);
  }
  return upright;
}

/** Whether it is the border of a small button or a check box. */
function isFrame({ x, y, width, height }: Rect, pixels: number[], stride: number): boolean {
  if (Math.min(width, height) < SMALLEST_FRAME) return false;
  const sides = Array.from({ length: 4 }, () => new Set<number>());
  let inner = 0;
  for (const at of pixels) {
    const [across, down] = [(at % stride) - x, Math.floor(at / stride) - y];
    if (down === 0) sides[0]?.add(across);
    if (down === height) sides[1]?.add(across);
    if (across === 0) sides[2]?.add(down);
    if (across === width) sides[3]?.add(down);
    if (Math.min(across, down, width - across, height - down) > 3) inner++;
  }
  const isStraight = sides.every((covered, side) => {
    const length = side < 2 ? width : height;
    // A "u" or an "n" is open in the middle of one side.
    const middle = [...covered].filter((at) => Math.abs(at - length / 2) <= length / 4);
    return covered.size >= STRAIGHT * length && middle.length >= Math.floor(length / 2);
  });
  return isStraight && inner < pixels.length / 10;
}

/** Whether it is the side of a box whose top and bottom were taken out as rules. */
function joinsRules({ x, y, width, height }: Rect, edges: Uint8Array, stride: number, ends = 2): boolean {
  const touches = (row: number): boolean =>
    // The edge of the window serves as one.
    row <= 1 ||
    (row + 1) * stride >= edges.length ||
    [row - 1, row, row + 1].some((each) =>
      edges.subarray(each * stride + x - 2, each * stride + x + width + 3).some((edge) => edge & RULED),
    );
  return width <= Math.max(height / 5, 3) && [y, y + height].filter(touches).length >= ends;
}
