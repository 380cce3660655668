import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import jpeg from "jpeg-js";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";
import { nodesOf, startRpc } from "./rpc-client.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3", "galculator"] });
let fixture, rpc, pid;

beforeAll(async () => {
  fixture = await startFixture("gtk3", { env: desktop.env });
  pid = fixture.pid;
  rpc = startRpc(desktop);
});
beforeEach(() => fixture.clear());
afterAll(() => fixture.stop());

async function idOf(label, role?) {
  const nodes = nodesOf((await rpc.must("describe", { pid })).tree);
  return nodes.find((node) => node.label === label && (!role || node.role === role)).id;
}
const field = (label) => idOf(label, "AXTextField");
const presses = () => fixture.events({ event: "press" }).map((event) => event.control);

async function middleOf(control) {
  const { x, y, width, height } = await fixture.command("bounds", { control });
  return { x: x + (width >> 1), y: y + (height >> 1) };
}

test("ping, trust_status, list_apps and notify", async () => {
  expect(await rpc.ask("ping", [])).toEqual({ pong: true });
  expect(await rpc.ask("trust_status")).toEqual({ trusted: true, pid: rpc.pid, path: BINARY });
  const row = { pid, name: expect.any(String), bundle_id: "fixture-gtk3", hidden: false, excluded: false };
  expect(await rpc.ask("list_apps")).toEqual({ apps: [{ ...row, active: expect.any(Boolean) }] });
  expect(await rpc.ask("notify", { message: "Hi", pid })).toEqual({ notified: true, message: "Hi", pid });
});

test("describe numbers children before parents, under the names of macOS", async () => {
  await fixture.command("setText", { control: "Name", text: "😀".repeat(201) });
  const { tree, element_count, truncated } = await rpc.must("describe", { pid: String(pid), max_depth: "x" });
  const nodes = nodesOf(tree).filter((node) => node.id);
  expect(nodes.map((node) => node.id)).toEqual(Array.from({ length: element_count }, (_, n) => `@e${n + 1}`));
  expect([tree.role, truncated]).toEqual(["AXApplication", false]);
  const { x, y, width, height } = await fixture.command("bounds", { control: "Disabled" });
  const button = { role: "AXButton", label: "Disabled", enabled: false, bounds: [x, y, width, height] };
  expect(nodes).toContainEqual({ id: expect.any(String), ...button });
  expect(nodes).toContainEqual(expect.objectContaining({ role: "AXMenuBarItem", label: "File" }));
  expect(nodes).toContainEqual(expect.objectContaining({ label: "Name", value: `${"😀".repeat(200)}…` }));
  expect(await rpc.ask("describe", { pid, max_depth: 1 })).toMatchObject({
    element_count: 1,
    truncated: false,
  });
});

test("describe stops at 500 ids", async () => {
  const long = await startFixture("gtk3", { env: desktop.env, rows: 300 });
  const { element_count, truncated } = await rpc.must("describe", { pid: long.pid }).finally(long.stop);
  expect(truncated).toBe(true);
  expect(element_count).toBeWithin(500, 520);
});

test("get_text gives whole values, and what is scrolled out of view", async () => {
  const text = "word ".repeat(400).trim();
  await fixture.command("setText", { control: "Notes", text });
  const all = (await rpc.must("get_text", { pid })).text.split("\n");
  expect(all).toEqual(expect.arrayContaining(["[Press me]", "Row 50", text]));
  const element_id = await field("Notes");
  expect(await rpc.ask("get_text", { pid, element_id })).toEqual({ text, char_count: text.length });
  const cut = await rpc.ask("get_text", { pid, element_id, max_chars: 4 });
  expect(cut.text).toBe("word\n\n... (content truncated)");
});

