import { createConnection } from "node:net";
import { platform } from "../system/platform.ts";
import { connect } from "./connect.ts";
import { chooseSocket } from "./dial.ts";

/** Joins stdin and stdout to the host until either side ends, and gives the exit code. Rejects if there is no host to join. */
export async function relay(): Promise<number> {
  if (platform() === "macos") return (await import("./macos/index.ts")).relayThroughApp();
  (await connect()).close();
  const socket = createConnection(chooseSocket());
  await new Promise((resolve, reject) => socket.once("connect", resolve).once("error", reject));
  // The host takes the end of our input as a hang-up, and closes in its turn.
  process.stdin.pipe(socket);
  socket.pipe(process.stdout, { end: false });
  await new Promise((resolve) => {
    socket.on("error", () => {}).once("close", () => process.stdout.write("", resolve));
    process.stdout.on("error", resolve);
  });
  return 0;
}
