import { readFileSync, statSync } from "node:fs";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { LIMITS } from "../protocol/limits.ts";
import { isRecord } from "../protocol/schema.ts";
import { closest } from "../tree/labels.ts";

export type Effect = "allow" | "deny";

export interface GroupRule {
  id: string;
  effect: Effect;
  /** For a denial: its line in the file. */
  line?: number;
  /** A denial that is misspelt or misplaced. It denies all the same. */
  misspelt?: true;
  /** A denial that is only a word. That is also how other tools' rules name a tool. */
  bare?: true;
}

/** Keys that may be another tool's, so under them only `Computer(id)` is taken for a denial. */
const LIKE_DENY = /den[yi]|disallow|not.?allow|block|blacklist|forbid|exclu|never|reject|refuse|\bban/i;

export function readGroupText(file: string): string {
  if (statSync(file).size > LIMITS.ruleFileBytes) throw new Error(`it is over ${LIMITS.ruleFileBytes} bytes`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (text.includes("\0")) throw new Error("it is not UTF-8 text; save it as UTF-8");
  return text;
}

export function parseGroup(text: string, lineCounter?: LineCounter): Document {
  // YAML ends a line at a lone CR and this parser does not: a comment would swallow the rules after it.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    merge: true,
    logLevel: "error",
    lineCounter,
  });
  const [error] = document.errors;
  if (error) throw new Error(`it is not valid YAML (${error.message.split("\n")[0]?.replace(/:$/, "")})`);
  return document;
}

export function effectOf(key: unknown): Effect | undefined {
  const name = String(key).trim().toLowerCase();
  return name === "allow" || name === "deny" ? name : undefined;
}

/** The id in `Computer(id)`. Other tools keep other kinds of rule in the same lists. */
export function idOf(entry: unknown): string | undefined {
  return typeof entry === "string"
    ? /^computer\s*\(([^)*]*)\)$/i.exec(entry.trim())?.[1]?.trim() || undefined
    : undefined;
}

/** Only an exact rule allows, and whatever looks like a denial denies. Throws if it is unclear what one denies. */
export function rulesIn(text: string): GroupRule[] {
  const lines = new LineCounter();
  const document = parseGroup(text, lines);
  const group: unknown = document.toJS() ?? {};
  if (!isRecord(group)) throw new Error("it is not a mapping with allow: and deny: lists");
  const allowed = Object.entries(group).flatMap(([key, list]) => {
    const effect = effectOf(key);
    if (!effect || list === null) return [];
    if (Array.isArray(list)) return effect === "allow" ? list.flatMap((entry) => idOf(entry) ?? []) : [];
    const pair = isMap(document.contents)
      ? document.contents.items.find((item) => String(item.key) === key)
      : undefined;
    const { line } = lines.linePos((isNode(pair?.key) && pair.key.range?.[0]) || 0);
    throw new Error(`line ${line}: ${effect}: is not a list; write each rule as - Computer(one.id)`);
  });
  const denials = textsIn(document, document.contents).flatMap(({ text, keys, offset }) =>
    denialsIn(text, keys, lines.linePos(offset).line),
  );
  return [...allowed.map((id): GroupRule => ({ id, effect: "allow" })), ...denials];
}

/** Every key and value at any depth, with the keys that lead to it. */
function textsIn(
  document: Document,
  node: unknown,
  keys: string[] = [],
  around: unknown[] = [],
): { text: string; keys: string[]; offset: number }[] {
  if (!isNode(node) || around.includes(node)) return [];
  const inside = (child: unknown, path = keys): ReturnType<typeof textsIn> =>
    textsIn(document, child, path, [...around, node]);
  if (isAlias(node)) return inside(node.resolve(document));
  if (isSeq(node)) return node.items.flatMap((item) => inside(item));
  if (!isMap(node))
    return node.value === null ? [] : [{ text: node.source ?? "", keys, offset: node.range?.[0] ?? 0 }];
  return node.items.flatMap(({ key, value }) => {
    const name = isScalar(key) ? (key.source ?? "") : "";
    return name === "<<" ? inside(value) : [...inside(key), ...inside(value, [...keys, name])];
  });
}

function denialsIn(written: string, keys: string[], line: number): GroupRule[] {
  const text = written
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim();
  const negated = /^(?:!|deny\b|not\b)\W*(computer\s*\(.*)/i.exec(text)?.[1];
  const isUnderDeny = keys.some(
    (key) => /^den(y|ied|ies).?(list|rules)?$/i.test(key) || closest(key, ["deny"]),
  );
  const mayBeUnderDeny = keys.some((key) => LIKE_DENY.test(key)) && /^\W*computer\s*\(/i.test(text);
  if (!negated && !isUnderDeny && !mayBeUnderDeny) return [];

  const inParentheses = idOf(negated ?? text);
  const isInPlace = !negated && keys.length === 1 && effectOf(keys[0]) === "deny";
  const ids = namesIn(inParentheses ?? "");
  if (ids.length > 0) {
    const isRight = isInPlace && ids[0] === inParentheses;
    return ids.map((id) => ({ id, effect: "deny", line, ...(!isRight && { misspelt: true }) }));
  }
  const tool = /^(\w+)\s*\(/.exec(text)?.[1] ?? "";
  if (
    /computer\s*\(|^\W*computer|^(desktop|app|application)\s*\(/i.test(text) ||
    closest(tool, ["computer"], 2)
  ) {
    const meant = /^\W*\w+[\s:([{]+([\w.-]+)[^\w*]*$/.exec(text)?.[1] ?? "one.id";
    throw new Error(`line ${line}: a rule under deny: is not understood; write it as Computer(${meant})`);
  }
  return tool ? [] : namesIn(text).map((id) => ({ id, effect: "deny", line, misspelt: true, bare: true }));
}

/** The names in a list that was written by hand, without their quotes and folders. */
function namesIn(list: string): string[] {
  return list.split(/[,;|]/).flatMap((part) => part.replace(/^.*\/(?=.)|["'`‘’“”<>[\]/]/g, "").trim() || []);
}
