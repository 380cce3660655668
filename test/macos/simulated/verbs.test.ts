// desktop-tools-client, by itself and under createDesktop.
import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createDesktop } from "../../../cli/index.ts";
import { safari, textEdit } from "../../simulator/index.ts";
import { openMac } from "../support/mac.ts";

const { pid } = safari();
const WINDOW = 101;
let mac: Awaited<ReturnType<typeof openMac>>;

beforeAll(async () => {
  const allow = ["com.apple.Safari", "com.apple.TextEdit", "desktop:clipboard"];
  mac = await openMac({ apps: [safari(), { ...textEdit(), absent: true }], allow });
  await mac.json(["host", "start"]);
});
beforeEach(() => mac.clear());
afterAll(() => mac[Symbol.asyncDispose]());

/** The envelope of a verb that exits 0 with one line. */
async function success(args, request?) {
  const { code, stdout, json } = await mac.verb(args, request);
  expect({ code, stdout, success: json.success }).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^[^\n]+\n$/),
    success: true,
  });
  return json;
}

async function failure(args, request?) {
  const { code, json } = await mac.verb(args, request);
  expect([code, json.success]).toEqual([1, false]);
  return json.error;
}

const inspect = (...mode) => success(["inspect", pid, WINDOW, mac.path("shot.png"), ...mode]);
const idOf = (data, label) => data.ui_elements.find((element) => element.label === label).id;
const target = async () => (await success(["apps"])).data.apps[0].target;

test("apps and windows give targets, with JSON's types kept", async () => {
  const { data } = await success(["apps"]);
  expect(data.apps[0]).toMatchObject({ name: "Safari", pid, is_active: true, is_hidden: false });
  expect((await success(["windows", pid])).data.windows).toMatchObject([
    { window_title: "Example", target: { ...data.apps[0].target, window_id: WINDOW, is_minimized: false } },
  ]);
});

test("inspect writes a PNG at one pixel per point, and action spends its snapshot", async () => {
  const { data, target_receipt } = await inspect();
  expect(target_receipt).toEqual({ ...(await target()), window_id: WINDOW });
  expect(data).not.toHaveProperty("image");
  const image = await new Bun.Image(readFileSync(mac.path("shot.png"))).metadata();
  expect(image).toMatchObject({ format: "png", width: 900, height: 640 });

  const click = { op: "click", snapshot: data.snapshot_id, element: idOf(data, "Reload") };
  expect(await success(["action"], `\ufeff${JSON.stringify(click, null, 2)}\r\n`)).toMatchObject({
    data: { outcome: "completed", action: "click", snapshot_id: data.snapshot_id },
    target_receipt,
  });
  expect((await success(["action"], click)).data.outcome).toBe("refused");
  expect(mac.presses()).toEqual(["reload"]);
});

test("a point of a pixels snapshot is clicked where it lies", async () => {
  const { data } = await inspect("pixels");
  expect(data).toMatchObject({ inspection_mode: "pixels", ui_elements: [] });
  await success(["action"], { op: "click", snapshot: data.snapshot_id, point: { x: 0.695, y: 0.084 } });
  expect(mac.events({ event: "click" })).toMatchObject([{ id: "reload" }]);
});

test("action refuses a field of another op", async () => {
  const { data } = await inspect();
  const request = { op: "click", snapshot: data.snapshot_id, element: idOf(data, "Reload"), text: "x" };
  expect((await success(["action"], request)).data.outcome).toBe("refused");
  expect(mac.presses()).toEqual([]);
});

test("menus, menu, management, launch and open reach the apps", async () => {
  const launched = await success(["launch"], {
    op: "launch",
    application: { bundle_id: "com.apple.TextEdit" },
  });
  const editor = launched.data.application.target;
  const { menus } = (await success(["menus"], { op: "menus", target: editor, path: ["File"] })).data;
  expect(menus.map(({ path }) => path.join(">"))).toEqual(["File", "File>Close", "File>Save…"]);
  await success(["menu"], { op: "menu", target: editor, path: ["File", "Close"] });
  expect(mac.presses()).toEqual(["menu-close"]);
  expect((await success(["management"], { op: "quit", target: editor })).data.terminated).toBe(true);

  await success(["open"], { op: "open", item: { url: "https://example.com/a%20b" } });
  expect(mac.events({ event: "launch", id: "Safari" })).toMatchObject([
    { urls: ["https://example.com/a%20b"] },
  ]);
});

