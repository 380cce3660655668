import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, succeed } from "../support/processes.ts";
import { emptyProgram, ours, timeProcess, withOwnHost } from "./contenders.ts";
import { atMost } from "./report.ts";
import { alternate, check, median, timing } from "./rounds.ts";
import { IS_MAC } from "./scenes.ts";

export async function timeStarts({ desktop, report, rounds }, scene) {
  const empty = await emptyProgram(desktop);
  const listing = (start) => () => {
    const run = start();
    const isListed = JSON.parse(run.text).apps.some(({ pid }) => pid === scene.pid);
    check(isListed, `apps missed ${scene.app}`);
    return run;
  };
  const apps = listing(() => ours(desktop, ["apps", "--json"]));
  const add = (work, runs, target) =>
    report.add("Against an empty compiled Bun program", {
      work,
      desktop: timing(runs.apps),
      "empty program": timing(runs.empty),
      ...atMost(median(runs.apps) / median(runs.empty), target),
    });
  const stopHost = () => ours(desktop, ["host", "stop"]);
  add("the first command, which starts the host", await alternate(rounds, { apps, empty }, stopHost), 30);
  // On a Mac only a signed client may call the host.
  const bytecode = !IS_MAC && withOwnHost(await bytecodeBuild(desktop), desktop, "bytecode", scene.app);
  const others = !IS_MAC && {
    least: listing(await leastCommand(desktop)),
    bytecode: listing(() => bytecode(["apps", "--json"])),
  };
  const runs = await alternate(5 * rounds, { apps, empty, ...others });
  add("`apps --json`", runs, 1.7);
  if (IS_MAC) return;
  add("the floor: citty and one request, nothing else", { ...runs, apps: runs.least }, 1.7);
  add("`apps --json`, built as bytecode", { ...runs, apps: runs.bytecode }, 1.7);
  bytecode(["host", "stop"]);
}

async function bytecodeBuild(desktop) {
  const binary = join(desktop.folder, "bytecode-desktop");
  await succeed([join(ROOT, "scripts/compile"), binary]);
  return binary;
}

/** Compiles it with our flags for start-up time, and lets it call the host. */
async function leastCommand(desktop) {
  const program = join(desktop.folder, "least-command");
  const flags = ["--compile", "--aot", "--minify", "--trim", "--outfile", program];
  await succeed([process.execPath, "build", join(import.meta.dir, "least-command.ts"), ...flags]);
  const peers = join(desktop.env.DESKTOP_HOME, ".config/desktop/peers.json");
  await Bun.write(peers, JSON.stringify({ allow: [program] }));
  ours(desktop, ["host", "reload"]);
  return () => timeProcess([program, "--json"], desktop);
}

const PEAK_TARGET_MB = 150;
const IDLE_TARGET_MB = 120;
/** The host collects its garbage once it is quiet. */
const IDLE_MS = 2_000;

export async function weighHost({ desktop, report }) {
  const { pid } = JSON.parse(ours(desktop, ["host", "status", "--json"]).text);
  const add = (when, megabytes, target) => {
    report.add("Size", {
      what: `the host's resident memory ${when}`,
      desktop: `${Math.round(megabytes)} MB`,
      target: `under ${target} MB${megabytes < target ? "" : ", **missed**"}`,
    });
  };
  const peak =
    !IS_MAC && Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
  if (peak) add("at its peak", peak, PEAK_TARGET_MB);
  await Bun.sleep(IDLE_MS);
  const idle = Number(timeProcess(["ps", "-o", "rss=", "-p", String(pid)], desktop).text) / 1024;
  add(`${IDLE_MS / 1000} s after the run`, idle, IDLE_TARGET_MB);
}
