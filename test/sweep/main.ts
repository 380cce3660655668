import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { BINARY, ROOT, start } from "../support/processes.ts";
import { APPS } from "./apps.ts";
import { sweep } from "./tour.ts";

const HANGS_MS = 15 * 60_000;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    reach: { type: "string", default: "3" },
    jobs: { type: "string", default: "1" },
    json: { type: "string" },
    packages: { type: "boolean" },
    confined: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(APPS);
const unknown = names.find((name) => !Object.hasOwn(APPS, name));
if (unknown || !(flags.reach >= 0 && flags.jobs >= 1)) {
  const known = `Add it to test/sweep/apps.ts, or take one of: ${Object.keys(APPS).join(" ")}`;
  console.error(unknown ? `There is no app "${unknown}". ${known}` : "--reach and --jobs take a number.");
  process.exit(2);
}

if (flags.packages) {
  console.log(names.flatMap((name) => [name, ...(APPS[name].also ?? [])]).join(" "));
} else if (flags.confined) {
  const { id = names[0], exec } = APPS[names[0]];
  console.log(JSON.stringify(await sweep(id, { exec, reach: Number(flags.reach) })));
} else {
  const reports = {};
  const waiting = [...names];
  const work = async () => {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      reports[name] = await sweepConfined(name);
      printFaults(name, reports[name]);
      if (flags.json) writeFileSync(flags.json, JSON.stringify(reports));
    }
  };
  await Promise.all(Array.from({ length: Number(flags.jobs) }, work));
  console.log(
    "| app | toolkit | windows | lines resolved | shown | values taken | controls right | wrong exit 0 |",
  );
  console.log("| --- | --- | --- | --- | --- | --- | --- | --- |");
  for (const name of names) console.log(row(name, APPS[name].toolkit, [reports[name]]));
  console.log(row("all", "", Object.values(reports)));
  const isBad = ({ error, results }) => error || results.some(({ fault }) => fault === "wrong");
  process.exitCode = Object.values(reports).some(isBad) ? 1 : 0;
}

/** A sweep changes whatever it finds, so the app gets no network and can write only to a /tmp of its own. */
async function sweepConfined(name) {
  const child = start([
    ...[
      "bwrap",
      "--ro-bind",
      "/",
      "/",
      "--dev",
      "/dev",
      "--proc",
      "/proc",
      "--tmpfs",
      "/tmp",
      "--tmpfs",
      "/run",
    ],
    ...[ROOT, dirname(BINARY)].flatMap((folder) => ["--ro-bind", folder, folder]),
    ...["--unshare-all", "--die-with-parent", "--unsetenv", "TMPDIR", "--unsetenv", "XDG_RUNTIME_DIR"],
    // Root's PATH lacks the folder of Debian's games.
    ...["--setenv", "PATH", `${process.env.PATH}:/usr/games`],
    ...[process.execPath, import.meta.path, "--confined", "--reach", flags.reach, name],
  ]);
  const timer = setTimeout(() => child.kill("SIGKILL"), HANGS_MS);
  const { code, stdout, stderr } = await child.done;
  clearTimeout(timer);
  if (process.env.SWEEP_TRACE) console.error(stderr);
  return code === 0
    ? JSON.parse(stdout)
    : { visited: [], results: [], error: `Exit ${code}. ${stderr.slice(-2000)}` };
}

function printFaults(name, { visited, results, error }) {
  console.error(`==> ${name}: ${error ?? "done"} (${visited.join(", ")})`);
  for (const { fault, window, what, detail = "" } of results)
    if (fault) console.error(`${name}: ${fault}: ${what} in "${window}": ${detail}`);
}

function row(name, toolkit, reports) {
  const results = reports.flatMap(({ results }, app) => results.map((result) => ({ ...result, app })));
  const share = (check) => {
    const tried = results.filter((result) => result.check === check);
    return `${tried.filter(({ fault }) => !fault).length}/${tried.length}`;
  };
  const controls = Map.groupBy(
    results.filter(({ isControl }) => isControl),
    ({ app, element }) => `${app} ${element}`,
  );
  const right = [...controls.values()].filter((checks) => checks.every(({ fault }) => !fault)).length;
  const cells = [
    name,
    toolkit,
    reports.flatMap(({ visited }) => visited).length,
    ...["line", "shown", "value"].map(share),
    `${right}/${controls.size} (${((100 * right) / (controls.size || 1)).toFixed(1)}%)`,
    results.filter(({ fault }) => fault === "wrong").length,
  ];
  return `| ${cells.join(" | ")} |`;
}
