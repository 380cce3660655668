import { expect, test } from "bun:test";
import { reconciled } from "../../../cli/host/ocr/monospace.ts";

const LEVELS = { trusted: 0.6, doubted: 0.3 };

/** Each line is what the cells show and what the engine read. Gives the results, with "?" after a doubtful one. */
function corrected(...lines) {
  const readings = lines.map(([shown, text, isProven = true]) => ({
    glyphs: [...shown].map((character) => character.trim()),
    text,
    confidence: 0.9,
    isProven,
  }));
  return reconciled(readings, LEVELS).map(
    ({ text, confidence }) => text + (confidence < LEVELS.trusted ? "?" : ""),
  );
}

test("spaces come from the cells", () => {
  expect(corrected(["cat a.conf", "cata. conf"])).toEqual(["cat a.conf"]);
});

test("a glyph is what most words read it as", () => {
  expect(corrected(["30G 7G 1G", "30G 7G 1G"], ["52G", "526"])).toEqual(["30G 7G 1G", "52G"]);
});

test("a word that is repeated has one vote, so a tie leaves one side in doubt", () => {
  expect(corrected(["30G", "30G"], ["52G", "526"], ["52G", "526"])).toEqual(["30G", "52G?", "52G?"]);
});

test("a reading with too few characters is doubted, unless the font may not be monospaced", () => {
  expect(corrected(["1000", "100"], ["File", "Fie", false])).toEqual(["100?", "Fie"]);
});