test("screenshot lists and captures windows, and never a display", async () => {
  const { window_count, windows } = await rpc.must("screenshot", { pid, list: true });
  const [{ window_id, bounds }] = windows;
  expect([window_count, windows[0]]).toMatchObject([1, { title: "Fixture", layer: 0, on_screen: true }]);
  const { image_data, ...shot } = await rpc.must("screenshot", { pid });
  const { width, height } = jpeg.decode(Buffer.from(image_data, "base64"));
  const place = { width, height, origin: bounds.slice(0, 2), scale: width / bounds[2] };
  expect(shot).toEqual({ mime_type: "image/jpeg", mode: "window", window_id, title: "Fixture", ...place });
  expect((await rpc.must("screenshot", { pid, quality: -5 })).image_data.length).toBeLessThan(
    image_data.length,
  );
  expect(await rpc.codeOf("screenshot", { pid, window_id: 1 })).toBe("element_not_found");
  expect(await rpc.codeOf("screenshot", { pid, display: true })).toBe("permission_denied");
});

test("an id works again and again, and never for another element", async () => {
  const element_id = await idOf("Other");
  expect(await rpc.ask("click", { pid, element_id, count: 2 })).toEqual({ ok: true, action: "AXPress" });
  await fixture.command("insertRow", { label: "Row 0" });
  await rpc.must("describe", { pid });
  expect(await rpc.ask("ax_action", { pid, element_id, action: "AXPress" })).toEqual({
    ok: true,
    action: "AXPress",
  });
  await rpc.must("click", { pid, element_id, background: true });
  expect(await rpc.codeOf("ax_action", { pid, element_id, action: "AXIncrement" })).toBe(
    "action_unsupported",
  );
  await fixture.command("swap", { control: "Other" });
  await rpc.must("describe", { pid });
  expect(await rpc.codeOf("click", { pid, element_id })).toBe("element_stale");
  expect(await rpc.codeOf("scroll", { pid, element_id: "@e999999", dy: 1 })).toBe("element_stale");
  expect(presses()).toEqual(["Other", "Other", "Other"]);
});

test("points are global", async () => {
  await fixture.command("move", { x: 150, y: 60 });
  await until(async () => (await rpc.must("screenshot", { pid, list: true })).windows[0].bounds[0] < 160);
  const { x, y } = await middleOf("Press me");
  expect(await rpc.ask("click", { pid, x: x + 0.7, y })).toEqual({ ok: true, action: "hidTap", at: [x, y] });
  await fixture.saw({ event: "press", control: "Press me" });
  expect(await rpc.ask("right_click", { pid, x, y })).toEqual({ ok: true, method: "hidTap", at: [x, y] });
  await fixture.saw({ event: "pointer", button: 3, x, y });
  expect(await rpc.codeOf("click", { pid, x, y, background: true })).toBe("action_unsupported");
  expect(await rpc.codeOf("click", { pid, x })).toBe("invalid_params");
});

test("type replaces, commits and guards a password", async () => {
  const element_id = await field("Name");
  expect(await rpc.ask("type", { pid, element_id, text: "Zoë", commit: true })).toEqual({
    ok: true,
    committed: true,
  });
  const secret = { pid, element_id: await field("Password"), text: "s3cret" };
  expect(await rpc.codeOf("type", secret)).toBe("permission_denied");
  expect(await fixture.state()).toMatchObject({ Name: "Zoë", Password: "" });
  await rpc.must("type", { ...secret, allow_secure_field: true });
  expect(await rpc.ask("wait", { ...secret, until: "enabled" })).toMatchObject({ satisfied: true });
  expect(await rpc.ask("get_text", secret)).toEqual({ text: "", char_count: 0 });
  const { x, y } = await middleOf("Search");
  expect(await rpc.ask("type", { pid, x, y, text: "你好" })).toEqual({
    ok: true,
    method: "ClipboardPaste",
    at: [x, y],
  });
  expect(await fixture.state()).toMatchObject({ Password: "s3cret", Search: "你好" });
  expect(
    JSON.stringify([await rpc.must("describe", { pid }), await rpc.must("get_text", { pid })]),
  ).not.toContain("s3cret");
});

