// Needs a Mac with `desktop` on the PATH and its permissions granted. It changes the allow list and TextEdit's
// settings, so it is meant for a hosted runner.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exec, succeed } from "../../support/processes.ts";
import { jobs } from "./jobs.ts";

const REPORTS = process.env.DESKTOP_REPORTS;
if (!REPORTS) throw new Error("Set DESKTOP_REPORTS to the folder for the apps' raw trees.");
mkdirSync(REPORTS, { recursive: true });

const STARTS = {
  Safari: "desktop launch Safari --background",
  Finder: 'desktop open "$PWD" --app Finder; desktop key cmd+2 --app Finder; desktop launch Calculator',
  TextEdit: `defaults write com.apple.TextEdit RichText -bool false
    desktop launch TextEdit; desktop menu TextEdit File New; desktop launch Calculator`,
  Calculator:
    "desktop launch Calculator; desktop key escape escape --app Calculator; desktop launch TextEdit",
};

jobs(async (app) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "job-")));
  const options = { cwd: folder, env: process.env };
  const shell = (script) => succeed(["bash", "-exo", "pipefail", "-c", script], options);
  const report = (when) =>
    exec(
      ["desktop", "doctor", "--report", join(REPORTS, `${app}-${when}.json`), app, "--show-text"],
      options,
    );
  if (app === "Finder") writeFileSync(join(folder, "draft.txt"), "");
  await shell(
    `desktop allow com.apple.Safari com.apple.finder com.apple.TextEdit com.apple.calculator\n${STARTS[app]}`,
  );
  await report("before");
  return { folder, shell, [Symbol.asyncDispose]: async () => void (await report("after")) };
});
