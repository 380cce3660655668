import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import jpeg from "jpeg-js";
import { PNG } from "pngjs";
import { createDesktop } from "../../../cli/index.ts";
import { isAlive, until } from "../../support/desktop.ts";

const CLIENT = join(import.meta.dir, "stand-in-client.mjs");
const folder = mkdtempSync(join(tmpdir(), "embedded-"));
afterAll(() => rmSync(folder, { recursive: true }));

const APP = { pid: 41, process_start_identity_decimal: "7001" };
const RECEIPT = { ...APP, window_id: 9 };
const WINDOW = { ...RECEIPT, bounds: { x: 0, y: 0, width: 40, height: 20 }, is_minimized: false };
const CLICK = { op: "click", snapshot: "ps1_a", element: "elem_0" };
const INVENTORY = { inventory_completeness: "complete", inventory_warnings: [] };

const ok = (data, target_receipt?) => ({ reply: { success: true, data, target_receipt } });
const failed = (code) => ({ reply: { success: false, error: { code, message: "No." } } });

/** Red on the left and blue on the right. */
function picture(width, height) {
  const png = new PNG({ width, height });
  for (let pixel = 0; pixel < width * height; pixel++) {
    png.data.writeUInt32BE(pixel % width < width / 2 ? 0xff0000ff : 0x0000ffff, pixel * 4);
  }
  const file = join(folder, `${width}.png`);
  writeFileSync(file, PNG.sync.write(png));
  return file;
}

const SMALL = picture(40, 20);
const inspection = (data, receipt = RECEIPT, png = SMALL) => ({
  ...ok({ snapshot_id: "ps1_b", ui_elements: [], ...data }, receipt),
  png,
});
const USUAL = {
  apps: ok({
    ...INVENTORY,
    apps: [
      { ...APP, name: "Notes" },
      { pid: 42, name: "Mail", bundle_id: "x.y" },
    ],
  }),
  windows: ok({ ...INVENTORY, pid: 41, windows: [{ window_id: 9 }] }),
  inspect: inspection({}),
  action: ok({ outcome: "completed", snapshot_id: "ps1_a" }, RECEIPT),
  management: ok({ outcome: "completed" }, RECEIPT),
  menu: ok({ outcome: "completed" }, APP),
  menus: ok({ menus: [] }),
  launch: ok({ outcome: "completed", application: { name: "Notes", target: APP } }, APP),
  open: ok({ outcome: "completed", application: { name: "Notes", target: APP } }, APP),
  clipboard: ok({ outcome: "completed" }),
};

