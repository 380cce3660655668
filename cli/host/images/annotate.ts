import type { Rect } from "../../protocol/results.ts";
import { type Colour, clip, fill, type Raster } from "../../system/raster.ts";
import { drawLabel, labelSize } from "./label-font.ts";
import { LabelPlacer } from "./label-placer.ts";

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
export function annotate(raster: Raster, shown: Rect, marks: Mark[]): void {
  const scale = raster.width / shown.width;
  const dot = Math.max(1, Math.round(scale));
  const boxes = marks
    .map(({ id, bounds }, index) => {
      const x = Math.round((bounds.x - shown.x) * scale);
      const y = Math.round((bounds.y - shown.y) * scale);
      const box = clip(
        { x, y, width: Math.round(bounds.width * scale), height: Math.round(bounds.height * scale) },
        raster,
      );
      return { ...box, id, colour: COLOURS[index % COLOURS.length] ?? COLOURS[0] };
    })
    .filter(({ width, height }) => width > 0 && height > 0)
    .sort((a, b) => b.width * b.height - a.width * a.height);

  const placer = new LabelPlacer(raster, boxes);
  for (const box of boxes) outline(raster, box, dot, box.colour);
  // A small control has the fewest good places, so it chooses first.
  for (const [index, { id, colour }] of [...boxes.entries()].reverse()) {
    drawLabel(raster, id, placer.place(index, labelSize(id, dot)), dot, colour);
  }
}

function outline(raster: Raster, { x, y, width, height }: Rect, line: number, colour: Colour): void {
  for (const edge of [y, y + height - line]) fill(raster, { x, y: edge, width, height: line }, colour);
  for (const edge of [x, x + width - line]) fill(raster, { x: edge, y, width: line, height }, colour);
}
