// A sandbox with no host, run from source: for tests that open a driver themselves.
import { runSandbox } from "../../cli/commands/sandbox/sandbox.ts";

const [size, ...command] = process.argv.slice(2);
const [width, height] = size.split("x").map(Number);
process.exit(await runSandbox({ command, size: { width, height } }));