function embedder(answers = {}) {
  const socket = join(folder, crypto.randomUUID());
  writeFileSync(socket, JSON.stringify({ ...USUAL, ...answers }));
  writeFileSync(`${socket}.log`, "");
  const calls = () =>
    readFileSync(`${socket}.log`, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { desktop: createDesktop({ client: CLIENT, socket, name: "Notes" }), calls, socket };
}

describe("each request goes unchanged to its verb, and the right look follows", () => {
  const point = { x: 0.1, y: 0.2 };
  const [inventory, snapshot] = [["apps", "windows"], "ps1_a"];
  test.each([
    [CLICK, ["action", "inspect"]],
    [{ op: "scroll", snapshot, point, direction: "down", amount: 2 }, ["action", "inspect"]],
    [{ op: "drag", snapshot, from: point, to: { x: 0.5, y: 0.5 } }, ["action", "inspect"]],
    [{ op: "type", snapshot, element: "elem_0", text: "" }, ["action", "inspect"]],
    [{ op: "insert", snapshot, text: "é" }, ["action", "inspect"]],
    [{ op: "select", snapshot, element: "elem_0", text: "a", prefix: "b" }, ["action", "inspect"]],
    [{ op: "key", snapshot, key: "s", modifiers: ["command"] }, ["action", "inspect"]],
    [{ op: "activate", target: APP }, ["management", ...inventory]],
    [{ op: "minimize", target: WINDOW }, ["management", ...inventory]],
    [{ op: "move", target: WINDOW, position: { x: 1, y: 2 } }, ["management", ...inventory, "inspect"]],
    [{ op: "launch", application: { bundle_id: "x.y" } }, ["launch", ...inventory]],
    [{ op: "open", item: { path: SMALL } }, ["open", ...inventory]],
    [{ op: "menu", target: APP, path: ["File", "New"] }, ["menu"]],
    [{ op: "clipboard-write", text: "a" }, ["clipboard"]],
  ])("%j", async (request, verbs) => {
    const { desktop, calls } = embedder();
    const { outcome, isError, data, text, image } = await desktop(request);
    expect({ outcome, isError }).toEqual({ outcome: "completed", isError: false });
    expect(calls().map((call) => call.verb)).toEqual(verbs);
    expect(calls()[0].stdin).toEqual(request);
    expect(JSON.parse(text)).toEqual(data);
    expect(data.snapshot_id).toBe(verbs.includes("inspect") ? "ps1_b" : undefined);
    expect(image?.mimeType).toBe(verbs.includes("inspect") ? "image/jpeg" : undefined);
    expect(data.application?.name).toBe(verbs.includes("apps") ? "Notes" : undefined);
  });
});

test("apps is filtered here, and a read sets neither outcome nor isError", async () => {
  const result = await embedder().desktop({ op: "apps", query: " X.Y " });
  expect(Object.keys(result)).toEqual(["text", "data"]);
  expect(result.data.apps.map((app) => app.name)).toEqual(["Mail"]);
  expect(result.data.filter).toMatchObject({ query: "X.Y", total: 2, matched: 1 });
});

test("a large inspection is cut to the bounds on text and image", async () => {
  const ui_elements = Array.from({ length: 200 }, (_, n) => ({ id: `elem_${n}`, label: "é".repeat(200) }));
  const { desktop, calls } = embedder({ inspect: inspection({ ui_elements }, RECEIPT, picture(2000, 500)) });
  const { text, data, image } = await desktop({ op: "inspect", pid: 41, window: 9 });
  expect(Buffer.byteLength(text)).toBeWithin(31_500, 32_001);
  expect(data.ui_elements).toEqual(ui_elements.slice(0, 200 - data.ace_omitted));
  expect(data).toMatchObject({ ace_truncated: true, ace_image: { width: 1600, height: 400 } });
  const decoded = jpeg.decode(Buffer.from(image.data, "base64"));
  const colourAt = (x) => [0, 1, 2].map((channel) => Math.round(decoded.data[x * 4 + channel] / 255));
  expect([decoded.width, colourAt(780), colourAt(820)]).toEqual([1600, [1, 0, 0], [0, 0, 1]]);
  expect(calls()[0].args).toEqual(["41", "9", expect.stringMatching(/^\/.*\.png$/), "accessibility"]);
  expect(existsSync(calls()[0].args[2])).toBe(false);
});

test("a failed inspection says what is still there, and one of another window throws", async () => {
  const request = { op: "inspect", pid: 41, window: 8 };
  expect(await embedder({ inspect: failed("notFound") }).desktop(request)).toMatchObject({
    isError: true,
    data: {
      inspection_error: { code: "notFound", message: "No." },
      requested_target: { pid: 41, window_id: 8, mode: "accessibility" },
      target_availability: { apps: { target: { name: "Notes" } }, windows: { target: null } },
    },
  });
  await expect(embedder().desktop(request)).rejects.toThrow("no receipt");
});

test.each([
  ["another protocol", failed("DESKTOP_PROTOCOL_MISMATCH"), "refused", /^DESKTOP_PROTOCOL_MISMATCH: No\./],
  ["any other failure", failed("unauthorizedClient"), "unknown", /^unauthorizedClient: No\./],
  ["a crash", { crash: true }, "unknown", /SIGKILL/],
  ["bad JSON", { raw: "{" }, "unknown", /no valid reply/],
  ["endless output", ok({ outcome: "refused", more: "x".repeat(2_000_000) }), "unknown", /failed/],
])("%s", async (_, answer, outcome, message) => {
  const { desktop, calls } = embedder({ action: answer, apps: answer });
  expect(await desktop(CLICK)).toMatchObject({ outcome, isError: true, data: { action: { outcome } } });
  expect(calls()).toHaveLength(1);
  await expect(desktop({ op: "apps" })).rejects.toThrow(message);
});

test("what fails before the client starts is refused", async () => {
  const { desktop, calls, socket } = embedder();
  const nowhere = join(folder, "nowhere");
  const results = [
    await desktop({ ...CLICK, kind: "quadruple" }),
    await desktop(CLICK, AbortSignal.abort()),
    await desktop({ op: "open", item: { path: nowhere } }),
    await desktop({ op: "clipboard-write", format: "files", paths: [nowhere] }),
    await createDesktop({ client: CLIENT, socket: nowhere })(CLICK),
    await createDesktop({ client: nowhere, socket })(CLICK),
    await createDesktop({ client: SMALL, socket })(CLICK),
  ];
  expect(results.map((result) => result.outcome)).toEqual(results.map(() => "refused"));
  await expect(desktop({ op: "teleport" })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
  await expect(desktop({ op: "windows", pid: 0 })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
  expect(calls()).toEqual([]);
});

test("an abort after the client started ends it, and is unknown", async () => {
  const { desktop, calls } = embedder({ action: { hang: true } });
  const abort = new AbortController();
  const result = desktop(CLICK, abort.signal);
  const { pid } = await until(() => calls()[0]);
  abort.abort();
  expect((await result).outcome).toBe("unknown");
  await until(() => !isAlive(pid));
});

test("a receipt for another target makes it unknown; a failed look afterwards changes nothing", async () => {
  const other = { ...RECEIPT, process_start_identity_decimal: "7002" };
  const { desktop } = embedder({
    management: ok({ outcome: "completed" }, other),
    inspect: failed("timeout"),
  });
  expect((await desktop({ op: "focus", target: WINDOW })).outcome).toBe("unknown");
  expect(await desktop(CLICK)).toMatchObject({
    outcome: "completed",
    data: { action: { snapshot_id: "ps1_a", observation_error: { code: "timeout" } } },
  });
});

test("a quit that the app declined is unknown, and lists the app's windows", async () => {
  const { desktop } = embedder({ management: ok({ outcome: "unknown", terminated: false }, APP) });
  expect(await desktop({ op: "quit", target: APP })).toMatchObject({
    outcome: "unknown",
    data: { windows: [{ window_id: 9 }], window_inventory_completeness: "complete" },
  });
});

test("clipboard images travel as bytes, and long text throws", async () => {
  const image = { data: "AAAA", mimeType: "image/png", width: 1, height: 1 };
  const { desktop, calls } = embedder({ clipboard: ok({ outcome: "completed", present: true, image }) });
  await desktop({ op: "clipboard-write", format: "image", path: SMALL });
  expect(calls()[0].stdin).toEqual({
    op: "clipboard-write",
    format: "image",
    image: readFileSync(SMALL, "base64"),
  });
  const read = await desktop({ op: "clipboard-read", format: "image" });
  expect(read.image).toEqual({ mimeType: "image/png", data: "AAAA" });
  expect(read.data.preview).toEqual({ mimeType: "image/png", width: 1, height: 1 });
  const long = embedder({ clipboard: ok({ present: true, text: "é".repeat(12_001) }) });
  await expect(long.desktop({ op: "clipboard-read" })).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});

test("an addition is refused by a client without the relay verb, never sent without its once key", async () => {
  const { desktop, calls } = embedder();
  const { outcome, data } = await desktop({ ...CLICK, once: "key" });
  expect(outcome).toBe("refused");
  expect(data.action.error.hint).toContain("desktop-tools");
  expect(calls().map((call) => call.verb)).toEqual(["relay"]);
});

test("a read that is incomplete throws with the part that was read", async () => {
  const part = { text: "The start", truncated: true };
  const reply = { ...part, error: { code: "RESULT_INCOMPLETE", message: "Only a part could be read." } };
  const [hello, answer] = [{ hello: { epoch: 1 } }, { id: 1, reply }].map((frame) => JSON.stringify(frame));
  const client = join(folder, "relay");
  writeFileSync(client, `#!/bin/sh\necho '${hello}'; read -r request; echo '${answer}'`, { mode: 0o700 });
  const reading = createDesktop({ client, socket: client })({ op: "read", app: "Notes", selector: "list" });
  await expect(reading).rejects.toMatchObject({ code: "RESULT_INCOMPLETE", partial: part });
});
