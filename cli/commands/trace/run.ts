import { once } from "node:events";
import { accessSync, constants, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { LineSplitter } from "../../protocol/wire.ts";
import { fileFault } from "../../system/failures.ts";
import { selfCommand } from "../../system/platform.ts";
import { EXIT, usageError } from "../../terminal/exit.ts";
import { notify } from "../../terminal/notice.ts";
import { isAtTerminal } from "../../terminal/streams.ts";
import { counted } from "../../terminal/text.ts";
import { programPath, tryToStart } from "../sandbox/services.ts";
import { sourceName, tryTo } from "../shared/files.ts";
import { renderPage } from "./page.ts";
import { Trace } from "./trace.ts";

/** Runs the command, writes the page, and gives the command's exit code. */
export async function runTraced(command: string[], file: string): Promise<number> {
  checkOutput(file);
  const [program, ...args] = command;
  if (program !== "desktop") programPath(command);

  const trace = new Trace(titleOf(command));
  // Not in TMPDIR, which may be too long a path for a socket. Reports hold passwords, so none goes to a file.
  const folder = mkdtempSync("/tmp/desktop-trace-");
  const socket = join(folder, "reports.sock");
  let exitCode: number;
  try {
    const server = createServer((connection) => {
      const lines = new LineSplitter((line) => trace.add(line).then(() => connection.end()));
      connection.on("data", (chunk: Buffer) => lines.push(chunk)).on("error", () => {});
    });
    await once(server.listen(socket), "listening");
    exitCode = await run(program === "desktop" ? selfCommand(...args) : command, socket);
    server.close();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }

  const finished = await trace.finish(exitCode);
  try {
    const page = renderPage(finished);
    // A new file, since one that is there may be readable by others.
    rmSync(file, { force: true });
    writeFileSync(file, page, { flag: "wx", mode: 0o600 });
  } catch (error) {
    await notify("warn", `Cannot write ${sourceName(file)}: ${fileFault(error)}.`);
    return exitCode || EXIT.no;
  }
  const { steps, skipped, failed } = finished;
  const failure = failed ? ` It opens at step ${failed.number}, which failed.` : "";
  await notify("info", `Wrote ${file}, with ${counted(steps.length + skipped, "step")}.${failure}`);
  return exitCode;
}

function checkOutput(file: string): void {
  if (!/\.html?$/i.test(file))
    throw usageError(`${sourceName(file)} is not the name of a page.`, "End it in .html.");
  tryTo(`write ${sourceName(file)}`, () => {
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw { code: "EISDIR" };
    accessSync(dirname(file), constants.W_OK);
  });
}

/** The program, and the files among its arguments. Any other argument may be a password. */
function titleOf([program = "", ...args]: string[]): string {
  const isFile = (word: string): boolean => Bun.file(word).size > 0;
  const files = args.filter((word) => word.length < 256 && isFile(word));
  const wrapsThem = program === "desktop" && files.length > 0;
  return [...(wrapsThem ? [] : [program]), ...files.slice(0, 2)].map((path) => basename(path)).join(" ");
}

function run(command: string[], socket: string): Promise<number> {
  const env = { ...process.env, DESKTOP_TRACE: socket };
  const child = tryToStart(command, () =>
    Bun.spawn(command, { env, stdio: ["inherit", "inherit", "inherit"] }),
  );
  // A terminal sends Ctrl-C to the command itself.
  process.on("SIGINT", () => isAtTerminal() || child.kill("SIGINT"));
  for (const signal of ["SIGHUP", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  return child.exited;
}
