import { parseChord } from "../../protocol/chords.ts";
import type { Request } from "../../protocol/requests.ts";
import type { Element, Rect } from "../../protocol/results.ts";
import { orElse } from "../../system/failures.ts";
import { type Colour, fill, imageOf, rasterOf } from "../../system/raster.ts";
import { quote } from "../../tree/spelling.ts";
import { packPicture, type Report, type View } from "./report.ts";

/** Keeps passwords out of a trace: out of the steps' own lines, the apps' text and the pictures. */

export const HIDDEN = "•••";
/** Hiding every "a" would give a password away, and leave nothing to read. */
const SHORTEST = 3;
const ERASED_COLOUR: Colour = [133, 140, 153];
const PASSWORD_IN_URL = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/]{1,256}(?=@)/g;

const typedText = (request: Request): string | undefined =>
  "text" in request ? request.text : "value" in request ? request.value : undefined;

const isForPassword = ({ request, reply }: Report): boolean =>
  Boolean((request && "secure" in request && request.secure) || reply?.element?.is_secure) ||
  reply?.error?.code === "SECURE_FIELD";

/** Typed text is kept only if the app showed it, since a password prompt, as in a terminal, may not say that it is one. */
function wasShown(report: Report, text: string): boolean {
  const { request, reply, before, after } = report;
  if (isForPassword(report)) return false;
  if (request?.op === "wait" || !text) return true;
  const target = reply?.element;
  if (request?.op === "set" && target && target.role !== "textField") return true;
  const timesIn = (view?: View): number => {
    const { value = "" } = view?.elements.find(({ id }) => id === target?.id) ?? {};
    return value.split(text).length - 1;
  };
  return timesIn(after) > (request?.op === "insert" ? timesIn(before) : 0);
}

function isShortcut(text: string): boolean {
  const chord = orElse(undefined, () => parseChord(text));
  if (!chord) return false;
  const { key, modifiers } = chord;
  return modifiers.some((modifier) => modifier !== "shift") || ([...key].length > 1 && key !== "space");
}

/** The fields of a step's request, with `HIDDEN` in place of whatever may be a password. */
export function safeFields(report: Report): Record<string, unknown> {
  if (!report.request) return {};
  const { op, env, only_apps, ...fields }: Record<string, unknown> = report.request;
  const text = typedText(report.request);
  const typed = text === undefined || wasShown(report, text) ? [] : ["text", "value", "prefix", "suffix"];
  for (const name of [...typed, "args", "image"]) if (fields[name] !== undefined) fields[name] = HIDDEN;
  if (report.request.op === "fill")
    fields.fields = report.request.fields.map(({ selector }) => ({ selector, value: HIDDEN }));
  if (report.request.op === "key") {
    const { chords, key, modifiers = [] } = report.request;
    if (chords) fields.chords = foldHidden(chords.map((chord) => (isShortcut(chord) ? chord : HIDDEN)));
    else if (!isShortcut([...modifiers, key].join("+"))) fields.key = HIDDEN;
  }
  return fields;
}

/** One mark for each key would give away the length. */
export function foldHidden(words: string[]): string[] {
  return words.filter((word, index) => word !== HIDDEN || words[index - 1] !== HIDDEN);
}

/** Replaces each of `secrets`, as it is and as messages, command lines and addresses spell it. */
export function hiding(secrets: Iterable<string>): (text: string) => string {
  const spellings = [...secrets]
    .flatMap((secret) => [secret, secret.trim()])
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => [
      secret,
      quote(secret).slice(1, -1),
      secret.replaceAll("'", "'\\''"),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ "": secret }).toString().slice(1),
    ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) =>
    longestFirst
      .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
      .replace(PASSWORD_IN_URL, HIDDEN);
}

/** The passwords of a run. An app may show one again, in a message or behind a "show password" button. */
export class Passwords {
  private readonly known = new Set<string>();
  private readonly fields = new Set<string>();
  hide = hiding([]);

  learnFrom(report: Report): void {
    const found = [report.request && isForPassword(report) ? typedText(report.request) : undefined];
    // A record does not say which of its values is the password.
    if (report.request?.op === "fill" && isForPassword(report))
      found.push(...report.request.fields.map(({ value }) => value));
    for (const view of [report.before, report.after]) {
      for (const { id, is_secure, value } of view?.elements ?? []) {
        if (is_secure) this.fields.add(`${view?.pid} ${id}`);
        else if (this.fields.has(`${view?.pid} ${id}`)) found.push(value);
      }
    }
    const { size } = this.known;
    for (const password of found) if (password) this.known.add(password);
    if (this.known.size > size) this.hide = hiding(this.known);
  }

  /** Erases from the picture each password field, and each element whose text has a known password. */
  async eraseFrom(view: View): Promise<void> {
    const { picture } = view;
    if (!picture) return;
    const holdsOne = (text = ""): boolean => this.hide(text) !== text;
    const mayShowOne = ({ is_secure, label, value }: Element) =>
      is_secure || holdsOne(label) || holdsOne(value);
    const areas = view.elements
      .filter(mayShowOne)
      .map(({ bounds }) => bounds)
      .filter((area) => !picture.erased.includes(area));
    if (holdsOne(view.title) || areas.some(({ width, height }) => width * height === 0)) {
      view.picture = undefined;
      view.whyNoPicture = "It may show a password.";
    } else if (areas.length > 0) {
      picture.data = await erase(picture.data, picture.bounds, areas);
      picture.erased.push(...areas);
    }
  }
}

async function erase(data: string, bounds: Rect, areas: Rect[]): Promise<string> {
  const raster = await rasterOf(new Bun.Image(Buffer.from(data, "base64")));
  const scale = raster.width / bounds.width;
  for (const area of areas) {
    const x = Math.floor((area.x - bounds.x) * scale);
    const y = Math.floor((area.y - bounds.y) * scale);
    const [width, height] = [Math.ceil(area.width * scale) + 1, Math.ceil(area.height * scale) + 1];
    fill(raster, { x, y, width, height }, ERASED_COLOUR);
  }
  return packPicture(imageOf(raster));
}
