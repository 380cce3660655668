import { expect, test } from "bun:test";
import { marshall } from "dbus-native/lib/message.js";
import * as fc from "fast-check";
import { Connection } from "../../../cli/drivers/linux/atspi/dbus/connection.ts";
import { encode } from "../../../cli/drivers/linux/atspi/dbus/messages.ts";

const SEEDED = { seed: 7, numRuns: 300 };

const argumentLists = fc.oneof(
  fc.constant({ member: "GetRole" }),
  fc.record({
    member: fc.constant("At"),
    signature: fc.constant("iu"),
    body: fc.tuple(fc.integer(), fc.nat()),
  }),
  fc.record({
    member: fc.constantFrom("Get", "SetText"),
    signature: fc.constant("ss"),
    body: fc.tuple(fc.constantFrom("a.b", "a.c"), fc.constantFrom("Name", "Role", "Parent")),
  }),
);

test("a call made from a template has the bytes that the library gives it", () => {
  const paths = fc.nat(1_200).map((number) => (number ? `/object/${number}` : "/"));
  const serials = fc.integer({ min: 1, max: 0xffff_ffff });
  fc.assert(
    fc.property(
      fc.constantFrom(":1.2", ":1.3"),
      paths,
      argumentLists,
      serials,
      (destination, path, rest, serial) => {
        const call = { destination, path, interface: "a.b", ...rest };
        expect(encode(call, serial)).toEqual(marshall({ ...call, serial }));
      },
    ),
    SEEDED,
  );
});

/** A peer that admits anyone and answers the first calls with `bytes`, in pieces of the given size. */
function peerSending(bytes, pieceSize) {
  const path = `\0dbus-test-${crypto.randomUUID()}`;
  let hasAnswered = false;
  const server = Bun.listen({
    unix: path,
    socket: {
      async data(socket, chunk) {
        if (chunk.includes("AUTH")) return void socket.write("OK 0\r\n");
        if (hasAnswered) return;
        hasAnswered = true;
        for (let at = 0; at < bytes.length; at += pieceSize) {
          socket.write(bytes.subarray(at, at + pieceSize));
          await new Promise(setImmediate);
        }
      },
    },
  });
  return { connection: new Connection(path), [Symbol.dispose]: () => server.stop(true) };
}

const CALL = { path: "/", interface: "a.b", member: "Ask" };

test.each([1, 7, 50, 1_000])("replies that arrive in pieces of %i bytes reach their calls", async (size) => {
  const replies = [
    { type: 2, serial: 1, replySerial: 2, sender: ":1.9", signature: "sa{sv}", body: ["你好", { n: 1 }] },
    { type: 3, serial: 2, replySerial: 1, errorName: "a.Refused", signature: "s", body: ["no"] },
    { type: 2, serial: 3, replySerial: 3 },
  ];
  using peer = peerSending(Buffer.concat(replies.map(marshall)), size);
  const results = await Promise.allSettled(replies.map(() => peer.connection.call(CALL)));
  expect(results).toMatchObject([
    { reason: { errorName: "a.Refused", message: "no" } },
    { value: ["你好", { n: 1 }] },
    { value: [] },
  ]);
});

test.each([
  ["a message of 4 GB", Buffer.from([108, 2, 0, 1, 255, 255, 255, 255, 1, 0, 0, 0, 0, 0, 0, 0])],
  [
    "a header that overruns",
    Buffer.from([108, 2, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 8, 0, 0, 0, 4, 1, 115, 0, 9, 9, 0, 0]),
  ],
])("%s closes the connection", async (_, bytes) => {
  using peer = peerSending(bytes, 100);
  await expect(peer.connection.call(CALL)).rejects.toMatchObject({ reason: "closed" });
});
