import { defineCommand } from "../../framework/command.ts";
import { EXIT } from "../../terminal/exit.ts";
import { notify } from "../../terminal/notice.ts";
import { isFancy, isTerminal, print, printJson, STDERR, STDIN } from "../../terminal/streams.ts";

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