test("the clipboard takes text, and an image that is over the cap for text", async () => {
  const text = 'żółć 📝 "\\/\n';
  expect(await success(["clipboard"], { op: "clipboard-write", text })).not.toHaveProperty("target_receipt");
  expect((await success(["clipboard"], { op: "clipboard-read" })).data.text).toBe(text);

  await inspect();
  const image = Buffer.concat([readFileSync(mac.path("shot.png")), Buffer.alloc(2_000_000)]).toString(
    "base64",
  );
  const written = await success(["clipboard"], { op: "clipboard-write", format: "image", image });
  expect(written.data.outcome).toBe("completed");
  expect(JSON.stringify(mac.events({ event: "pasteboard" }).at(-1)).includes(image)).toBe(true);
});

test.each([
  [[]],
  [["nonsense"]],
  [["apps", "--json"]],
  [["windows"]],
  [["windows", "0"]],
  [["windows", "2147483648"]],
  [["inspect", pid, WINDOW, "relative.png"]],
  [["inspect", pid, WINDOW, "/x.png", "both"]],
  [["action", "extra"]],
])("%j is a usage error", async (args) => {
  expect((await failure(args)).message).toStartWith("Usage:");
});

test("a failed read exits 1 with the host's code", async () => {
  expect((await failure(["windows", 4242])).code).toBe("APP_NOT_FOUND");
});

test.each([
  ["action", "click", 64],
  ["clipboard", "clipboard-write", 64],
  ["menus", "menus", 4],
  ["management", "quit", 16],
  ["launch", "launch", 16],
  ["open", "open", 16],
  ["menu", "menu", 4],
])("%s takes only its own requests, such as %s, up to %d KiB", async (verb, op, kib) => {
  const errorFor = async (stdin) => {
    if (["action", "clipboard", "menus"].includes(verb)) return failure([verb], stdin);
    const { data } = await success([verb], stdin);
    expect(data.outcome).toBe("refused");
    return data.error;
  };
  for (const stdin of ["", "{", "[]", '{"op":"log"}']) expect((await errorFor(stdin)).message).toContain(op);
  const padded = (bytes) => JSON.stringify({ op }).padEnd(bytes);
  expect((await errorFor(padded(kib * 1024 + 1))).message).toContain(`over ${kib * 1024} bytes`);
  expect((await mac.verb([verb], padded(kib * 1024))).stdout).toContain(`${op} needs`);
});

test("createDesktop inspects, acts and looks again through the client", async () => {
  const desktop = createDesktop({ client: mac.client, socket: mac.socket });
  const seen = await desktop({ op: "inspect", pid, window: WINDOW });
  expect(seen.image.mimeType).toBe("image/jpeg");
  const text = "ada@example.com";
  const type = { op: "type", snapshot: seen.data.snapshot_id, element: idOf(seen.data, "Email"), text };
  const typed = await desktop(type);
  expect([typed.outcome, typed.isError]).toEqual(["completed", false]);
  expect(typed.data.ui_elements.find(({ label }) => label === "Email").value).toBe(text);
  expect((await desktop(type)).outcome).toBe("refused");
  expect(mac.events({ event: "set", attribute: "AXValue" }).at(-1)).toMatchObject({
    id: "email",
    value: text,
  });
});

test("createDesktop sends the added requests through the relay", async () => {
  const desktop = createDesktop({ client: mac.client, socket: mac.socket });
  expect((await desktop({ op: "click", app: "Safari", selector: "Reload" })).outcome).toBe("completed");
  expect(mac.presses()).toEqual(["reload"]);
});
