import { defineCommand, toggle } from "../framework/command.ts";
import { platform } from "../system/platform.ts";
import { EXIT, usageError } from "../terminal/exit.ts";

export const doctor = defineCommand({
  meta: { description: "Check everything, and give the fix for each failure" },
  details: [
    "It checks the host, the allow list, the journal, and whether each allowed app that is running can be read. On macOS it checks the signature and the permissions. On Linux it checks the display and the accessibility bus. If no host can start, it says why. It exits 1 for a `FAIL`. A `note` limits what works, and is no failure.",
    "`--json` gives `ok` and `checks`, each with `name`, `ok`, `detail`, and where they apply `fix`, `optional` and `permission`.",
  ],
  args: {
    "self-test": toggle("Also observe an allowed app, and drive a real one as `demo` does"),
    repair: toggle("On macOS, reset the missing permissions, for when System Settings shows them as on", {
      excludes: ["self-test"],
    }),
  },
  examples: {
    "Find out why nothing works": "desktop doctor",
    "List what fails": "desktop doctor --json | jq '.checks[] | select(.ok | not)'",
  },
  async run({ args }) {
    if (args.repair && platform() !== "macos") {
      throw usageError("--repair resets permissions of macOS, and Linux has none.", "Run: desktop doctor");
    }
    return (await (await import("./setup/doctor.ts")).runDoctor(args)) ? EXIT.done : EXIT.no;
  },
});
