import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import jpeg from "jpeg-js";
import { OPERATIONS } from "../../../cli/protocol/operations.ts";
import { startFixture } from "../../fixtures/fixture.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3", "galculator"] });
const client = new Client({ name: "test", version: "1" });
const app = "fixture-gtk3";
let fixture;

beforeAll(async () => {
  await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp"], env: desktop.env }));
  fixture = await startFixture("gtk3", { env: desktop.env });
});
beforeEach(() => fixture.clear());
afterAll(() => Promise.all([client.close(), fixture.stop()]));

async function use(name, input, options?) {
  const { content, isError } = await client.callTool({ name, arguments: input }, options);
  const [{ text }, image] = content;
  return { text, image, isError, snapshot: /^snapshot (\S+)/m.exec(text)?.[1] };
}

const idOf = (text, label) =>
  text
    .split("\n")
    .find((line) => line.includes(` "${label}"`))
    .match(/e\d+/)[0];

test("a dozen small tools, with true hints, and none that reaches the host's own settings", async () => {
  const listing = await client.listTools();
  expect(listing.tools.length).toBeLessThanOrEqual(12);
  expect(Buffer.byteLength(JSON.stringify(listing))).toBeLessThan(12_000);
  const namesWith = (hint) => listing.tools.filter((tool) => tool.annotations[hint]).map((tool) => tool.name);
  expect(namesWith("readOnlyHint")).toEqual(["list", "observe", "read", "wait", "screenshot"]);
  expect(namesWith("destructiveHint")).toEqual(["click", "type", "key", "drag", "menu", "manage"]);

  const offered = listing.tools.flatMap((tool) => tool.inputSchema.properties.op?.enum ?? [tool.name]);
  const left = Object.keys(OPERATIONS).filter(
    (op) => !offered.includes(op) && OPERATIONS[op].kind !== "host",
  );
  expect(left).toEqual(["inspect", "snapshot", "pointed", "record"]);
  for (const input of [{ op: "reload" }, { op: "click", app, selector: "Other" }]) {
    expect(await use("list", input)).toMatchObject({
      isError: true,
      text: expect.stringContaining("op must be"),
    });
  }
});

test("the Galculator sum, by the changes alone, and its screenshot", async () => {
  expect((await use("list", { query: "galc" })).text).toStartWith('"Galculator" "galculator" [not running');
  expect((await use("manage", { op: "launch", app: "galculator" })).isError).toBe(false);
  const seen = await use("observe", { app: "galculator" });
  let last = seen;
  for (const label of ["1", "2", "+", "3", "0", "="]) {
    last = await use("click", {
      snapshot: last.snapshot,
      element: idOf(seen.text.replace(/^.*textField.*$/gm, ""), label),
    });
    expect(last.text).toStartWith("completed: click");
    expect(last.text.length).toBeLessThan(seen.text.length / 2);
  }
  expect(last.text).toMatch(/^~ e\d+ textField .*= "42"/m);
  const sum = await client.callTool({
    name: "read",
    arguments: { app: "galculator", selector: "textField" },
  });
  expect(sum).toMatchObject({ content: [{ text: "42" }], structuredContent: { text: "42" } });
  const { image, text } = await use("screenshot", { app: "galculator" });
  expect(image).toMatchObject({ type: "image", mimeType: "image/jpeg" });
  const { width, height } = jpeg.decode(Buffer.from(image.data, "base64"));
  expect(text).toEndWith(`image ${width}x${height}`);
  expect((await use("manage", { op: "quit", app: "galculator" })).text).toBe("completed: quit");
});

test("the other tools do what they say", async () => {
  await use("type", { app, selector: 'textField "Name"', text: "Zoë", window: null });
  await use("type", { op: "set", app, selector: "Subscribe", value: "on" });
  expect(await fixture.state()).toMatchObject({ Name: "Zoë", Subscribe: true });
  expect((await use("read", { app, selector: 'textField "Name"' })).text).toBe("Zoë");
  await use("key", { app, chords: ["ctrl+n"] });
  await fixture.saw({ event: "menu", control: "New" });
  await use("scroll", { app, selector: "People", direction: "down" });
  await fixture.saw({ event: "wheel" });
  await use("drag", { app, from: { selector: "Drag source" }, to: { selector: "Drop target" } });
  await fixture.saw({ event: "drop" });

  expect((await use("list", {})).text).toContain(`${fixture.pid} `);
  expect((await use("list", { op: "windows", app })).text).toMatch(/^\d+ main "Fixture" \d+x\d+/);
  expect((await use("list", { op: "menus", app })).text).toContain('  "Unavailable" [disabled]');
  const opened = await use("menu", { app, path: ["File", "Ask"] });
  expect(opened.text).toMatch(/It opened dialog \d+ "Confirm"/);
  await use("click", { snapshot: opened.snapshot, element: idOf(opened.text, "OK") });
  await fixture.saw({ event: "dialog", answer: "OK" });
  expect((await use("wait", { app, selector: "Reason", gone: true })).text).toBe("It is gone.");
});

