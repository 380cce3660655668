import { RE2JS } from "re2js";
import { LIMITS } from "../protocol/limits.ts";
import { invalidSelector, type Step } from "./selector.ts";

const FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL };

/** RE2 takes time in proportion to the pattern's size times the text's, and both are bounded here. */
export function compilePattern({ source, flags }: NonNullable<Step["pattern"]>): (text: string) => boolean {
  const tooCostly = (limit: string): Error =>
    invalidSelector(`The pattern is over the limit of ${limit}.`, "Use a simpler one.");
  if (source.length > LIMITS.patternLength) throw tooCostly(`${LIMITS.patternLength} characters`);
  let pattern: RE2JS;
  try {
    const bits = [...flags].reduce((all, flag) => all | (FLAGS[flag] ?? 0), 0);
    pattern = RE2JS.compile(RE2JS.translateRegExp(source), bits);
  } catch (error) {
    throw invalidSelector(
      `The pattern does not parse: ${(error as Error).message}.`,
      "Patterns use RE2's syntax, without look-around or back-references. Quote a label to take it literally.",
    );
  }
  const size = pattern.programSize();
  if (size > LIMITS.patternSize) throw tooCostly(`${LIMITS.patternSize} instructions`);
  let work = 0;
  return (text) => {
    work += size * text.length;
    if (work > LIMITS.patternWork) throw tooCostly(`${LIMITS.patternWork} steps for one search`);
    return pattern.test(text);
  };
}
