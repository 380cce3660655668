import { CLIENTS, type McpClient, setupFor } from "../adapters/mcp/clients.ts";
import { defineCommand, option } from "../framework/command.ts";
import { oneOf } from "../framework/values.ts";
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