test("set_focus, type_text and key, whose delete is backspace", async () => {
  await fixture.command("setText", { control: "Notes", text: "" });
  expect(await rpc.ask("set_focus", { pid, element_id: await field("Notes") })).toEqual({ ok: true });
  const typed = await rpc.ask("type_text", { pid, text: "a😀", commit: true });
  expect(typed).toEqual({ ok: true, chars: 2, frontmost: true });
  await rpc.must("key", { pid, keys: "Shift+B" });
  await rpc.must("key", { pid, keys: "c" });
  expect(await rpc.ask("key", { pid, keys: "DELETE", require_frontmost: true })).toEqual({
    ok: true,
    frontmost: true,
  });
  await until(async () => (await fixture.state()).Notes === "a😀\nB");
  expect(await rpc.codeOf("key", { pid, keys: "cmd+nonsense" })).toBe("invalid_params");
});

test("scroll takes pixels, and a negative dy goes down", async () => {
  const top = async () => (await fixture.command("bounds", { control: "Open Row 1" })).y;
  const [before, { x, y }] = [await top(), await middleOf("Open Row 1")];
  expect(await rpc.ask("scroll", { pid, x, y, dy: -80 })).toEqual({
    ok: true,
    method: "CGEvent",
    at: [x, y],
  });
  await until(async () => (await top()) < before);
  expect(await rpc.codeOf("scroll", { pid, x, y })).toBe("invalid_params");
});

test("drag takes ids, also of two describes, and points", async () => {
  const [element_id, to_element_id] = [await idOf("Drag source"), await idOf("Drop target")];
  expect(await rpc.ask("drag", { pid, element_id, to_element_id })).toEqual({ ok: true, method: "hidTap" });
  await fixture.saw({ event: "drop" });
  const [from, to] = [await middleOf("Drag source"), await middleOf("Drop target")].map(Object.values);
  await rpc.must("drag", { pid, from, to });
  await until(() => fixture.events({ event: "drop" }).length === 2);
});

test("wait: for a time, a locator, an id, and in vain", async () => {
  expect(await rpc.ask("wait", { duration_ms: 50 })).toEqual({ ok: true, waited_ms: 50, satisfied: true });
  const locator = { role: "AXButton", label: "Disabled" };
  const never = { pid, until: "enabled", timeout_ms: 0 };
  const disabled = (await rpc.must("wait", { pid, locator })).element_id;
  expect(await rpc.ask("wait", { ...never, locator })).toMatchObject({ ok: true, satisfied: false });
  expect(await rpc.ask("wait", { ...never, element_id: disabled })).toMatchObject({ satisfied: false });
  expect(await rpc.ask("wait", { ...never, locator: {} })).toMatchObject({ satisfied: false });
  expect(await rpc.codeOf("wait", { pid, locator, until: "disappears" })).toBe("invalid_params");
  const waiting = rpc.ask("wait", { pid, element_id: disabled, until: "enabled" });
  await fixture.command("enable", { control: "Disabled" });
  expect(await waiting).toMatchObject({ satisfied: true, element_id: disabled });

  await rpc.must("click", { pid, element_id: await idOf("Open dialog") });
  const { element_id } = await rpc.must("wait", { pid, locator: { label: "OK" } });
  await rpc.must("click", { pid, element_id });
  await fixture.saw({ event: "dialog", answer: "OK" });
  expect(await rpc.ask("wait", { pid, element_id, until: "disappears" })).toMatchObject({ satisfied: true });
});

