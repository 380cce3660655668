import { describe, expect, test } from "bun:test";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, expectRefusal, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ALL_FIXTURES });
const x = async (...args) => (await desktop.exec(["xdotool", ...args])).stdout;

describe.each([
  ["gtk3", "qt"],
  ["qt", "gtk3"],
  ["gtk4", "qt"],
  ["chromium", "gtk3"],
])("%s under %s", (toolkit, other) => {
  const app = useFixture(desktop, toolkit);
  const cover = useFixture(desktop, other, { title: "Cover" });

  async function coverIt() {
    const { bounds } = (await desktop.json(["windows", app.name])).windows[0];
    await desktop.json([
      "window",
      "move",
      cover.name,
      "--to",
      `${Math.max(bounds.x, 10)},${Math.max(bounds.y, 30)}`,
    ]);
    await desktop.json(["window", "focus", cover.name]);
    await until(async () => (await x("getactivewindow", "getwindowpid")).trim() === cover.name);
    await cover.state();
    cover.clear();
  }

  test("a press and a new value leave the focus and the pointer where they were", async () => {
    await coverIt();
    const before = await x("getactivewindow", "getmouselocation");
    await app.act("click", "Press me");
    await app.saw({ event: "press", control: "Press me" });
    if (toolkit !== "chromium") {
      for (const control of ["Name", "Notes"]) {
        await app.act("type", `textField "${control}"`, "quiet");
        expect((await app.state())[control]).toBe("quiet");
        expect((await app.act("read", `textField "${control}"`)).text).toBe("quiet");
      }
    }
    expect(await x("getactivewindow", "getmouselocation")).toBe(before);
    await cover.state();
    expect(cover.events({ event: "window-focus", focused: false })).toEqual([]);
  });

  test("a key reaches the app, and the window that covered it gets nothing", async () => {
    await app.act("perform", 'textField "Name"', "focus");
    await coverIt();
    expect(await app.act("key", "q")).toMatchObject({ took_focus: true });
    await app.saw({ event: "key", key: "q" });
    await cover.state();
    expect(cover.events({ event: "key" })).toEqual([]);
  });

  if (toolkit === "qt") {
    test("text reaches a field though a button that passes the focus on to it is called focused too", async () => {
      await app.command("passFocus", { control: "Shown", to: "Search" });
      await app.act("perform", 'textField "Search"', "focus");
      await app.act("insert", "found");
      expect((await app.state()).Search).toBe("found");
    });
  }

  if (toolkit === "chromium") {
    test("a toolbar button works in the background, and a closed menu's item is refused", async () => {
      await coverIt();
      expectRefusal(await app.attempt("click", "Blue", "--timeout", "0s"), "ELEMENT_NOT_FOUND");
      expect((await app.state()).Colour).toBe("Red");
      await app.act("click", 'link "Next page"');
      await app.act("wait", 'heading "Items"');
      expect((await app.act("click", 'button "Back"')).took_focus).toBeFalsy();
      await app.act("wait", "Person 1");
      await cover.state();
      expect(cover.events({ event: "window-focus", focused: false })).toEqual([]);
    });
  }
});
