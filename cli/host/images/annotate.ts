import type { Point, Rect, Size } from "../../protocol/results.ts";
import { type Colour, clip, fill, imageOf, type Raster, rasterOf } from "../../system/raster.ts";

export interface Mark {
  id: string;
  /** Screen points. */
  bounds: Rect;
}

/** Dark enough for white digits. Neighbours differ, which ties each label to its box. */
const COLOURS = [
  [194, 24, 91],
  [21, 83, 192],
  [27, 115, 50],
  [191, 74, 0],
  [106, 27, 154],
  [0, 112, 122],
] as const satisfies Colour[];

/** Draws each mark as a box with its id, on a picture of the screen points `shown`. */
export async function annotate(image: Bun.Image, shown: Rect, marks: Mark[]): Promise<Bun.Image> {
  const raster = await rasterOf(image);
  const inPixels = (points: number): number => Math.round(points * (raster.width / shown.width));
  const dot = Math.max(1, inPixels(1));
  const boxes = marks
    .map(({ id, bounds }, index) => {
      const [x, y] = [inPixels(bounds.x - shown.x), inPixels(bounds.y - shown.y)];
      const box = clip({ x, y, width: inPixels(bounds.width), height: inPixels(bounds.height) }, raster);
      return { ...box, id, colour: COLOURS[index % COLOURS.length] ?? COLOURS[0] };
    })
    .filter(({ width, height }) => width > 0 && height > 0)
    .sort((a, b) => b.width * b.height - a.width * a.height);

  const placer = new LabelPlacer(raster, boxes);
  for (const box of boxes) outline(raster, box, dot, box.colour);
  // A small control has the fewest good places, so it chooses first.
  for (const [index, { id, colour, ...box }] of [...boxes.entries()].reverse()) {
    drawLabel(raster, id, placer.place(box, index, labelSize(id, dot)), dot, colour);
  }
  return imageOf(raster);
}

function outline(raster: Raster, { x, y, width, height }: Rect, line: number, colour: Colour): void {
  for (const edge of [y, y + height - line]) fill(raster, { x, y: edge, width, height: line }, colour);
  for (const edge of [x, x + width - line]) fill(raster, { x: edge, y, width: line, height }, colour);
}

/** What it costs to put a label over one pixel. */
const COST = { label: 60, ink: 12, otherBox: 1 };
/** A step in brightness that is text or an icon, not a gradient. */
const INK_CONTRAST = 48;

/** Puts each label where it touches its box and hides the least: no other label, then no text. */
class LabelPlacer {
  readonly #ink: Uint8Array;
  readonly #taken: Uint8Array;
  /** The innermost box at each pixel. */
  readonly #boxAt: Int32Array;

  /** `boxes` run from the largest to the smallest. */
  constructor(
    private readonly picture: Raster,
    boxes: Rect[],
  ) {
    const { width, height, data } = picture;
    this.#taken = new Uint8Array(width * height);
    this.#boxAt = new Int32Array(width * height).fill(-1);
    for (const [index, box] of boxes.entries()) this.#paint(this.#boxAt, box, index);
    this.#ink = new Uint8Array(width * height);
    for (let pixel = 1; pixel < width * height; pixel++) {
      const step = (data[4 * pixel + 1] ?? 0) - (data[4 * pixel - 3] ?? 0);
      if (Math.abs(step) > INK_CONTRAST) this.#ink[pixel] = 1;
    }
  }

  place(box: Rect, index: number, size: Size): Point {
    let best = { x: box.x, y: box.y, cost: Number.POSITIVE_INFINITY };
    for (const [rank, corner] of placesAround(box, size).entries()) {
      const x = Math.max(0, Math.min(corner.x, this.picture.width - size.width));
      const y = Math.max(0, Math.min(corner.y, this.picture.height - size.height));
      // The rank keeps labels in like places on like controls, unless another is clearly better.
      const cost = this.#cost({ x, y, ...size }, index) + rank * size.height;
      if (cost < best.cost) best = { x, y, cost };
    }
    const withMargin = { x: best.x - 1, y: best.y - 1, width: size.width + 2, height: size.height + 2 };
    this.#paint(this.#taken, withMargin, 1);
    return { x: best.x, y: best.y };
  }

