import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./processes.ts";

/** The first fenced block of a page that has this text in it. */
export function codeBlock(page, text) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```\w*\n(.*?)^```$/gms);
  const block = [...blocks].find(([, code]) => code.includes(text));
  if (!block) throw new Error(`${page} has no code block with: ${text}`);
  return block[1];
}
