import { readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { orElse } from "../failures.ts";
import { procFile, procLink, statusOf } from "../processes.ts";
import { flatpakOf, startTimeOf } from "./process.ts";

/** The libraries that put an app on the accessibility bus. */
const BRIDGE = /\/lib(atspi|gtk-4|Qt\dGui)\.so/;

export function isBusProxy(pid: number): boolean {
  return basename(procLink(pid, "exe")).startsWith("xdg-dbus-proxy");
}

/**
 * A Flatpak reaches the accessibility bus through a proxy, so the bus knows only the proxy's pid. This gives
 * the process behind it that is not yet `taken`: the oldest, and only if the others belong with that one.
 */
export function processBehindProxy(proxy: number, taken: number[]): number | undefined {
  const sockets = socketFilesOf(proxy);
  const [oldest, ...others] = readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && !taken.includes(pid))
    .filter((pid) => sockets.includes(busFileOf(pid) ?? "") && BRIDGE.test(procFile(pid, "maps")))
    .sort((a, b) => Number(startTimeOf(a)) - Number(startTimeOf(b)) || a - b);
  if (!oldest) return undefined;
  const descends = (pid: number): boolean =>
    pid > 1 && (pid === oldest || descends(statusOf(pid)?.parent ?? 0));
  const flatpak = flatpakOf(oldest);
  return others.every((pid) => descends(pid) || (flatpak && flatpakOf(pid) === flatpak)) ? oldest : undefined;
}

/** A file as that process sees it, in a form that is the same under every mount. */
function fileIdentity(pid: number, path: string): string | undefined {
  const file = orElse(undefined, () => statSync(`/proc/${pid}/root${path}`));
  return file && `${file.dev}:${file.ino}`;
}

function busFileOf(pid: number): string | undefined {
  const path = /(?:^|\0)AT_SPI_BUS_ADDRESS=unix:path=([^,;\0]+)/.exec(procFile(pid, "environ"))?.[1];
  return path && fileIdentity(pid, path);
}

function socketFilesOf(pid: number): string[] {
  const open = orElse([], () => readdirSync(`/proc/${pid}/fd`)).map((fd) => procLink(pid, `fd/${fd}`));
  return [...procFile(pid, "net/unix").matchAll(/ (\d+) (\/.*)$/gm)]
    .filter(([, inode]) => open.includes(`socket:[${inode}]`))
    .flatMap(([, , path = ""]) => fileIdentity(pid, path) ?? []);
}
