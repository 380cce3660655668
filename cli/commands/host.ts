import { connect } from "../client/connect.ts";
import { chooseSocket } from "../client/dial.ts";
import { NoHost } from "../client/session.ts";
import { defineCommand, positional, toggle } from "../framework/command.ts";
import { oneOf } from "../framework/values.ts";
import { errorBody } from "../protocol/errors.ts";
import type { HostStatus } from "../protocol/results.ts";
import { statusFromRecord } from "../system/host-record.ts";
import { platform } from "../system/platform.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { note, printJsonOr } from "../terminal/streams.ts";
import { ask } from "./shared/ask.ts";

type Status = Omit<HostStatus, "epoch">;

export const host = defineCommand({
  meta: { description: "Start, stop or inspect the background process that does the work" },
  details: [
    "The first command starts the host by itself, and it ends with the desktop session. A newer `desktop`, or one with another `DESKTOP_HOME`, replaces it once it has answered the requests under way.",
    "`stop` waits for those answers too. `status` exits 1 when no host runs. `reload`, like SIGHUP, loads rules that were added to the group files by hand. On Linux, `run` serves in the foreground, for a service manager.",
    "On Linux, `release-input` lets go of the keys and buttons that a killed host left down, and `keep-clipboard` serves what a stopping host had on the clipboard. Both run by themselves.",
  ],
  args: {
    verb: positional(
      oneOf("VERB", ["start", "stop", "status", "reload", "run", "release-input", "keep-clipboard"]),
      "What to do",
    ),
    pipes: toggle("On macOS, with run: serve Desktop.app on stdin and stdout"),
  },
  examples: {
    "Print the host's socket": "desktop host status --json | jq -r .socket",
    "Load an edited allow list": "desktop host reload",
  },
  async run({ args: { verb, pipes, json } }) {
    if (pipes && verb !== "run") throw usageError("--pipes goes only with: desktop host run");
    const report = (result: object, text: string): void => printJsonOr(json, result, text);
    const reportStatus = (status: Status): void => report({ running: true, ...status }, describe(status));
    switch (verb) {
      case "start":
        return reportStatus(await ask({ op: "status" }, { activity: "Starting the host" }));
      case "status": {
        const status = await statusOfRunningHost();
        if (status) return reportStatus(status);
        report({ running: false }, "No host is running.");
        return EXIT.no;
      }
      case "stop": {
        const pid = await (await import("../client/host-process.ts")).stopHost();
        if (!pid) return report({ stopped: false }, "No host is running.");
        return report({ stopped: true, pid }, `Stopped the host (pid ${pid}).`);
      }
      case "reload": {
        const result = await ask({ op: "reload" });
        return report(result, `Reloaded. Allowed ids: ${result.allowed.length}.`);
      }
      case "run":
        return pipes ? (await import("../host/server/pipes.ts")).servePipes() : serveSocket();
      case "keep-clipboard": {
        if (platform() !== "linux") throw usageError("On macOS the system keeps the clipboard.");
        const { keepClipboard } = await import("../host/server/serve.ts");
        return keepClipboard(await Bun.stdin.text(), () => report({ kept: true }, "Keeping the clipboard."));
      }
      case "release-input":
        if (platform() !== "linux") throw usageError("On macOS Desktop.app lets go of held input itself.");
        await (await import("../host/server/serve.ts")).releaseAbandonedInput();
        return report({ released: true }, "No input of a killed host is held.");
    }
  },
});

async function serveSocket(): Promise<void> {
  if (platform() === "macos") {
    throw usageError("On macOS only Desktop.app can run the host.", "Run: desktop host start");
  }
  const { serve } = await import("../host/server/serve.ts");
  await serve((socket) => note(`Listening on ${socket} (pid ${process.pid}).`));
}

async function statusOfRunningHost(): Promise<Status | undefined> {
  try {
    (await connect({ start: false })).close();
  } catch (error) {
    if (error instanceof NoHost) return undefined;
    const isDenied = platform() === "linux" && errorBody(error).code === "PEER_DENIED";
    const status = isDenied && statusFromRecord(chooseSocket());
    if (!status) throw error;
    note("It belongs to another copy of desktop. To make way for this one, run: desktop host stop");
    return status;
  }
  return ask({ op: "status" }, { start: false });
}

function describe({ pid, version, socket, executable, uptime_ms }: Status): string {
  const rows = Object.entries({
    pid,
    version,
    socket,
    executable,
    running: `${Math.round(uptime_ms / 1000)} s`,
  });
  return rows.map(([name, value]) => name.padEnd(12) + value).join("\n");
}
