import { defineCommand } from "../../framework/command.ts";
import { platform, selfCommand } from "../../system/platform.ts";
import { usageError } from "../../terminal/exit.ts";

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
    if (platform() === "macos") return (await import("./macos-demo.ts")).textEditDemo();

    const { DEMO_PACKAGES, linuxDemo } = await import("./linux-demo.ts");
    const { DESKTOP_HOME } = process.env;
    if (process.env[INSIDE_VARIABLE] && DESKTOP_HOME) return linuxDemo(DESKTOP_HOME);
    const [{ requirePrograms, SERVICE_PACKAGES }, { runSandbox }] = await Promise.all([
      import("../sandbox/services.ts"),
      import("../sandbox/sandbox.ts"),
    ]);
    requirePrograms({ ...SERVICE_PACKAGES, ...DEMO_PACKAGES });
    return runSandbox({ command: ["env", `${INSIDE_VARIABLE}=1`, ...selfCommand("demo")] });
  },
});
