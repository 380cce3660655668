import { print } from "../terminal/streams.ts";
import { escapeControls } from "../terminal/text.ts";
import { flagsOf, loadCommand, type Program, type Term, type Value } from "./command.ts";
import { loadGroups } from "./manual/page.ts";
import { expectedPositionals, hasFlag, sortWords } from "./words.ts";

type Offer = readonly (string | Term)[] | "files" | "programs";

/** A host that is busy or stopped must not freeze the shell. */
const TIMEOUT_MS = 2_000;

/**
 * `desktop __complete SHELL WORD…`, which the scripts in completions/ call. Bash gives its line in place of
 * the words. It prints the kind of answer (words, files or programs), then a candidate on each line.
 */
export async function answer(program: Program, [shell, ...given]: string[]): Promise<number> {
  const line = shell === "bash" ? readBashLine(given[0] ?? "") : undefined;
  const words = line ? line.words.slice(1) : given;
  const current = words.at(-1) ?? "";
  const offer =
    (await Promise.race([offerFor(program, words.slice(0, -1), current), Bun.sleep(TIMEOUT_MS)])) ?? [];
  const flag = /^--[^=]+=/.exec(current)?.[0] ?? "";
  const spell = (candidate: string | Term): string[] => {
    const [word, meaning] = typeof candidate === "string" ? [candidate, ""] : candidate;
    // A name with a control character cannot be typed; its app has an id and a pid.
    if (word !== escapeControls(word)) return [];
    // zsh and fish narrow the list and quote the choice themselves.
    if (shell === "zsh")
      return [`${word.replace(/[\\:]/g, "\\$&")}${meaning && `:${escapeControls(meaning)}`}`];
    if (!line) return [`${flag}${word}\t${escapeControls(meaning)}`];
    return (flag + word).toLowerCase().startsWith(current.toLowerCase())
      ? [insertionFor(flag + word, line)]
      : [];
  };
  print(typeof offer === "string" ? offer : ["words", ...offer.flatMap(spell)]);
  return 0;
}

/** What may follow `before`, the words after `desktop`. */
async function offerFor(program: Program, before: string[], current: string): Promise<Offer> {
  const [name, ...rest] = before[0] === "--json" ? before.slice(1) : before;
  if (name === undefined) {
    if (current.startsWith("-")) return ["--help", "--version"];
    const commands = (await loadGroups(program, await program.manual())).flatMap((group) => group.commands);
    return commands.map(([word, { meta }]): Term => [word, meta.description]);
  }
  const command = await loadCommand(program, name);
  if (!command) return [];
  const words = sortWords(command, rest);
  const last = words.flags.at(-1);
  if (last?.known?.flag.value && last.value === undefined && rest.at(-1) === last.spelling) {
    return valuesOf(program, last.known.flag.value);
  }
  if (words.flagsEnded || !current.startsWith("-")) {
    const position = words.positionals.length;
    if (command.wraps && position > 0) return "files";
    const next = expectedPositionals(command, words).find(
      ([, { many }], index) => many || index === position,
    );
    return valuesOf(program, next?.[1].value);
  }
  const long = /^--([^=]+)=/.exec(current)?.[1];
  if (long) return valuesOf(program, flagsOf(command).find(([flag]) => flag === long)?.[1].value);
  return flagsOf((await program.manual()).localize(command))
    .filter(([flag, { many }]) => many || !hasFlag(words, flag))
    .map(([flag, { description }]): Term => [`--${flag}`, description]);
}

async function valuesOf(program: Program, { complete = [] }: Partial<Value> = {}): Promise<Offer> {
  if (typeof complete === "string") return `${complete}s`;
  return typeof complete === "function" ? complete(program) : complete;
}

type Quote = "" | "'" | '"';

/** A command line up to the caret. Bash's own list of words keeps the quotes and splits at `=` and `:`. */
interface BashLine {
  /** Without their quotes. The last is the one being typed. */
  words: string[];
  /** How many characters of the last word bash keeps; it replaces the rest. */
  kept: number;
  /** The quote that is open at the caret. */
  quote: Quote;
}

function readBashLine(line: string): BashLine {
  const words: string[] = [];
  let word: string | undefined;
  let quote: Quote = "";
  let afterBreak = 0;
  let afterQuote = 0;
  for (let index = 0; index < line.length; index++) {
    const character = line.charAt(index);
    if (!quote && /\s/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
      afterBreak = 0;
      continue;
    }
    word ??= "";
    if (character === quote) {
      quote = "";
    } else if (!quote && (character === "'" || character === '"')) {
      quote = character;
      afterQuote = word.length;
    } else if (character === "\\" && (!quote || (quote === '"' && /[$`"\\]/.test(line.charAt(index + 1))))) {
      word += line.charAt(++index);
    } else {
      word += character;
      if (!quote && "=:".includes(character)) afterBreak = word.length;
    }
  }
  return { words: [...words, word ?? ""], kept: quote ? afterQuote : afterBreak, quote };
}

/** What bash must insert for the last word to become `word`. It escapes nothing itself. */
function insertionFor(word: string, { kept, quote }: BashLine): string {
  const rest = word.slice(kept);
  if (!quote) return rest.replace(/[^\p{L}\p{N}\p{M}_./+,%-]/gu, "\\$&");
  const escaped =
    quote === "'" ? rest.replaceAll("'", `'\\''`) : rest.replace(/[$`"\\]/g, "\\$&").replaceAll("!", `"\\!"`);
  // Bash closes the quote unless the text ends in one.
  return escaped.endsWith(quote) ? escaped + quote : escaped;
}
