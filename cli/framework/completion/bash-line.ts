type Quote = "" | "'" | '"';

/** A command line up to the caret. Bash's own list of words keeps the quotes and splits at `=` and `:`. */
export interface BashLine {
  /** Without their quotes. The last is the one being typed. */
  words: string[];
  /** How many characters of the last word bash keeps; it replaces the rest. */
  kept: number;
  /** The quote that is open at the caret. */
  quote: Quote;
}

export function readBashLine(line: string): BashLine {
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
export function insertionFor(word: string, { kept, quote }: BashLine): string {
  const rest = word.slice(kept);
  if (!quote) return rest.replace(/[^\p{L}\p{N}\p{M}_./+,%-]/gu, "\\$&");
  const escaped =
    quote === "'" ? rest.replaceAll("'", `'\\''`) : rest.replace(/[$`"\\]/g, "\\$&").replaceAll("!", `"\\!"`);
  // Bash closes the quote unless the text ends in one.
  return escaped.endsWith(quote) ? escaped + quote : escaped;
}
