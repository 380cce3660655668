import { defineCommand } from "../framework/command.ts";
import { nonblank } from "../framework/values.ts";

export const rpc = defineCommand({
  summary: "Serve the computer-helper protocol, on stdio or a socket",
  details: [
    "It takes one JSON request a line and answers each in order. On stdio it exits when its input ends.",
    "`computer-policy.json` can narrow the allow list, and `computer-peers.json` lists the programs that may use the socket. Both lie in `~/.agents/.cache/helpers`, and SIGHUP reads them again.",
  ],
  flags: {
    socket: {
      value: nonblank("PATH", "file"),
      help: "Listen on this Unix socket (default: $COMPUTER_HELPER_SOCKET)",
    },
  },
  examples: [
    { says: "List the allowed apps", line: `echo '{"id":1,"method":"list_apps"}' | desktop rpc` },
    { says: "Serve a socket", line: "desktop rpc --socket ~/.agents/.cache/helpers/computer.sock" },
  ],
  async run({ socket = process.env.COMPUTER_HELPER_SOCKET || undefined }) {
    return (await import("../adapters/rpc/serve.ts")).serveRpc(socket);
  },
});
