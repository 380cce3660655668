import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { NAMED_KEYS, parseChord } from "../../../cli/protocol/chords.ts";
import { OPERATIONS } from "../../../cli/protocol/operations.ts";
import { parseRequest } from "../../../cli/protocol/requests.ts";
import { DESKTOP_MODIFIERS } from "../../../cli/protocol/vocabulary.ts";
import { LineSplitter } from "../../../cli/protocol/wire.ts";
import { SEEDED } from "./trees.ts";

test("a chord reads the same in any order and letter case, but a capital alone is typed as one", () => {
  const key = fc.constantFrom(...NAMED_KEYS, ..."az09+-/é");
  fc.assert(
    fc.property(fc.shuffledSubarray([...DESKTOP_MODIFIERS]), key, fc.boolean(), (held, key, upper) => {
      const text = [...held, key].join("+");
      const isCapital = upper && /^\p{Ll}$/u.test(text);
      const modifiers = isCapital
        ? ["shift"]
        : DESKTOP_MODIFIERS.filter((modifier) => held.includes(modifier));
      expect(parseChord(upper ? text.toUpperCase() : text)).toEqual({ key, modifiers });
    }),
    SEEDED,
  );
});

test("mod is command on macOS and control elsewhere", () => {
  expect(parseChord("mod+s", "command").modifiers).toEqual(["command"]);
  expect(parseChord("Mod+Page_Up")).toEqual({ key: "pageup", modifiers: ["control"] });
});

test.each(["ctrl+", "ctrl", "hello", "hyper+a", "+a", "ctrl+\u001b", "constructor+a"])(
  "%j is no chord",
  (text) => {
    expect(() => parseChord(text)).toThrow(/chord/);
  },
);

test("lines come out whole wherever the stream is cut", () => {
  const line = fc.string({ unit: "grapheme" }).map((text) => JSON.stringify(text));
  fc.assert(
    fc.property(
      fc.array(line),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      (lines, sizes) => {
        const bytes = Buffer.from(lines.map((text) => `${text}\n\n`).join(""));
        const received = [];
        const splitter = new LineSplitter((text) => received.push(text));
        for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
          splitter.push(bytes.subarray(at, at + sizes[turn % sizes.length]));
        }
        expect(received).toEqual(lines);
      },
    ),
    SEEDED,
  );
});

test("a line over the limit is refused before its end arrives", () => {
  const splitter = new LineSplitter(() => {}, 4);
  expect(["abcd\nab", "cd", "e"].map((text) => splitter.push(Buffer.from(text)))).toEqual([
    true,
    true,
    false,
  ]);
});

const point = { x: 0.5, y: 0.5 };
test.each([
  [{ op: "click" }, "exactly one of snapshot, app"],
  [{ op: "click", app: "A", element: "e1" }, "element needs snapshot"],
  [{ op: "click", snapshot: "s", element: "e1", point }, "only one of element, point"],
  [{ op: "click", snapshot: "s", point: { x: 1, y: 0 } }, "point.x must be a fraction"],
  [{ op: "click", snapshot: "s", text: "x" }, 'no field "text"'],
  [{ op: "type", snapshot: "s", text: "x".repeat(2 ** 20 + 1) }, "at most 1,048,576 characters"],
  [{ op: "type", snapshot: "s", text: "\ud800" }, "valid Unicode"],
  [{ op: "scroll", snapshot: "s", direction: "down", amount: 21 }, "1 to 20"],
  [{ op: "drag", snapshot: "s", from: point, to: point }, "must differ"],
  [{ op: "key", snapshot: "s", key: "a", modifiers: ["shift", "shift"] }, "different"],
  [{ op: "quit", target: { pid: 1, process_start_identity_decimal: "01" } }, "nonzero decimal"],
  [{ op: "clipboard-write", text: "x", format: "image" }, "left out for text"],
  [{ op: "toString" }, "known op"],
])("bad request %# names its fault", (request, fault) => {
  expect(() => parseRequest(request)).toThrow(fault);
});

test("any value in any field is taken or refused, never a crash", () => {
  const requests = Object.entries(OPERATIONS).map(([op, { required, optional }]) =>
    fc
      .dictionary(
        fc.constantFrom("only_apps", ...Object.keys({ ...required, ...optional })),
        fc.jsonValue({ maxDepth: 2 }),
      )
      .map((fields) => ({ ...fields, op })),
  );
  fc.assert(
    fc.property(fc.oneof(...requests), (request) => {
      try {
        expect(parseRequest(request)).toBe(request);
      } catch (error) {
        expect(error.code).toBe("INVALID_REQUEST");
      }
    }),
    SEEDED,
  );
});

test.each(["a\0b", "\ud83d"])("set refuses the value %j, as type and fill do", (value) => {
  expect(() => parseRequest({ op: "set", app: "Mousepad", selector: "Name", value })).toThrow(/without NUL/);
});
