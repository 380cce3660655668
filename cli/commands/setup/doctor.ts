import { release } from "node:os";
import type { Check } from "../../protocol/results.ts";
import { platform, selfCommand, VERSION } from "../../system/platform.ts";
import { notify, withProgress } from "../../terminal/notice.ts";
import { coloursFor, columnsOf, print, printJson, STDOUT } from "../../terminal/streams.ts";
import { counted, escapeControls, pad, wrap } from "../../terminal/text.ts";
import { ask } from "../shared/ask.ts";
import { writerFor } from "../shared/files.ts";
import { appChecks, hostChecks, isProblem, localChecks, observeOne } from "./checks.ts";
import { forgetGrants, GRANTS, runTool } from "./grants.ts";

/** Runs the checks and prints them. Returns whether all is well. */
export async function runDoctor(options: {
  repair?: true;
  "self-test"?: true;
  json: boolean;
}): Promise<boolean> {
  // A running app may not learn of a new grant, which would then be reset as missing.
  if (options.repair) await (await import("../../client/macos/app.ts")).stopApp();
  const checks = (await withProgress("Checking", Promise.all([hostChecks(), localChecks()]))).flat();
  if (!checks.some(isProblem)) checks.push(...(await withProgress("Reading the allowed apps", appChecks())));
  if (options.repair) checks.push(await repairGrants(checks));
  if (options["self-test"]) checks.push(...(await withProgress("Driving an app", driveApps(checks))));
  const ok = !checks.some(isProblem);
  if (options.json) printJson({ ok, checks });
  else print(reportLines(checks));
  return ok;
}

export async function writeReport(
  file: string,
  app: string,
  options: { "show-text"?: true; json: boolean },
): Promise<void> {
  const write = writerFor(file);
  const { report } = await ask(
    { op: "report", app, show_text: options["show-text"] },
    { activity: `Reading ${app}` },
  );
  const path = write(
    Buffer.from(`${JSON.stringify({ ...report, desktop: VERSION, kernel: release() }, null, 1)}\n`),
  );
  if (options.json) printJson({ path });
  else await notify("info", `Wrote ${path}. Read it before you share it.`);
}

async function repairGrants(checks: Check[]): Promise<Check> {
  const name = "repair";
  const missing = checks.flatMap(({ ok, permission }) => (!ok && permission ? [permission] : []));
  if (missing.length === 0)
    return { name, ok: true, detail: "No permission was found missing, so none was reset." };
  await forgetGrants(missing);
  const titles = missing.map((permission) => GRANTS[permission].title).join(", ");
  return { name, ok: true, detail: `macOS has forgotten its entries for: ${titles}. Now run: desktop setup` };
}

async function driveApps(checks: Check[]): Promise<Check[]> {
  const name = "self-test";
  if (checks.some(isProblem))
    return [{ name, ok: false, detail: "Not run.", fix: "Fix the failures above first." }];
  const { app: _, ...observed } = (await observeOne()) ?? {};
  const { ok, output } = await runTool(selfCommand("demo"));
  const where = platform() === "macos" ? "TextEdit" : "a real app in a sandbox";
  const reason = output.slice(Math.max(0, output.search(/^(error|refused|unknown):/m))).split("\n");
  const driven = ok
    ? { name, ok, detail: `Drove ${where}, and checked what it did.` }
    : { name, ok, detail: reason.slice(0, 2).join(" "), fix: "To see each step, run: desktop demo" };
  return "ok" in observed ? [observed, driven] : [driven];
}

function reportLines(checks: Check[]): string[] {
  const { green, yellow, red, cyan } = coloursFor(STDOUT);
  const width = Math.max(...checks.map(({ name }) => name.length));
  const indent = " ".repeat(width + 8);
  const fit = (text: string): string => wrap(text, columnsOf(STDOUT) - indent.length).join(`\n${indent}`);
  const notes = checks.filter(({ ok }) => !ok).length;
  const problems = checks.filter(isProblem).length;
  return [
    ...checks.flatMap(({ name, ok, optional, detail, fix }) => [
      `${ok ? green("ok  ") : optional ? yellow("note") : red("FAIL")}  ${pad(name, width)}  ${fit(escapeControls(detail))}`,
      ...(!ok && fix ? [`${indent}${cyan("fix:")} ${escapeControls(fix)}`] : []),
    ]),
    "",
    problems > 0
      ? `${counted(problems, "problem")} found.`
      : notes > 0
        ? `Nothing failed. See the ${notes > 1 ? `${notes} notes` : "note"} above for what is limited.`
        : "No problems found.",
  ];
}
