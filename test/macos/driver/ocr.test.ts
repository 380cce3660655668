// A window that draws itself, read through the runtime. The simulated Vision finds the lines that a test names.
import { afterEach, expect, test } from "bun:test";
import { fill, imageOf } from "../../../cli/system/raster.ts";
import { openSimulatedHost } from "../../simulator/host.ts";
import { oneWindowApp } from "./support.ts";

let host;
afterEach(() => host.close());

/** The line that Vision finds in one of the two rows of a sheet. Its boxes start at the bottom. */
const inRow = (row, text, confidence = 1) => ({ text, confidence, box: [0.1, 0.6 - row / 2, 0.5, 0.3] });

/** A simulated capture is blank, so this draws two runs of strokes on it, at 2 pixels to the point. */
function open(desktop) {
  const app = oneWindowApp([]);
  host = openSimulatedHost({ apps: [app], allow: [app.bundleId], ...desktop });
  const { capture } = host.driver;
  host.driver.capture = async (where) => {
    const { width, height, bounds } = await capture(where);
    const raster = { width, height, data: Buffer.alloc(4 * width * height, 255) };
    for (const [y, strokes] of [
      [200, 9],
      [400, 11],
    ]) {
      for (let stroke = 0; stroke < strokes; stroke++)
        fill(raster, { x: 100 + 8 * stroke, y, width: 4, height: 20 }, [0, 0, 0]);
    }
    return { image: await imageOf(raster).png().buffer(), width, height, bounds };
  };
  return (op, fields) => host.ask({ op, app: "Demo", ...fields });
}

const recognized = [inRow(1, "Größe"), inRow(0, "Dispatch")];

test("its text is listed, read once, and clicked in points", async () => {
  const ask = open({ recognized });
  const { ui_elements } = await ask("observe");
  expect(ui_elements.filter(({ is_ocr }) => is_ocr)).toMatchObject([
    { label: "Dispatch", bounds: { x: 50, y: 130, width: 34, height: 10 } },
    { label: "Größe", bounds: { x: 50, y: 230, width: 42, height: 10 } },
  ]);
  // The first request only loads the model.
  expect(host.mac.events({ event: "recognize" })).toMatchObject([{ languages: [] }, { languages: [] }]);
  host.mac.clear();
  expect(await ask("click", { selector: "Größe" })).toMatchObject({
    outcome: "completed",
    delivery: "pointer",
  });
  expect(host.mac.events({ event: "button", down: true })).toMatchObject([{ x: 71, y: 235 }]);
  expect(host.mac.events({ event: "recognize" })).toEqual([]);
});

test("a language gets Vision's tag, and one that Vision lacks is refused", async () => {
  const ask = open({ recognized });
  expect((await ask("read", { ocr_languages: ["de"] })).text).toContain("Größe");
  expect(host.mac.events({ event: "recognize" }).at(-1).languages).toEqual(["de-DE"]);
  const { error } = await ask("read", { ocr: true, ocr_languages: ["fi"] });
  expect(error).toMatchObject({ code: "MISSING_PROGRAM", hint: expect.stringContaining("de-DE") });
});

test("without the permission to record the screen, the tree is still listed, with the cause", async () => {
  const ask = open({ recognized, permissions: { screenRecording: false } });
  const snapshot = await ask("observe");
  expect(snapshot.ui_elements.map(({ role }) => role)).toEqual(["button"]);
  expect(JSON.stringify(snapshot)).toContain("it draws its contents itself");
  const { outcome, error } = await ask("click", { selector: "Dispatch", ocr: true });
  expect([outcome, error.code]).toEqual(["refused", "PERMISSION_DENIED_SCREEN_RECORDING"]);
});
