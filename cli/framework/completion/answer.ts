import { EXIT } from "../../terminal/exit.ts";
import { print } from "../../terminal/streams.ts";
import { inert } from "../../terminal/text.ts";
import { insertionFor, readBashLine } from "./bash-line.ts";
import { type Candidate, offerFor } from "./candidates.ts";

/** A host that is busy or stopped must not freeze the shell. */
const PATIENCE_MS = 2_000;

/** `desktop __complete SHELL WORD…`, which the scripts call. Bash gives its line in place of the words. */
export async function answer([shell, ...given]: string[]): Promise<number> {
  const line = shell === "bash" ? readBashLine(given[0] ?? "") : undefined;
  const words = line ? line.words.slice(1) : given;
  const current = words.at(-1) ?? "";
  const found = await Promise.race([offerFor(words.slice(0, -1), current), Bun.sleep(PATIENCE_MS)]);
  const { offer, flag } = found ?? { offer: [], flag: "" };
  if (typeof offer === "string") {
    print(offer);
    return EXIT.done;
  }
  const spell = ({ word, meaning = "" }: Candidate): string[] => {
    // zsh and fish narrow the list and quote the choice themselves.
    if (shell === "zsh") return [`${word.replace(/[\\:]/g, "\\$&")}${meaning && `:${inert(meaning)}`}`];
    if (!line) return [`${flag}${word}\t${inert(meaning)}`];
    return (flag + word).toLowerCase().startsWith(current.toLowerCase())
      ? [insertionFor(flag + word, line)]
      : [];
  };
  // A name with a control character cannot be typed; its app has an id and a pid.
  print(["words", ...offer.filter(({ word }) => word === inert(word)).flatMap(spell)]);
  return EXIT.done;
}
