import type { Point, Size } from "../../protocol/results.ts";
import { type Colour, fill, type Raster } from "../../system/raster.ts";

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
export function labelSize(text: string, dot: number): Size {
  return {
    width: (text.length * ADVANCE - 1 + 2 * PADDING) * dot,
    height: (ROWS.length + 2 * PADDING) * dot,
  };
}

export function drawLabel(raster: Raster, text: string, at: Point, dot: number, background: Colour): void {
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
