/** Splits an `Exec` value into arguments. No shell is involved. Undefined if a quote is left open. */
export function splitExec(line: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < line.length; index++) {
    const character = line.charAt(index);
    const next = line.charAt(index + 1);
    if (character === quote) {
      quote = undefined;
    } else if (character === "\\" && next && (quote === '"' ? '"`$\\'.includes(next) : !quote)) {
      word = (word ?? "") + next;
      index++;
    } else if (quote) {
      word += character;
    } else if (character === '"' || character === "'") {
      // The specification has only double quotes, but entries in the wild use both.
      quote = character;
      word ??= "";
    } else if (/\s/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? "") + character;
    }
  }
  if (quote) return undefined;
  return word === undefined ? words : [...words, word];
}

export function hasFieldCode(word: string): boolean {
  return /%[a-zA-Z]/.test(word.replaceAll("%%", ""));
}
