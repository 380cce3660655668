import { defineCommand } from "../framework/command.ts";

export const mcp = defineCommand({
  summary: "Serve the Model Context Protocol on stdin and stdout",
  details: [
    "An MCP client starts this command. Its tools reach the apps that `desktop allow` has allowed, and none of them changes that list.",
  ],
  examples: [
    { says: "Add it to Claude Code", line: "claude mcp add desktop -- desktop mcp" },
    { says: "Serve a private desktop, on Linux", line: "desktop sandbox --allow galculator -- desktop mcp" },
  ],
  async run() {
    await (await import("../adapters/mcp/server.ts")).serveMcp();
  },
});
