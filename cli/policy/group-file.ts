import { readFileSync, statSync } from "node:fs";
import { type Document, parseDocument } from "yaml";
import { LIMITS } from "../protocol/limits.ts";
import { isRecord } from "../protocol/schema.ts";

export type Effect = "allow" | "deny";

export function readGroupText(file: string): string {
  if (statSync(file).size > LIMITS.ruleFileBytes) throw new Error(`it is over ${LIMITS.ruleFileBytes} bytes`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (text.includes("\0")) throw new Error("it is not UTF-8 text; save it as UTF-8");
  return text;
}

export function parseGroup(text: string): Document {
  // YAML ends a line at a lone CR and this parser does not: a comment would swallow the rules after it.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true, logLevel: "error" });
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
    ? /^computer\s*\(([^)]*)\)$/i.exec(entry.trim())?.[1]?.trim() || undefined
    : undefined;
}

/** Throws where a rule that denies could be lost. */
export function rulesIn(document: Document): { id: string; effect: Effect }[] {
  const group: unknown = document.toJS() ?? {};
  if (!isRecord(group)) throw new Error("it is not a mapping with allow: and deny: lists");
  return Object.entries(group).flatMap(([key, value]) => {
    const effect = effectOf(key);
    if (!effect || value === null) return [];
    if (!Array.isArray(value)) throw new Error(`${effect}: is not a list; start each rule with "- "`);
    return value.flatMap((entry) => {
      const id = idOf(entry);
      const understood = id ? !id.includes("*") : !/computer\s*\(|^"computer/i.test(JSON.stringify(entry));
      if (!understood && effect === "deny")
        throw new Error("a rule under deny: is not of the form Computer(one.id)");
      return id && understood ? [{ id, effect }] : [];
    });
  });
}
