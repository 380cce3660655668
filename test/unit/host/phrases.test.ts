import { expect, test } from "bun:test";
import { phrasesOf } from "../../../cli/host/ocr/phrases.ts";
import { greyOf } from "../../../cli/host/ocr/strips.ts";
import { fill, imageOf } from "../../../cli/system/raster.ts";

const box = (x, y, width, height) => ({ x, y, width, height });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Six strokes, 22 pixels wide in all, that stand for a word. */
const word = (x) => times(6, (index) => box(x + 4 * index, 20, 2, 10));

/** The left and right ends of each phrase that these black boxes make. */
async function spansOf(...boxes) {
  const raster = { width: 200, height: 100, data: Buffer.alloc(4 * 200 * 100, 255) };
  for (const each of boxes.flat()) fill(raster, each, [0, 0, 0]);
  const picture = await greyOf({ image: await imageOf(raster).png().buffer() });
  return phrasesOf(picture)
    .map(({ box }) => [box.x, box.x + box.width])
    .sort(([a], [b]) => a - b);
}

test("two words with a space between them are one phrase", async () => {
  expect(await spansOf(word(20), word(48))).toEqual([[20, 70]]);
});

test("a link is apart from the words before it", async () => {
  expect(await spansOf(word(20), word(48), box(48, 31, 22, 1))).toEqual([
    [20, 42],
    [48, 70],
  ]);
});

test("a radio button parts two labels", async () => {
  const diamond = times(11, (row) => box(44 + Math.abs(row - 5), 20 + row, 11 - 2 * Math.abs(row - 5), 1));
  expect(await spansOf(word(20), diamond, word(57))).toEqual([
    [20, 42],
    [57, 79],
  ]);
});

test("the arrow of a drop-down list is no letter", async () => {
  const arrow = times(11, (column) => box(46 + column, 27 - Math.abs(column - 5), 1, 2));
  expect(await spansOf(word(20), arrow)).toEqual([[20, 42]]);
});

test("a dotted focus ring takes no letter with it", async () => {
  const ring = [17, 33].flatMap((y) => times(60, (dot) => box(19 + 2 * dot, y, 1, 1)));
  expect(
    await spansOf(
      word(20),
      ring,
      times(9, (dot) => box(19, 17 + 2 * dot, 1, 1)),
    ),
  ).toEqual([[20, 42]]);
});
