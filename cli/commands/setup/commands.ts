import { defineCommand, option, positional, toggle } from "../../framework/command.ts";
import { FILE } from "../../framework/values.ts";
import { platform, selfCommand } from "../../system/platform.ts";
import { EXIT, usageError } from "../../terminal/exit.ts";
import { notify } from "../../terminal/notice.ts";
import { isFancy, isTerminal, print, printJson, STDERR, STDIN } from "../../terminal/streams.ts";
import { APP } from "../shared/flags.ts";

export const setup = defineCommand({
  meta: { description: "Get the permissions, choose the apps to allow, and try it" },
  details: [
    "On macOS it explains and asks for Accessibility, event synthesis and Screen Recording; the last can be skipped. On Linux it checks the display and the accessibility bus, and offers to switch accessibility on. It ends by observing one of the allowed apps.",
    "It can be cancelled and run again, and exits 1 unless it ran to its end. Without a terminal, or with `--json`, it only prints the steps, and exits 1.",
  ],
  examples: {
    "Set up this machine": "desktop setup",
  },
  async run({ args: { json } }) {
    if (!json && isTerminal(STDIN) && isFancy(STDERR)) {
      return (await (await import("./setup.ts")).guideSetup()) ? EXIT.done : EXIT.no;
    }
    const steps = (await import("./setup.ts")).manualSteps();
    if (json) printJson({ steps });
    else {
      await notify("info", "Setup asks questions, and needs a terminal. To do it by hand:");
      print(steps.map((step, index) => `${index + 1}. ${step}`));
    }
    return EXIT.no;
  },
});

export const doctor = defineCommand({
  meta: { description: "Check everything, and give the fix for each failure" },
  details: [
    "It checks the host, the allow list, the journal, and whether each allowed app that is running can be read. On macOS it checks the signature and the permissions. On Linux it checks the display and the accessibility bus. If no host can start, it says why. It exits 1 for a `FAIL`. A `note` names something that is limited, and does not change the exit code.",
    "`--json` gives `ok` and `checks`, each with `name`, `ok`, `detail`, and where they apply `fix`, `optional` and `permission`.",
    "On macOS, `--report` runs no checks, and writes all that the system says about the app's windows, with letters as `x` and digits as `0`. On macOS, roles, identifiers and the labels of native controls stay readable in it, so read it before you share it; a password is never written.",
  ],
  args: {
    "self-test": toggle("Also observe an allowed app, and drive a real one as `demo` does"),
    repair: toggle("On macOS, reset the missing permissions, for when System Settings shows them as on", {
      excludes: ["self-test"],
    }),
    report: option(FILE, "On macOS, write the raw tree of APP to this file, to attach to a bug report", {
      excludes: ["self-test", "repair"],
    }),
    "show-text": toggle("On macOS, leave the text in the report unmasked", { needs: "report" }),
    app: positional(APP, "On macOS, the running app that --report is about", { required: false }),
  },
  examples: {
    "Find out why nothing works": "desktop doctor",
    "List what fails": "desktop doctor --json | jq '.checks[] | select(.ok | not)'",
    "On macOS, report an app that reads wrongly": "desktop doctor --report safari.json Safari",
  },
  async run({ args }) {
    if (args.report || args.app) {
      if (!args.report || !args.app)
        throw usageError("--report and APP go together.", "Run: desktop doctor --report FILE APP");
      return (await import("./doctor.ts")).writeReport(args.report, args.app, args);
    }
    if (args.repair && platform() !== "macos") {
      throw usageError("--repair resets permissions of macOS, and Linux has none.", "Run: desktop doctor");
    }
    return (await (await import("./doctor.ts")).runDoctor(args)) ? EXIT.done : EXIT.no;
  },
});

/** Set for the copy of this command that runs inside the sandbox. */
const INSIDE_VARIABLE = "DESKTOP_DEMO_INSIDE";

export const demo = defineCommand({
  meta: { description: "Watch it observe and drive real apps, one command at a time" },
  details: [
    "On Linux it drives Galculator and Mousepad in a sandbox, so it needs no display and changes nothing. On macOS it drives TextEdit on your screen.",
  ],
  examples: {
    "See the main commands at work": "desktop demo",
  },
  async run({ args: { json } }) {
    if (json) throw usageError("The demo is a narration and has no JSON form.");
    const { DEMO_PACKAGES, linuxDemo, textEditDemo } = await import("./demo.ts");
    if (platform() === "macos") return textEditDemo();
    const { DESKTOP_HOME } = process.env;
    if (process.env[INSIDE_VARIABLE] && DESKTOP_HOME) return linuxDemo(DESKTOP_HOME);
    const { requirePrograms, SERVICE_PACKAGES } = await import("../sandbox/services.ts");
    const { runSandbox } = await import("../sandbox/sandbox.ts");
    requirePrograms({ ...SERVICE_PACKAGES, ...DEMO_PACKAGES });
    return runSandbox({ command: ["env", `${INSIDE_VARIABLE}=1`, ...selfCommand("demo")] });
  },
});
