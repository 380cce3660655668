import type { Point, Rect, Size } from "../../protocol/results.ts";
import { clip, type Raster } from "../../system/raster.ts";

/** What it costs to put a label over one pixel. */
const COST = { label: 60, ink: 12, otherBox: 1 };
/** A step in brightness that is text or an icon, not a gradient. */
const INK_CONTRAST = 48;

/** Puts each label where it touches its box and hides the least: no other label, then no text. */
export class LabelPlacer {
  readonly #ink: Uint8Array;
  readonly #taken: Uint8Array;
  /** The innermost box at each pixel. */
  readonly #boxAt: Int32Array;

  /** `boxes` run from the largest to the smallest. */
  constructor(
    private readonly picture: Raster,
    private readonly boxes: Rect[],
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

  place(index: number, size: Size): Point {
    const box = this.boxes[index] ?? { x: 0, y: 0, ...size };
    let best = { x: box.x, y: box.y, cost: Number.POSITIVE_INFINITY };
    for (const [rank, corner] of placesAround(box, size).entries()) {
      const x = Math.max(0, Math.min(corner.x, this.picture.width - size.width));
      const y = Math.max(0, Math.min(corner.y, this.picture.height - size.height));
      // The rank keeps labels in like places on like controls, unless another is clearly better.
      const cost = this.#cost({ x, y, ...size }, index) + rank * size.height;
      if (cost < best.cost) best = { x, y, cost };
    }
    this.#paint(
      this.#taken,
      { x: best.x - 1, y: best.y - 1, width: size.width + 2, height: size.height + 2 },
      1,
    );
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
