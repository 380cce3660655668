import { isUtf8 } from "node:buffer";
import { option, toggle } from "../framework/command.ts";
import { FILE, SELECTOR } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Request } from "../protocol/requests.ts";
import { isRecord } from "../protocol/schema.ts";
import { parseJson } from "../system/failures.ts";
import { usageError } from "../terminal/exit.ts";
import { defineAction } from "./shared/action.ts";
import { readAtMost, sourceName } from "./shared/files.ts";
import { LABEL_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { assertStdinIsFree, whereOf } from "./shared/where.ts";

export const fill = defineAction({
  meta: { description: "Fill in a whole form from a JSON object, and submit it" },
  details: [
    "The object maps selectors to values, which are set in its order as `desktop set` would: text, a number, an option's label, or true or false. Every control is found and every value is checked before any is touched, so a misspelt one is refused with nothing changed. All are read back before the submit.",
    "A `--once` key covers the whole record. A rerun skips a record that was submitted, and fills in again one that was cut short before its submit. One that was cut short during it exits 4 on every run: look in the app, and if it is missing run `desktop log --forget KEY`. A member named `id` whose value is in the key is passed over, unless the form has such a field.",
  ],
  args: {
    from: option(FILE, "The record: a file of JSON, or - for stdin", { required: true }),
    submit: option(SELECTOR, "Press this control once every value has been read back"),
    secure: toggle("Needed if one of the fields is a password field"),
    ...WHERE_FLAGS,
    within: { ...LABEL_FLAGS.within, description: "Look for all of the controls inside this element" },
  },
  examples: {
    "Enter one record, however often the script runs": `echo '{"Name": "Ada", "Colour": "Red", "Subscribe": true}' | desktop fill --app Chromium --from - --submit Submit --once order-7`,
  },
  async request(args) {
    const { from, submit, secure, within } = args;
    assertStdinIsFree(args, from, "record");
    return { op: "fill", fields: fieldsIn(from), ...(await whereOf(args)), submit, secure, within };
  },
  done: (it, { submit }) => (submit ? `Filled in the form and pressed ${it}` : "Filled in the form"),
});

/** No message quotes a value, which may be a password. */
function fieldsIn(file: string): Request<"fill">["fields"] {
  const source = sourceName(file);
  const invalid = (fault: string, hint: string): Error =>
    usageError(`The record in ${source} ${fault}.`, hint);
  const bytes = readAtMost(file, LIMITS.requestBytes);
  if (!bytes) throw invalid(`has more than ${LIMITS.requestBytes} bytes`, "Give one record at a time.");
  if (!isUtf8(bytes)) throw invalid("is not UTF-8", "Save it as UTF-8.");
  const text = new TextDecoder().decode(bytes);
  if (!text.trim()) throw invalid("is empty", "Did the command that should have written it fail?");
  const record = parseJson(withMarkedNames(text), asWritten);
  if (!isRecord(record)) {
    const hint = `Give one at a time, such as {"Name": "Ada"}. To go through a list: jq -c '.[]' FILE | while read -r row; do …`;
    throw invalid("is not one JSON object", hint);
  }
  const members = Object.entries(record);
  if (members.length === 0) throw invalid("has no members", `Give selectors and values: {"Name": "Ada"}`);
  const seen = new Set<string>();
  return members.map(([marked, value]) => {
    const selector = marked.slice(marked.indexOf("_") + 1);
    const name = JSON.stringify(selector.slice(0, 200));
    if (seen.has(selector))
      throw invalid(
        `gives ${name} twice`,
        "Give each control once. Tell two with one label apart by [nth=N].",
      );
    seen.add(selector);
    if (typeof value === "string" || typeof value === "boolean") return { selector, value: String(value) };
    throw invalid(
      `gives ${name} ${value === null ? "null" : "a list or an object"}`,
      'Give text, a number, true or false. "" clears a field, and one that is left out stays as it is.',
    );
  });
}

/** An object lists names such as "2" first, and keeps only the last of two equal names. So each name gets its position. */
const withMarkedNames = (json: string): string =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"\s*:?/g, (token, position) =>
    token.endsWith(":") ? `"${position}_${token.slice(1)}` : token,
  );

/** A number keeps its digits as they were written: 12.50, or an account number past 2^53. */
const asWritten = (_: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === "number" ? context?.source : value;
