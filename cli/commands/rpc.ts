import { defineCommand, option } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";

export const rpc = defineCommand({
  meta: { description: "Serve the computer-helper protocol, on stdio or a socket" },
  details: [
    "It takes one JSON request a line and answers each in order. On stdio it exits when its input ends.",
    "`computer-policy.json` can narrow the allow list, and `computer-peers.json` lists the programs that may use the socket. Both lie in `~/.agents/.cache/helpers`, and SIGHUP reads them again.",
  ],
  args: {
    socket: option(nonblank("PATH", "file"), "Listen on this Unix socket (default: $COMPUTER_HELPER_SOCKET)"),
  },
  examples: {
    "List the allowed apps": `echo '{"id":1,"method":"list_apps"}' | desktop rpc`,
    "Serve a socket": "desktop rpc --socket ~/.agents/.cache/helpers/computer.sock",
  },
  async run({ args: { socket = process.env.COMPUTER_HELPER_SOCKET || undefined } }) {
    return (await import("../adapters/rpc/serve.ts")).serveRpc(socket);
  },
});
