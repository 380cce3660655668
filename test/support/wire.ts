import { mkdirSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { dirname, join } from "node:path";
import { LineSplitter } from "../../cli/protocol/wire.ts";
import { until } from "./until.ts";

/** Writes a desktop's peers file. By default it lists this test process, so that `openWire` is admitted. */
export function writePeers(desktop, content = JSON.stringify({ allow: [process.execPath] })) {
  const file = join(desktop.env.DESKTOP_HOME, ".config/desktop/peers.json");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** A bare connection to a desktop's host. Resolves once the host has sent its first frame. */
export async function openWire(desktop) {
  const socket = createConnection(desktop.env.DESKTOP_SOCKET).on("error", () => {});
  const frames = [];
  const lines = new LineSplitter((line) => frames.push(JSON.parse(line)));
  socket.on("data", (chunk) => lines.push(chunk));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await Promise.race([closed, new Promise((resolve) => socket.once("data", resolve))]);
  let lastId = 0;
  const send = (request) => {
    socket.write(`${JSON.stringify({ id: ++lastId, request })}\n`);
    return lastId;
  };
  const replyTo = (id) => until(() => frames.find((frame) => frame.id === id)?.reply, `reply ${id}`);
  return { socket, frames, closed, send, replyTo, ask: (request) => replyTo(send(request)) };
}
