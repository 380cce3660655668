import { defineCommand } from "../framework/command.ts";

export const mcp = defineCommand({
  meta: { description: "Serve the Model Context Protocol on stdin and stdout" },
  details: [
    "An MCP client starts this command. Its tools reach the apps that `desktop allow` has allowed, and none of them changes that list.",
  ],
  examples: {
    "Add it to Claude Code": "claude mcp add desktop -- desktop mcp",
    "On Linux, serve a private desktop": "desktop sandbox --allow galculator -- desktop mcp",
  },
  async run() {
    await (await import("../adapters/mcp/server.ts")).serveMcp();
  },
});
