import { defineCommand } from "../framework/command.ts";
import { platform } from "../system/platform.ts";
import { EXIT, usageError } from "../terminal/exit.ts";
import { print, printJson } from "../terminal/streams.ts";

export const doctor = defineCommand({
  summary: "Check everything, and give the fix for each failure",
  details: [
    "It checks the host, the allow list and the journal; on macOS the signature and the permissions; on Linux the display and the accessibility bus. If no host can start, it says why. It exits 1 for a `FAIL`. A `note` limits what works, and is no failure.",
    "`--json` gives `ok` and `checks`, each with `name`, `ok`, `detail`, and where they apply `fix`, `optional` and `permission`.",
  ],
  flags: {
    "self-test": { help: "Also observe an allowed app, and drive a real one as `demo` does" },
    repair: {
      help: "macOS: reset the missing permissions, for when System Settings shows them as on",
      excludes: ["self-test"],
    },
  },
  examples: [
    { says: "Find out why nothing works", line: "desktop doctor" },
    { says: "List what fails", line: "desktop doctor --json | jq '.checks[] | select(.ok | not)'" },
  ],
  async run({ "self-test": selfTest, repair, json }) {
    if (repair && platform() !== "macos") {
      throw usageError("--repair resets permissions of macOS, and Linux has none.", "Run: desktop doctor");
    }
    const [{ examine, reportLines }, { isProblem }] = await Promise.all([
      import("./setup/doctor.ts"),
      import("./setup/checks.ts"),
    ]);
    const checks = await examine({ repair, selfTest });
    const ok = !checks.some(isProblem);
    if (json) printJson({ ok, checks });
    else print(reportLines(checks));
    return ok ? EXIT.done : EXIT.no;
  },
});
