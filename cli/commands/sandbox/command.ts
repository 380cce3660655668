import { defineCommand, option, positional } from "../../framework/command.ts";
import { SIZE, text } from "../../framework/values.ts";
import { platform, selfCommand } from "../../system/platform.ts";
import { usageError } from "../../terminal/exit.ts";
import { APP } from "../shared/flags.ts";
import { SCREEN } from "./screen.ts";

export const sandbox = defineCommand({
  meta: { description: "Run a command on a private headless desktop (Linux)" },
  details: [
    "The desktop has its own display, buses, window manager, host, allow list and journal, and apps get empty settings folders. Several can run side by side. It does not confine files or the network.",
    "It exits with the command's exit code. Everything that was started inside ends with it, also when it or the process that started it is killed.",
  ],
  wraps: true,
  args: {
    command: positional({ ...text("COMMAND"), complete: "program" }, "A program and its arguments", {
      many: true,
    }),
    allow: option(APP, "Allow this app inside, by name or id", { many: true }),
    size: option(SIZE, `The screen's size in pixels (default ${SCREEN.usual.width}x${SCREEN.usual.height})`),
  },
  examples: {
    "Read a calculator that nobody sees":
      "desktop sandbox --allow galculator -- sh -c 'desktop launch galculator && desktop observe galculator --text'",
    "Try things in a shell": "desktop sandbox --allow mousepad -- bash",
  },
  async run({ args: { command, allow, size } }) {
    if (platform() !== "linux") throw usageError("A sandbox needs Linux: macOS has no headless desktops.");
    if (size && [size.width, size.height].some((side) => side < SCREEN.leastSide || side > SCREEN.mostSide)) {
      throw usageError(`Each side of --size must be from ${SCREEN.leastSide} to ${SCREEN.mostSide}.`);
    }
    const { runSandbox } = await import("./sandbox.ts");
    const preparation = [selfCommand("host", "start")];
    if (allow.length > 0) preparation.push(selfCommand("allow", "--", ...allow));
    return runSandbox({ command, size, preparation });
  },
});