test("launch_app, focus_window and require_frontmost", async () => {
  const launched = await rpc.must("launch_app", { bundle_id: "galculator", once: "launch" });
  const again = await rpc.ask("launch_app", { bundle_id: "galculator", once: "launch" });
  expect(again).toEqual({ ...launched, replayed: true });
  expect(launched).toEqual({ pid: expect.any(Number), name: "Galculator", bundle_id: "galculator" });
  expect(await rpc.ask("focus_window", { pid: launched.pid })).toMatchObject({
    ok: true,
    raised_window: false,
  });
  expect(await rpc.codeOf("key", { pid, keys: "a", require_frontmost: true })).toBe("not_frontmost");
  expect(await rpc.codeOf("type_text", { pid, text: "a", require_frontmost: true })).toBe("not_frontmost");
  expect(fixture.events({ event: "key" })).toEqual([]);
  const raised = {
    ok: true,
    was_minimized: false,
    raised_window: true,
    title: "Fixture",
    method: "ax_raise",
  };
  expect(await rpc.ask("focus_window", { pid, title: "IXTU" })).toMatchObject(raised);
  await fixture.saw({ event: "window-focus", focused: true });
  expect(await rpc.codeOf("focus_window", { pid, title: "other" })).toBe("element_not_found");
  expect(await rpc.codeOf("launch_app", { name: "mousepad" })).toBe("permission_denied");
  for (const name of ["../galculator", "no such app"])
    expect(await rpc.codeOf("launch_app", { name })).toBe("invalid_params");
  await desktop.json(["quit", "galculator"]);
  expect(await rpc.codeOf("key", { pid: launched.pid, keys: "a" })).toBe("app_not_found");
});

test("a click by point never lands on an app that is not allowed", async () => {
  const point = await middleOf("Press me");
  const other = await startFixture("qt", { env: desktop.env });
  try {
    const window = await desktop.exec([
      "xdotool",
      "search",
      "--sync",
      "--onlyvisible",
      "--pid",
      `${other.pid}`,
    ]);
    await desktop.exec(["xdotool", "windowmove", "--sync", window.stdout.trim(), "10", "10"]);
    expect(await rpc.codeOf("click", { pid: other.pid, ...point })).toBe("permission_denied");
    expect((await rpc.ask("click", { pid, x: 60, y: 200 })).error.reason).toBe("POINT_OUTSIDE_WINDOW");
    await rpc.must("click", { pid, ...point });
    await fixture.saw({ event: "press", control: "Press me" });
    expect(other.events({ event: "pointer" })).toEqual([]);
  } finally {
    await other.stop();
  }
});

test("once covers every step of a method", async () => {
  await fixture.command("setText", { control: "Notes", text: "" });
  await rpc.must("set_focus", { pid, element_id: await field("Notes") });
  const params = { pid, text: "a", commit: true, once: "rpc" };
  await rpc.must("type_text", params);
  expect(await rpc.ask("type_text", params)).toMatchObject({ ok: true, replayed: true });
  expect(await rpc.codeOf("type_text", { ...params, text: "b" })).toBe("invalid_params");
  expect((await fixture.state()).Notes).toBe("a\n");
});

test("a failure after a first step is never a safe one, nor is its replay", async () => {
  const params = { pid, ...(await middleOf("Password")), text: "a", once: "half" };
  expect((await rpc.ask("type", params)).error).toMatchObject({
    code: "outcome_unknown",
    reason: "SECURE_FIELD",
  });
  const again = await rpc.ask("type", { ...params, allow_secure_field: true });
  expect(again.error).toMatchObject({ code: "outcome_unknown", replayed: true });
  expect(fixture.events({ event: "pointer", down: true })).toHaveLength(1);
  expect(fixture.events({ event: "text" })).toEqual([]);
});

test("a host that dies part way gives outcome_unknown, and its ids go stale", async () => {
  const [host, element_id] = [await desktop.json(["host", "status"]), await field("Notes")];
  await rpc.must("set_focus", { pid, element_id });
  const typing = rpc.codeOf("type_text", { pid, text: "z".repeat(100), char_delay_ms: 250 });
  await fixture.saw({ event: "key", key: "z" });
  process.kill(host.pid, "SIGKILL");
  expect(await typing).toBe("outcome_unknown");
  await rpc.must("describe", { pid });
  expect(await rpc.codeOf("click", { pid, element_id })).toBe("element_stale");
});
