import { commandNames, loadCommand } from "./commands/table.ts";
import type { Arguments, Flags, Input } from "./framework/command.ts";
import { parseInput, unknownCommand } from "./framework/input.ts";
import { hasFlag, sortWords } from "./framework/words.ts";
import { EXIT } from "./terminal/exit.ts";
import { isTerminal, STDOUT } from "./terminal/streams.ts";

const SPELLED_AS_FLAGS = new Map([
  ["--help", "help"],
  ["-h", "help"],
  ["--version", "version"],
  ["-V", "version"],
]);

async function main(argv: string[]): Promise<number> {
  const leading = argv[0] === "--json" ? 1 : 0;
  const first = argv[leading] ?? "help";
  const name = SPELLED_AS_FLAGS.get(first) ?? first;
  const rest = argv.toSpliced(leading, 1);
  if (name === "__complete") return (await import("./framework/completion/answer.ts")).answer(rest);

  const command = await loadCommand(name);
  const words = sortWords(command ?? {}, rest);
  const askedForJson = hasFlag(words, "json");
  let json = askedForJson;
  try {
    if (!command) throw unknownCommand(name, commandNames());
    if (hasFlag(words, "help")) {
      await (await import("./framework/manual/help.ts")).printHelp(name === "help" ? undefined : name, json);
      return EXIT.done;
    }
    const input = { ...parseInput(name, command, words), json } as Input<Arguments, Flags>;
    if (command.pipes?.(input) && !hasFlag(words, "text") && !isTerminal(STDOUT)) json = true;
    input.json = json;
    return (await command.run(input)) ?? EXIT.done;
  } catch (error) {
    const { reportFailure } = await import("./terminal/failure.ts");
    return reportFailure(error, { json, askedForJson, acts: command?.acts });
  }
}

process.exit(await main(process.argv.slice(2)));
