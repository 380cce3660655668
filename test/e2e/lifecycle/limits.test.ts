import { afterEach, beforeAll, expect, test } from "bun:test";
import { LIMITS } from "../../../cli/protocol/limits.ts";
import { until } from "../../support/desktop.ts";
import { openWire, writePeers } from "../../support/wire.ts";
import { APP, useFixture } from "../cli/fixture.ts";
import { cpuTimeOf, peakMiBOf } from "./proc.ts";

const { desktop, app } = useFixture();
const MOST_MIB = 400;
/** Processor time, which other work on the machine does not stretch. */
const MOST_CPU_MS = 1_500;
const ROOM = LIMITS.requestBytes - 200;
const wires = [];
let pid: number;

beforeAll(async () => {
  writePeers(desktop);
  ({ pid } = await desktop.json(["host", "status"]));
});
afterEach(async () => {
  for (const wire of wires.splice(0)) wire.socket.destroy();
  expect((await until(() => desktop.json(["host", "status"]))).pid).toBe(pid);
  expect(peakMiBOf(pid)).toBeLessThan(MOST_MIB);
  expect((await app.state()).Name).toBe("");
});

async function open() {
  const wire = await openWire(desktop);
  wires.push(wire);
  return wire;
}

/** The error that one line gets, for little work. */
async function refusalOf(request) {
  const wire = await open();
  const before = cpuTimeOf(pid);
  wire.socket.write(
    `{"id":1,"request":${typeof request === "string" ? request : JSON.stringify(request)}}\n`,
  );
  const frame = await until(() => wire.frames[1]);
  expect(cpuTimeOf(pid) - before).toBeLessThan(MOST_CPU_MS);
  return (frame.reply ?? frame).error;
}

const typing = (text) => ({ op: "type", app: APP, selector: "Name", text });
const finding = (selector) => ({ op: "find", app: APP, selector });

test.each([
  ["text one over", () => typing("x".repeat(LIMITS.textLength + 1)), LIMITS.textLength],
  ["text that fills a request", () => typing('",'.repeat(ROOM / 3)), LIMITS.textLength],
  ["a selector one over", () => finding("x".repeat(LIMITS.selectorLength + 1)), LIMITS.selectorLength],
  ["a selector that fills a request", () => finding(" ".repeat(ROOM)), LIMITS.selectorLength],
  ["a selector of many steps", () => finding(`${"row > ".repeat(300)}row`), LIMITS.selectorSteps],
  ["a long pattern", () => finding(`/${"a".repeat(LIMITS.patternLength + 1)}/`), LIMITS.patternLength],
  ["a short pattern that expands", () => finding(`/${"\\pL{1000}".repeat(25)}/i`), LIMITS.patternSize],
  ["a request one byte over", () => " ".repeat(LIMITS.requestBytes), LIMITS.requestBytes],
  ["millions of nested lists", () => "[".repeat(ROOM / 2) + "]".repeat(ROOM / 2), LIMITS.requestValues],
  ["millions of objects", () => `[${"{},".repeat(ROOM / 3)}{}]`, LIMITS.requestValues],
])("%s is refused, with the limit", async (_, request, limit) => {
  expect((await refusalOf(request())).message.replaceAll(",", "")).toContain(String(limit));
});

test("a pattern that backtracks elsewhere is answered at once", async () => {
  await app.command("relabel", { control: "Other", label: `${"a".repeat(900)}!` });
  expect((await refusalOf(finding("/^(a+)+$/"))).code).toBe("ELEMENT_NOT_FOUND");
});

test("a large pattern over much text is refused, with the limit", async () => {
  for (let row = 0; row < 40; row++) await app.command("insertRow", { label: "ab ".repeat(300) });
  const { message } = await refusalOf(finding("/a[ab]{900}[cd]/"));
  expect(message).toContain(String(LIMITS.patternWork));
});

test("the largest request and the longest list are read", async () => {
  const wire = await open();
  const request = { op: "status", only_apps: Array(10_000).fill("app") };
  wire.socket.write(`${JSON.stringify({ id: 7, request }).padEnd(LIMITS.requestBytes)}\n`);
  expect((await wire.replyTo(7)).pid).toBe(pid);
});

test("callers that never finish their lines share one allowance, and small requests still pass", async () => {
  const unfinished = Buffer.alloc(ROOM, " ");
  for (let count = 0; count < 6; count++) {
    const { socket, frames } = await open();
    socket.write(unfinished);
    await until(() => frames[1] || socket.writableLength === 0);
  }
  const turnedAway = () => wires.filter(({ frames }) => frames[1]?.error.code === "busy").length;
  await until(() => turnedAway() === 6 - Math.floor(LIMITS.unfinishedBytes / ROOM));
  await desktop.json(["apps"]);
});

test("a connection over the limit is refused, until another ends", async () => {
  // The host may not have seen the last command leave yet.
  while (wires.filter((wire) => wire.frames[0].hello).length < LIMITS.connections) await open();
  const refused = await desktop.run(["apps", "--json"]);
  expect([refused.code, refused.json.error.code]).toEqual([3, "HOST_BUSY"]);
  wires.shift().socket.destroy();
  await until(() => desktop.json(["apps"]));
});

test("a caller that reads no replies is held back, loses none, and holds up nobody else", async () => {
  const wire = await open();
  const count = 30_000;
  wire.socket.pause();
  for (let id = 1; id <= count; id++) {
    wire.socket.write(`${JSON.stringify({ id, request: { op: "status" } }).padEnd(200)}\n`);
  }
  let unsent = -1;
  await until(async () => {
    const last = unsent;
    await desktop.json(["apps"]);
    unsent = wire.socket.writableLength;
    return unsent === last;
  }, "the host to stop reading");
  expect(unsent).toBeGreaterThan(0);
  wire.socket.resume();
  await until(() => wire.frames.length === count + 1);
  expect(new Set(wire.frames.map((frame) => frame.id)).size).toBe(count + 1);
});
