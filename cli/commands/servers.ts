import { CLIENTS, type McpClient, setupFor } from "../adapters/mcp/clients.ts";
import { defineCommand, option } from "../framework/command.ts";
import { nonblank, oneOf } from "../framework/values.ts";
import { errorBody } from "../protocol/errors.ts";
import { EXIT } from "../terminal/exit.ts";
import { note, print } from "../terminal/streams.ts";

export const mcp = defineCommand({
  meta: { description: "Serve the Model Context Protocol on stdin and stdout" },
  details: [
    "An MCP client starts this command. Its tools reach the apps that `desktop allow` has allowed, and none of them changes that list.",
    "`--print-config` serves nothing. It prints what to add to that client's settings, and on stderr which file they are in.",
  ],
  args: {
    "print-config": option(
      oneOf("CLIENT", Object.keys(CLIENTS) as McpClient[]),
      "Print this client's set-up",
    ),
  },
  examples: {
    "Add it to Claude Code": "claude mcp add desktop -- desktop mcp",
    "See how to add it to Codex": "desktop mcp --print-config codex",
    "On Linux, serve a private desktop": "desktop sandbox --allow galculator -- desktop mcp",
  },
  async run({ args: { "print-config": client } }) {
    if (!client) return (await import("../adapters/mcp/server.ts")).serveMcp();
    note(`Add this to ${CLIENTS[client].file}:`);
    print(setupFor(client));
  },
});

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

export const relay = defineCommand({
  meta: { description: "Join stdin and stdout to the host, for programs that speak its protocol" },
  details: [
    "The host admits only listed executables, so a Node or Python program reaches it through this command. Frames pass unchanged, one JSON object a line, and the host's greeting comes first.",
    "The end of stdin cancels what is unanswered. If no host can be reached, it prints one line of JSON with the `error` on stderr.",
  ],
  examples: {
    "Send one request by hand": `(echo '{"id":1,"request":{"op":"apps"}}'; sleep 1) | desktop relay`,
  },
  async run() {
    if (process.env.DESKTOP_TRACE) return (await import("./trace/reporter.ts")).relayTraced();
    try {
      return await (await import("../client/relay.ts")).relay();
    } catch (error) {
      note(JSON.stringify({ error: errorBody(error) }));
      return EXIT.refused;
    }
  },
});
