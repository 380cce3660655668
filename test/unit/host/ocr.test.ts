import { describe, expect, test } from "bun:test";
import { DesktopError } from "../../../cli/protocol/errors.ts";
import { fill, imageOf } from "../../../cli/system/raster.ts";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const FEWEST_STROKES = 6;

/**
 * Gives the driver pixels and an engine. Each wording is drawn as its own number of strokes, which the
 * engine counts. A test changes `texts` to change what the window draws.
 */
function draw(driver, texts) {
  const wordings = [];
  const screen = { texts, linesRead: 0, languages: [], clicks: [] };
  driver.capture = async ({ window: { bounds } }) => {
    const raster = { width: 400, height: 200, data: Buffer.alloc(4 * 400 * 200, 255) };
    for (const { text, x, y, confidence = 0.95, grey = 0 } of screen.texts) {
      if (!wordings.some((each) => each.text === text)) wordings.push({ text, confidence });
      const strokes = FEWEST_STROKES + wordings.findIndex((each) => each.text === text);
      for (let stroke = 0; stroke < strokes; stroke++)
        fill(raster, { x: x + 4 * stroke, y, width: 2, height: 10 }, [grey, grey, grey]);
    }
    const image = await imageOf(raster).png().buffer();
    return { image, width: 400, height: 200, bounds: { ...bounds, width: 400, height: 200 } };
  };
  driver.recognize = async ({ lines, languages }) => {
    screen.linesRead += lines.length;
    screen.languages = languages;
    return lines.map(({ pixels, width, height }) => {
      const row = pixels.subarray((height >> 1) * width, ((height >> 1) + 1) * width);
      const strokes = row.filter((grey, x) => grey < 128 && row[x - 1] >= 128).length;
      return wordings[strokes - FEWEST_STROKES] ?? { text: "", confidence: 0 };
    });
  };
  driver.intercept("post", (events, original) => {
    screen.clicks.push(...events.filter(({ type }) => type === "click").map(({ at }) => at));
    return original();
  });
  return screen;
}

function treeless(...texts) {
  const host = start();
  Object.assign(host.window, { unreadable: "it has none", treeless: true });
  return { ...host, screen: draw(host.driver, texts) };
}

const at = (text, x, y, more = {}) => ({ text, x, y, ...more });
const labels = ({ ui_elements }) => ui_elements.map(({ label }) => label);
const NOW = { timeout_ms: 0 };

describe("a window with no tree", () => {
  test("is listed in reading order, with marks, and clicked where its text is", async () => {
    const { ask, screen } = treeless(at("Cancel", 100, 50), at("Save", 20, 51), at("Ledger", 20, 10));
    const snapshot = await ask("observe");
    expect(labels(snapshot)).toEqual(["Ledger", "Save", "Cancel"]);
    expect(snapshot.ui_elements.every(({ is_ocr }) => is_ocr)).toBe(true);
    expect(await ask("click", { selector: 'staticText "Cancel" [ocr]' })).toMatchObject({
      outcome: "completed",
    });
    expect(screen.clicks).toEqual([{ x: 111, y: 55 }]);
  });

  test("has only changed text read again, and none for a wait on the window itself", async () => {
    const { ask, screen } = treeless(at("Save", 20, 50), at("Working", 20, 80));
    expect((await ask("wait", { selector: "window", window: "Ledger" })).error).toBeUndefined();
    expect(screen.linesRead).toBe(0);
    const { snapshot_id } = await ask("observe");
    await ask("wait", { selector: "Finished", timeout_ms: 100 });
    expect(screen.linesRead).toBe(2);
    screen.texts = [at("Save", 20, 50), at("Finished", 20, 80)];
    const { changes } = await ask("observe", { diff: snapshot_id });
    expect(changes.map(({ change, element }) => `${change} ${element.label}`)).toEqual([
      "went Working",
      "appeared Finished",
    ]);
    expect(screen.linesRead).toBe(3);
  });

  test("never says that a role or a state is gone, since pixels show neither", async () => {
    const { ask } = treeless(at("Save", 20, 50));
    for (const selector of ['button "Save"', '"Save" [disabled]', '"Save" [enabled]'])
      expect((await ask("wait", { selector, gone: true, ...NOW })).error.code).toBe("RESULT_INCOMPLETE");
    expect((await ask("wait", { selector: "Working", gone: true, ...NOW })).error).toBeUndefined();
  });

  test("takes keys and points without an engine, and names the cure for the rest", async () => {
    const { ask, driver } = treeless(at("Save", 20, 50));
    driver.recognize = () => Promise.reject(new DesktopError("MISSING_PROGRAM", "No engine.", "Install it."));
    expect((await ask("insert", { text: "Zoë" })).outcome).toBe("completed");
    expect((await ask("click", { pixel: { x: 5, y: 5 } })).outcome).toBe("completed");
    expect((await ask("click", { selector: "Save" })).error).toMatchObject({
      code: "MISSING_PROGRAM",
      hint: "Install it.",
    });
  });

  test("is not captured unless its app is allowed", async () => {
    const { ask, driver, revoke } = treeless(at("Save", 20, 50));
    const { snapshot_id: snapshot } = await ask("observe");
    driver.capture = () => Promise.reject(new Error("It was captured."));
    revoke();
    for (const where of [{}, { snapshot }])
      expect((await ask("read", { selector: "window", ...where })).error.code).toBe("APP_NOT_ALLOWED");
  });

  test("is read with the languages of its snapshot", async () => {
    const { ask, screen } = treeless(at("Größe", 20, 50));
    const { snapshot_id: snapshot } = await ask("observe", { ocr_languages: ["de"] });
    screen.texts.push(at("Ändern", 20, 80));
    expect((await ask("read", { snapshot })).text).toBe("Größe\nÄndern");
    expect(screen.languages).toEqual(["de"]);
  });

  test("is not kept from its answer by an engine that is slow to load", async () => {
    const { ask, driver, screen } = treeless(at("Working", 20, 50));
    driver.prepareRecognition = () => Bun.sleep(1_100);
    driver.intercept("recognize", (_, original) => {
      screen.texts = [at("Finished", 20, 50)];
      return original();
    });
    expect(labels(await ask("wait", { selector: "Finished", timeout_ms: 1_000 }))).toEqual(["Finished"]);
  });
});