  #cost(area: Rect, own: number): number {
    const { x, y, width, height } = clip(area, this.picture);
    let cost = 0;
    for (let row = y; row < y + height; row++) {
      const start = row * this.picture.width + x;
      for (let pixel = start; pixel < start + width; pixel++) {
        const box = this.#boxAt[pixel];
        if (this.#taken[pixel]) cost += COST.label;
        if (this.#ink[pixel]) cost += COST.ink;
        if (box !== own && box !== -1) cost += COST.otherBox;
      }
    }
    return cost;
  }

  #paint(layer: Uint8Array | Int32Array, area: Rect, value: number): void {
    const { x, y, width, height } = clip(area, this.picture);
    for (let row = y; row < y + height; row++) {
      layer.fill(value, row * this.picture.width + x, row * this.picture.width + x + width);
    }
  }
}

/** Best first: the corners inside, then astride the edge, then outside. */
function placesAround(box: Rect, { width, height }: Size): Point[] {
  const [left, right] = [box.x, box.x + box.width - width];
  const [top, bottom] = [box.y, box.y + box.height - height];
  const half = height >> 1;
  const rows = [top, bottom, top - half, bottom + half, top - height + 1, bottom + height - 1];
  return [
    ...rows.flatMap((y) => [left, right].map((x) => ({ x, y }))),
    ...[left - width + 1, right + width - 1].map((x) => ({ x, y: top })),
  ];
}

/** All that an element id is made of. A built-in font looks the same on every machine. */
const CHARACTERS = "0123456789e";
const ROWS = [
  ".####. ..##.. .####. .####. ...##. ###### .####. ###### .####. .####. ......",
  "##..## .###.. ##..## ##..## ..###. ##.... ##.... ....## ##..## ##..## ......",
  "##..## ..##.. ....## ....## .####. ##.... ##.... ....## ##..## ##..## .####.",
  "##..## ..##.. ...##. ..###. ##.##. #####. #####. ...##. .####. ##..## ##..##",
  "##..## ..##.. ..##.. ....## ##.##. ....## ##..## ...##. ##..## .##### ##..##",
  "##..## ..##.. .##... ....## ###### ....## ##..## ..##.. ##..## ....## ######",
  "##..## ..##.. ##.... ....## ...##. ....## ##..## ..##.. ##..## ....## ##....",
  "##..## ..##.. ##.... ##..## ...##. ##..## ##..## ..##.. ##..## ...##. ##..##",
  ".####. .####. ###### .####. ...##. .####. .####. ..##.. .####. .###.. .####.",
];
const ADVANCE = 7;
const PADDING = 2;
const WHITE: Colour = [255, 255, 255];

/** `dot` is the side of one of the font's dots, in pixels. */
function labelSize(text: string, dot: number): Size {
  return {
    width: (text.length * ADVANCE - 1 + 2 * PADDING) * dot,
    height: (ROWS.length + 2 * PADDING) * dot,
  };
}

function drawLabel(raster: Raster, text: string, at: Point, dot: number, background: Colour): void {
  fill(raster, { ...at, ...labelSize(text, dot) }, background);
  for (const [index, character] of [...text].entries()) {
    const start = CHARACTERS.indexOf(character) * ADVANCE;
    for (const [row, dots] of ROWS.entries()) {
      for (let column = 0; column < ADVANCE; column++) {
        if (dots[start + column] !== "#") continue;
        const x = at.x + (PADDING + index * ADVANCE + column) * dot;
        fill(raster, { x, y: at.y + (PADDING + row) * dot, width: dot, height: dot }, WHITE);
      }
    }
  }
}
