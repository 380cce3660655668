import { chmodSync, closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { DesktopError } from "../../protocol/errors.ts";
import type { Size } from "../../protocol/results.ts";
import type { Environment } from "../../system/environment.ts";
import { makeFolders, sandboxEnvironment } from "./environment.ts";

export const SERVICE_PACKAGES = {
  Xvfb: "xvfb",
  "dbus-daemon": "dbus",
  "dbus-send": "dbus",
  openbox: "openbox",
};

const START_MS = 30_000;
const X_SOCKETS = "/tmp/.X11-unix";

/** Takes each program's Debian package by the program's name, and names all that are missing at once. */
export function requirePrograms(packages: Record<string, string>): void {
  const missing = Object.keys(packages).filter((program) => !Bun.which(program));
  if (missing.length === 0) return;
  const needed = new Set(missing.map((program) => packages[program]));
  throw new DesktopError(
    "MISSING_PROGRAM",
    `Not installed, or not on the PATH: ${missing.join(", ")}.`,
    `On Debian or Ubuntu, run: sudo apt-get install ${[...needed].join(" ")}`,
  );
}

export function programPath([program = ""]: string[], { PATH }: Environment = process.env): string {
  const path = Bun.which(program, { PATH });
  if (path) return path;
  const hint = existsSync(program) ? "Run a script as sh FILE, or as ./FILE after chmod +x FILE." : undefined;
  throw new DesktopError("MISSING_PROGRAM", `There is no program ${JSON.stringify(program)} to run.`, hint);
}

/** Calls `start`, which starts this command. The system's own error says that a file with a bad first line is missing. */
export function tryToStart<T>([program]: string[], start: () => T): T {
  try {
    return start();
  } catch (error) {
    throw new DesktopError(
      "MISSING_PROGRAM",
      `Cannot run ${JSON.stringify(program)}: ${(error as NodeJS.ErrnoException).code}.`,
      "A script needs a first line such as #!/bin/sh, and LF line endings.",
    );
  }
}

/** Starts a program, and gives the first line that it prints. */
type Start = (program: string, ...args: string[]) => Promise<string>;

/** Starts the servers of a desktop and gives the environment that leads to them. Adds to `spawned`. */
export async function startServices(folder: string, size: Size, spawned: Set<number>): Promise<Environment> {
  makeFolders(folder);
  const authority = join(folder, "Xauthority");
  const display = await startDisplay(starter(folder, sandboxEnvironment(folder), spawned), authority, size);
  const environment = sandboxEnvironment(folder, display);
  const start = starter(folder, environment, spawned);
  const address = `--address=${environment.DBUS_SESSION_BUS_ADDRESS}`;
  await start("dbus-daemon", "--session", "--print-address", address);
  await Promise.all([start("openbox", "--sm-disable", "--startup", "echo ready"), startAccessibility(start)]);
  return environment;
}

async function startDisplay(start: Start, authority: string, { width, height }: Size): Promise<string> {
  // Xvfb makes this folder only for root.
  if (mkdirSync(X_SOCKETS, { recursive: true })) chmodSync(X_SOCKETS, 0o1777);
  const cookie = crypto.getRandomValues(Buffer.alloc(16));
  // The server reads only the cookie; clients also need the display number that it goes on to pick.
  writeAuthority(authority, "", cookie);
  const screen = ["-screen", "0", `${width}x${height}x24`];
  const access = ["-nolisten", "tcp", "-auth", authority];
  const number = await start("Xvfb", "-displayfd", "1", "-noreset", ...screen, ...access);
  writeAuthority(authority, number, cookie);
  return `:${number}`;
}

/** One Xauthority entry: the family "local", then four fields that each follow their 16-bit length. */
function writeAuthority(path: string, display: string, cookie: Buffer): void {
  const fields = [hostname(), display, "MIT-MAGIC-COOKIE-1"].map((text) => Buffer.from(text));
  const counted = [...fields, cookie].flatMap((field) => [Buffer.of(0, field.length), field]);
  writeFileSync(path, Buffer.concat([Buffer.of(1, 0), ...counted]), { mode: 0o600 });
}

/** The buses start these services when first called, from wherever the system keeps them. */
async function startAccessibility(start: Start): Promise<void> {
  const launcher = ["--session", "--dest=org.a11y.Bus", "/org/a11y/bus"];
  const enabled = ["string:org.a11y.Status", "string:IsEnabled", "variant:boolean:true"];
  const registry = ["--dest=org.a11y.atspi.Registry", "/", "org.freedesktop.DBus.Peer.Ping"];
  try {
    await start("dbus-send", "--print-reply", ...launcher, "org.freedesktop.DBus.Properties.Set", ...enabled);
    const address = await start("dbus-send", "--print-reply=literal", ...launcher, "org.a11y.Bus.GetAddress");
    await start("dbus-send", "--print-reply", `--bus=${address}`, ...registry);
  } catch (error) {
    throw new DesktopError(
      "NO_ACCESSIBILITY_BUS",
      `The sandbox has no accessibility bus. ${(error as Error).message}`,
      "On Debian or Ubuntu, run: sudo apt-get install at-spi2-core",
    );
  }
}

function starter(folder: string, env: Environment, spawned: Set<number>): Start {
  return async (program, ...args) => {
    const logFile = join(folder, `${program}.log`);
    const log = openSync(logFile, "w");
    // In a session of its own, Ctrl-C at the terminal does not reach it.
    const child = Bun.spawn([program, ...args], {
      env,
      cwd: "/",
      stdio: ["ignore", "pipe", log],
      detached: true,
    });
    closeSync(log);
    spawned.add(child.pid);
    void child.exited.then(() => spawned.delete(child.pid));
    const line = await new Promise<string>((resolve) => {
      // This reads on to the end: a server whose output is closed or full would die or block.
      createInterface(Readable.from(child.stdout))
        .once("line", resolve)
        .once("close", () => resolve(""));
      setTimeout(resolve, START_MS, "").unref();
    });
    if (line.trim()) return line.trim();
    const said = readFileSync(logFile, "utf8").trim().split("\n").slice(-5).join(" ");
    throw new DesktopError("DESKTOP_ERROR", `${program} did not start: ${said || "it gave no reason."}`);
  };
}