describe("the check before input", () => {
  const rows = (first, second) => [
    at(first, 20, 20),
    at("Delete", 200, 20),
    at(second, 20, 50),
    at("Delete", 200, 50),
  ];
  const changes = {
    "reads otherwise": [[at("Delete", 20, 20)], [at("Keep", 20, 20)]],
    "has moved": [[at("Delete", 20, 20)], [at("Delete", 20, 90)]],
    "is in another row now": [rows("Ada", "Bob"), rows("Bob", "Ada")],
  };
  for (const [name, [before, after]] of Object.entries(changes)) {
    test(`refuses a snapshot's text that ${name}`, async () => {
      const { ask, screen } = treeless(...before);
      const { snapshot_id: snapshot } = await ask("observe");
      screen.texts = after;
      const { outcome, error } = await ask("click", { snapshot, selector: '"Delete" [nth=1]' });
      expect([outcome, error.code, screen.clicks]).toEqual(["refused", "SNAPSHOT_STALE", []]);
    });
  }

  test("passes text that has only another colour, while the rest of the window changes", async () => {
    const { ask, screen } = treeless(at("Save", 20, 20), at("Working", 20, 80));
    const { snapshot_id: snapshot } = await ask("observe");
    screen.texts = [at("Save", 20, 20, { grey: 90 }), at("Finished", 20, 80)];
    expect((await ask("click", { snapshot, selector: "Save" })).outcome).toBe("completed");
  });

  test("sees a change that came while the engine was at work", async () => {
    const { ask, driver, screen } = treeless(at("Keep", 20, 20));
    const { snapshot_id: snapshot } = await ask("observe");
    screen.texts.push(at("Working", 20, 80));
    driver.intercept("recognize", (_, original) => {
      screen.texts = [at("Delete", 20, 20)];
      return original();
    });
    expect((await ask("read", { snapshot, selector: "Keep" })).error.code).toBe("SNAPSHOT_STALE");
  });
});

describe("doubt", () => {
  test("a doubtful reading is refused, and its candidate then picks it", async () => {
    const { ask, screen } = treeless(at("Erase", 20, 20, { confidence: 0.2 }));
    const { error } = await ask("click", { selector: "Erase" });
    expect([error.code, screen.clicks]).toEqual(["AMBIGUOUS_TARGET", []]);
    expect((await ask("read")).doubtful).toEqual(["Erase"]);
    expect((await ask("click", { selector: error.candidates[0] })).outcome).toBe("completed");
  });

  test("so is a sure one whose twin may have been misread", async () => {
    const { ask } = treeless(at("Delete", 20, 20), at("Delele", 20, 50, { confidence: 0.2 }));
    expect((await ask("click", { selector: "Delete" })).error.candidates).toHaveLength(2);
  });

  test("what may have been misread is not gone", async () => {
    const { ask } = treeless(at("Warking", 20, 20, { confidence: 0.2 }));
    expect((await ask("wait", { selector: "Working", gone: true, ...NOW })).error.code).toBe(
      "RESULT_INCOMPLETE",
    );
  });
});

describe("a window with a tree", () => {
  const area = (x, y, width = 100, height = 24) => ({ bounds: { x, y, width, height } });

  test("gains only what its tree lacks, only when asked, and never a password", async () => {
    const { ask, driver } = start(
      button("Reset", area(10, 40)),
      field("", { secure: true, ...area(200, 40) }),
      control("canvas", "Board", area(0, 100, 400, 100)),
    );
    const screen = draw(driver, [at("Resel", 20, 45), at("hunter two", 210, 45), at("Board", 20, 120)]);
    expect(labels(await ask("observe"))).toEqual(["Reset", undefined, "Board"]);
    expect(screen.linesRead).toBe(0);
    const { ui_elements } = await ask("observe", { ocr: true });
    expect(ui_elements.filter(({ is_ocr }) => is_ocr)).toMatchObject([
      { label: "Board", parent: ui_elements[2].id },
    ]);
  });

  test("keeps drawn text behind a modal dialog from being clicked", async () => {
    const { ask, driver } = start(
      control("canvas", "Board", area(0, 100, 400, 100)),
      control("dialog", "Sure?", { modal: true, ...area(0, 40) }),
    );
    draw(driver, [at("Save", 20, 120)]);
    expect((await ask("click", { selector: "Save", ocr: true, ...NOW })).error.code).toBe("TARGET_BLOCKED");
  });

  test("counts as having none if that holds only a title bar", async () => {
    const { ask, driver } = start(button("Close window", area(8, 6, 14, 16)));
    draw(driver, [at("Dispatch", 20, 120)]);
    expect(labels(await ask("observe"))).toEqual(["Close window", "Dispatch"]);
    expect((await ask("insert", { text: "Zoë" })).outcome).toBe("completed");
  });
});
