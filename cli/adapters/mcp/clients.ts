import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { platform } from "../../system/platform.ts";

/** Where each MCP client keeps its servers, and how its settings refer to one of its own variables. */
export const CLIENTS = {
  claude: { file: ".mcp.json in your project, for Claude Code" },
  "claude-desktop": { file: "~/Library/Application Support/Claude/claude_desktop_config.json" },
  codex: { file: "~/.codex/config.toml" },
  cursor: { file: "~/.cursor/mcp.json", variablePrefix: "env:" },
  gemini: { file: "~/.gemini/settings.json", variablePrefix: "" },
  vscode: { file: ".vscode/mcp.json in your project", variablePrefix: "env:" },
} satisfies Record<string, { file: string; variablePrefix?: string }>;

export type McpClient = keyof typeof CLIENTS;

/** The variables that lead to a Linux desktop. Several clients leave them out of a server's environment. */
const SESSION_VARIABLES = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
  "XDG_DATA_DIRS",
  "DBUS_SESSION_BUS_ADDRESS",
  "DESKTOP_HOME",
  "DESKTOP_SOCKET",
];

/** Variables go by name, since their values change with each login. */
export function setupFor(name: McpClient): string {
  const server = { command: ownPath(), args: ["mcp"] };
  const variables = platform() === "linux" ? SESSION_VARIABLES : [];
  if (name === "codex") {
    const settings = Object.entries({ ...server, ...(variables.length > 0 && { env_vars: variables }) });
    return [
      "[mcp_servers.desktop]",
      ...settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ].join("\n");
  }
  const { variablePrefix }: { file: string; variablePrefix?: string } = CLIENTS[name];
  // A client may pass the reference to a variable that is not set as it stands.
  const passed = variablePrefix === undefined ? [] : variables.filter((variable) => process.env[variable]);
  const env = Object.fromEntries(passed.map((variable) => [variable, `\${${variablePrefix}${variable}}`]));
  const desktop = { ...server, ...(passed.length > 0 && { env }) };
  return JSON.stringify({ [name === "vscode" ? "servers" : "mcpServers"]: { desktop } }, null, 2);
}

/** A client that starts from the Dock lacks the shell's PATH. A link on it outlasts upgrades, unlike its target. */
function ownPath(): string {
  const link = Bun.which("desktop");
  return link && isAbsolute(link) && realpathSync(link) === process.execPath ? link : process.execPath;
}
