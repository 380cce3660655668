import { desktop } from "./commands/table.ts";
import { loadCommand } from "./framework/command.ts";
import { runStrictly, unknownCommand } from "./framework/parse.ts";
import { hasFlag, sortWords } from "./framework/words.ts";
import { isTerminal, STDOUT } from "./terminal/streams.ts";

async function main(argv: string[]): Promise<number> {
  const leading = argv[0] === "--json" ? 1 : 0;
  const first = argv[leading] ?? "help";
  const name = first.replace(/^(--help|-h)$/, "help").replace(/^(--version|-V)$/, "version");
  const rest = argv.toSpliced(leading, 1);
  if (name === "__complete") return (await import("./framework/completion.ts")).answer(desktop, rest);

  const command = await loadCommand(desktop, name);
  const words = sortWords(command ?? {}, rest);
  const askedForJson = hasFlag(words, "json");
  let json = askedForJson;
  // Once the line is valid, a command that prints a snapshot into a pipe prints JSON, for its failures too.
  const chooseFormat = (): { json: boolean } => {
    const pipes = command?.pipes === "observe" ? hasFlag(words, "observe") : command?.pipes;
    if (pipes && !hasFlag(words, "text") && !isTerminal(STDOUT)) json = true;
    return { json };
  };
  const run = async (): Promise<number> => {
    if (!command) throw unknownCommand(desktop, name);
    if (!hasFlag(words, "help")) return runStrictly({ name, command, words }, desktop, chooseFormat);
    const { printHelp } = await import("./framework/manual/help.ts");
    return printHelp(desktop, name === "help" ? undefined : name, json);
  };
  try {
    if (!process.env.DESKTOP_TRACE) return await run();
    return await (await import("./commands/trace/reporter.ts")).reportCommand(name, command, words, run);
  } catch (error) {
    const { reportFailure } = await import("./terminal/failure.ts");
    return reportFailure(error, { json, askedForJson, acts: command?.acts });
  }
}

process.exit(await main(process.argv.slice(2)));
