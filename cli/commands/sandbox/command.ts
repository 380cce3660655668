import { defineCommand, option, positional, type Value } from "../../framework/command.ts";
import { COMMAND, SIZE } from "../../framework/values.ts";
import { platform, selfCommand } from "../../system/platform.ts";
import { usageError } from "../../terminal/exit.ts";
import { printJsonOr } from "../../terminal/streams.ts";
import { APP } from "../shared/flags.ts";
import { SCREEN } from "./environment.ts";

const NAME: Value<string> = {
  name: "NAME",
  expected: "up to 64 letters, digits, dots, dashes and underscores",
  parse: (given) => (/^\w[\w.-]{0,63}$/.test(given) ? given : undefined),
};

export const sandbox = defineCommand({
  meta: { description: "On Linux, run a command on a private headless desktop" },
  details: [
    "The desktop has its own display, buses, window manager, host, allow list and `HOME`, so its apps never see your profiles. Several can run side by side. Your files stay reachable by path, and so does the network.",
    "Its home folder and journal end with it. The keys of `--once` stay in your own journal, and a file of yours that was trashed inside moves to your own trash.",
    "It exits with the command's exit code. Everything that was started inside ends with it, also when it or the process that started it is killed.",
    "With `--start` it runs no command and stays until `--stop`. Meanwhile `--in` runs commands on it, from any shell. Those belong to that shell: `--stop` takes their display away, but does not end them.",
  ],
  wraps: true,
  args: {
    command: positional(COMMAND, "A program and its arguments", {
      many: true,
      replacedBy: ["start", "stop"],
    }),
    allow: option(APP, "Allow this app inside, by name or id", { many: true }),
    size: option(SIZE, `The screen's size in pixels (default ${SCREEN.usual.width}x${SCREEN.usual.height})`),
    start: option(NAME, "Start a sandbox that stays, under this name", { excludes: ["in", "stop"] }),
    in: option(NAME, "Run the command in the sandbox of this name", { excludes: ["allow", "size", "stop"] }),
    stop: option(NAME, "End the sandbox of this name", { excludes: ["allow", "size"] }),
  },
  examples: {
    "Read a calculator that nobody sees":
      "desktop sandbox --allow galculator -- sh -c 'desktop launch galculator && desktop observe galculator --text'",
    "Try things in a shell": "desktop sandbox --allow mousepad -- bash",
    "Keep one between commands":
      "desktop sandbox --start calc --allow galculator && desktop sandbox --in calc desktop launch galculator && desktop sandbox --stop calc",
  },
  async run({ args: { command, allow, size, start, in: inside, stop, json } }) {
    if (platform() !== "linux") throw usageError("A sandbox needs Linux: macOS has no headless desktops.");
    if (size && [size.width, size.height].some((side) => side < SCREEN.leastSide || side > SCREEN.mostSide)) {
      throw usageError(`Each side of --size must be from ${SCREEN.leastSide} to ${SCREEN.mostSide}.`);
    }
    const named = () => import("./named.ts");
    if (inside) return (await named()).runInNamed(inside, command);
    if (stop) {
      const stopped = await (await named()).stopNamed(stop);
      const text = stopped ? `Stopped the sandbox ${stop}.` : `No sandbox called ${stop} is running.`;
      return printJsonOr(json, { stopped }, text);
    }
    if (start) {
      const flags = [
        ...allow.map((app) => `--allow=${app}`),
        ...(size ? [`--size=${size.width}x${size.height}`] : []),
      ];
      const started = await (await named()).startNamed(start, flags);
      const text = `Started. Run commands with: desktop sandbox --in ${start} COMMAND`;
      return printJsonOr(json, { name: start, ...started }, text);
    }
    const { runSandbox } = await import("./sandbox.ts");
    const preparation = [selfCommand("host", "start")];
    if (allow.length > 0) preparation.push(selfCommand("allow", "--", ...allow));
    return runSandbox({ command, size, preparation });
  },
});
