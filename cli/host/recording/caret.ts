import type { Request } from "../../protocol/requests.ts";
import type { Caret } from "./history.ts";
import type { Scene } from "./scene.ts";
import type { Seen } from "./targets.ts";

type Fields = Pick<Request<"select">, "text" | "prefix" | "suffix" | "selection">;

/** As long as `select` takes. */
const LONGEST_TEXT = 4_096;
const LONGEST_CONTEXT = 2_048;

/** The fields of a `select` that leaves a field's caret or selection where a click or a drag at that time did. */
export async function caretStep(
  { history, item, view }: Seen,
  time: number,
  scene: Scene,
): Promise<{ fields: Fields; selectsAll: boolean } | undefined> {
  const { carets } = history;
  await carets.after(time + view.lagMs, () => scene.nextInputAt < Infinity);
  await carets.after(time);
  const earlier = carets.before(time)?.content.text ?? item.node.value;
  const isInTime = ({ began, ended, content }: Caret): boolean =>
    ended < scene.nextInputAt || (began < scene.nextInputAt && content.text === earlier);
  const { content } =
    carets.since(time).findLast((each) => each.ref === item.node.ref && isInTime(each)) ?? {};
  if (!content?.selection) return undefined;
  const { location, length } = content.selection;
  const fields = length > 0 ? selecting(content.text, location, length) : besideWord(content.text, location);
  return fields && { fields, selectsAll: length === content.text.length };
}

function besideWord(all: string, caret: number): Fields | undefined {
  const near = all.slice(Math.max(caret - 40, 0), caret);
  const before = /\S*\s*$/.exec(near)?.[0] ?? "";
  const after = /^\s*\S*/.exec(all.slice(caret, caret + 40))?.[0] ?? "";
  // At the start of a word, that word says best where the caret is.
  const isAfter = before !== "" && (/\S$/.test(before) || !/^\S/.test(after));
  const fields = isAfter
    ? selecting(all, caret - before.length, before.length)
    : selecting(all, caret, after.length);
  return fields && { ...fields, selection: isAfter ? "cursor_after" : "cursor_before" };
}

/** That text, with as much around it as it takes to occur once. */
function selecting(all: string, start: number, length: number): Fields | undefined {
  const text = all.slice(start, start + length);
  if (!text || length > LONGEST_TEXT) return undefined;
  for (let reach = 0; reach <= LONGEST_CONTEXT; reach = reach * 2 || 8) {
    const prefix = all.slice(Math.max(start - reach, 0), start);
    const suffix = all.slice(start + length, start + length + reach);
    const sought = prefix + text + suffix;
    const isWhole = [prefix, text, suffix].every((part) => part.isWellFormed());
    if (isWhole && all.indexOf(sought) === all.lastIndexOf(sought))
      return { text, prefix: prefix || undefined, suffix: suffix || undefined };
  }
  return undefined;
}