test("a pixel of the screenshot is clicked", async () => {
  const { snapshot } = await use("screenshot", { app });
  const [{ bounds }] = (await desktop.json(["windows", app])).windows;
  const { x, y } = await fixture.command("bounds", { control: "Other" });
  await use("click", { snapshot, pixel: { x: x + 9 - bounds.x, y: y + 9 - bounds.y } });
  await fixture.saw({ event: "press", control: "Other" });
});

test("a spent snapshot and a stray field are refused, and once replays", async () => {
  const { snapshot } = await use("observe", { app });
  const click = { snapshot, selector: "Press me" };
  await use("click", { ...click, once: "mcp" });
  expect((await use("click", { ...click, once: "mcp" })).text).toContain("recorded outcome");
  expect(await use("click", click)).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^refused: click.*\nSNAPSHOT_STALE/),
  });
  expect((await use("click", { app, selector: "Press me", onec: "mcp" })).text).toContain('no field "onec"');
  expect(fixture.events({ event: "press" })).toHaveLength(1);
});

test("advice names fields, not flags", async () => {
  expect((await use("type", { app, selector: "Password", text: "x" })).text).toContain("Pass secure to");
  expect((await use("observe", { app, max: 3 })).text).toContain("raise max.");
  expect((await use("wait", { app, selector: "Absent", timeout_ms: 0 })).text).toContain("with timeout_ms");
});

test("a cancelled click that was waiting is never sent", async () => {
  const abort = new AbortController();
  const input = { app, selector: "Disabled", timeout_ms: 60_000, once: "cancelled" };
  const waiting = use("click", input, { signal: abort.signal });
  await use("observe", { app });
  abort.abort();
  await expect(waiting).rejects.toThrow();
  await until(async () => JSON.stringify(await desktop.json(["log"])).includes("CANCELLED"));
  await fixture.command("enable", { control: "Disabled" });
  await use("click", { app, selector: "Other" });
  expect(fixture.events({ event: "press" }).map((event) => event.control)).toEqual(["Other"]);
});

test("unknown tells the model to look first", async () => {
  const { pid } = await desktop.json(["host", "status"]);
  const ends = { from: { selector: "Drag source" }, to: { selector: "Drop target" } };
  const dragging = use("drag", { app, ...ends, duration_ms: 10_000 });
  await fixture.saw({ event: "pointer", down: true });
  process.kill(pid, "SIGKILL");
  expect(await dragging).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^unknown: .*call observe/s),
  });
  expect((await use("observe", { app })).isError).toBe(false);
});

test("a window is named by its id or its title, both as text", async () => {
  const [{ window_id }] = (await desktop.json(["windows", app])).windows;
  for (const window of [String(window_id), "Fixture"]) {
    expect((await use("observe", { app, window })).text).toContain('button "Press me"');
  }
});

test.each([
  ["codex", (text) => Bun.TOML.parse(text).mcp_servers],
  ["cursor", (text) => JSON.parse(text).mcpServers],
  ["gemini", (text) => JSON.parse(text).mcpServers],
  ["vscode", (text) => JSON.parse(text).servers],
])("the set-up for %s reaches this desktop from a bare environment", async (name, serversIn) => {
  const { stdout } = await desktop.run(["mcp", "--print-config", name]);
  const { command, args, env = {}, env_vars = [] } = serversIn(stdout).desktop;
  const named = [...env_vars, ...Object.values(env).map((value) => /^\$\{(?:env:)?(\w+)\}$/.exec(value)[1])];
  const passed = named.filter((each) => desktop.env[each]).map((each) => [each, desktop.env[each]]);
  const other = new Client({ name, version: "1" });
  await other.connect(new StdioClientTransport({ command, args, env: Object.fromEntries(passed) }));
  const { content } = await other.callTool({ name: "list", arguments: {} }).finally(() => other.close());
  expect(content[0].text).toContain(`${fixture.pid} `);
});

test("it exits when its input ends", async () => {
  expect(await desktop.run(["mcp"], { stdin: "not JSON\n" })).toMatchObject({ code: 0, stdout: "" });
});
