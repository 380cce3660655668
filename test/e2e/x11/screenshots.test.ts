import { afterEach, describe, expect, test } from "bun:test";
import { FIXTURE_IDS, startFixture, TOOLKITS } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import { activePid, cover, decode, geometry, inApp, output, windowOf } from "./display.ts";

const RED = 0xff0000;
const SCREEN = { x: 0, y: 0, width: 1280, height: 800 };

const desktop = useDesktop({ allow: [...Object.values(FIXTURE_IDS), "galculator"] });
let app;
let other;
afterEach(() => Promise.all([app?.stop(), other?.stop()]));

async function screenshot() {
  const { code, bytes, stderr } = await desktop.run(["screenshot", String(app.pid), "-o", "-"]);
  expect([code, stderr]).toEqual([0, ""]);
  return decode(bytes);
}

/** The share of pixels that differ. */
function difference(a, b) {
  let differing = 0;
  for (let at = 0; at < a.data.length; at += 4)
    if (a.data.readUInt32BE(at) !== b.data.readUInt32BE(at)) differing++;
  return differing / (a.width * a.height);
}

describe.each(TOOLKITS)("%s", (toolkit) => {
  test("a window that is covered or partly off the screen looks as it does in the open", async () => {
    // A control under the pointer would light up once it is uncovered.
    await output(desktop, "xdotool", "mousemove", 0, 799);
    app = await startFixture(toolkit, { env: desktop.env });
    await desktop.json(["wait", "Press me", "--timeout", "20s", ...inApp(app)]);
    const window = await windowOf(desktop, app);
    // An app looks different without the focus, so it is taken first.
    const corner = await cover(desktop, { x: 1270, y: 790, width: 10, height: 10 });
    other = await cover(desktop, SCREEN);
    const covered = await screenshot();
    expect(covered).toMatchObject({ width: (await geometry(desktop, window)).width });
    expect(covered.count(RED)).toBe(0);
    expect(await activePid(desktop)).toBe(other.pid);

    await output(desktop, "xdotool", "windowactivate", "--sync", await windowOf(desktop, corner));
    await other.stop();
    other = corner;
    await until(async () => difference(covered, await screenshot()) < 0.02, "the same picture uncovered");
    await output(desktop, "xdotool", "windowmove", "--sync", window, 1000, 100);
    expect(difference(covered, await screenshot())).toBeLessThan(0.02);
  });
});

test("a suspended app's window, which still holds another's pixels, is not captured", async () => {
  app = await desktop.launch(["galculator"]);
  await screenshot();
  other = await cover(desktop, SCREEN);
  app.kill("SIGSTOP");
  await other.stop();
  const { code, json } = await desktop.run(["screenshot", String(app.pid), "-o", "stale.png", "--json"]);
  expect([code, json.error.code]).toEqual([3, "APP_UNRESPONSIVE"]);
});

test("--annotate draws a box on each control and nothing far from one", async () => {
  app = await desktop.launch(["galculator"]);
  await desktop.json(["wait", 'button "7"', ...inApp(app)]);
  const snapshot = await desktop.json([
    "observe",
    String(app.pid),
    "--find",
    'button "7"',
    "--screenshot",
    "marked.png",
    "--annotate",
  ]);
  const [plain, marked] = [await screenshot(), decode(await Bun.file(desktop.path("marked.png")).bytes())];
  const window = await geometry(desktop, await windowOf(desktop, app));
  const [{ bounds }] = snapshot.ui_elements;
  const [left, top] = [bounds.x - window.x, bounds.y - window.y];
  const corners = [left, left + bounds.width - 1].flatMap((x) =>
    [top, top + bounds.height - 1].map((y) => marked.at(x, y)),
  );
  expect(new Set(corners).size).toBe(1);
  expect(plain.count(corners[0])).toBe(0);
  // The label adds more of that colour than the box's own line.
  expect(marked.count(corners[0])).toBeGreaterThan(2 * (bounds.width + bounds.height) + 50);
  expect(difference(plain, marked)).toBeLessThan(0.02);
});

test("a JPEG has the window's size, and --max-side shrinks it", async () => {
  app = await desktop.launch(["galculator"]);
  const { width, height } = await geometry(desktop, await windowOf(desktop, app));
  const saved = async (...flags) => {
    await desktop.json(["screenshot", String(app.pid), "-o", "shot.jpg", ...flags]);
    return new Bun.Image(await Bun.file(desktop.path("shot.jpg")).bytes()).metadata();
  };
  expect(await saved()).toEqual({ format: "jpeg", width, height });
  const small = await saved("--max-side", "200");
  expect(Math.max(small.width, small.height)).toBe(200);
});
