import type { Manual } from "../../framework/manual/page.ts";
import { isRecord } from "../../protocol/schema.ts";
import type { Platform } from "../../protocol/vocabulary.ts";
import { platform as thisPlatform } from "../../system/platform.ts";
import { MANUAL } from "./topics.ts";

/**
 * Help is written once for both platforms. A sentence that starts "On Linux" or "On macOS" is shown only
 * there. Examples name the Linux apps on which the tests run them, and a Mac shows its own in their place.
 */

const MAC_APPS: Record<string, string> = {
  Chromium: "Safari",
  Mousepad: "TextEdit",
  Galculator: "Calculator",
};
const PLATFORM_SENTENCE = /(?<=^|\. )On (Linux|macOS),? (.)(.*?(?:\. |$))/g;

export function manualFor(platform: Platform = thisPlatform()): Manual {
  return { ...localize(MANUAL, platform), localize: (command) => localize(command, platform) };
}

function localizeText(text: string, platform: Platform): string {
  const kept = text.replace(PLATFORM_SENTENCE, (_, name: string, first: string, rest: string) =>
    name.toLowerCase() === platform ? first.toUpperCase() + rest : "",
  );
  const renamed =
    platform === "macos"
      ? kept.replace(/\w+/g, (word) => (Object.hasOwn(MAC_APPS, word) && MAC_APPS[word]) || word)
      : kept;
  return renamed.trimEnd();
}

/** Rewrites every text in `value`, and drops each paragraph, example, term and flag that has none left. */
function localize<T>(value: T, platform: Platform): T {
  if (typeof value === "string") return localizeText(value, platform) as T;
  if (Array.isArray(value))
    return value.map((item) => localize(item, platform)).filter((item) => item !== "") as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(
    ([key, item]) => [localize(key, platform), localize(item, platform)] as const,
  );
  const isEmpty = (item: unknown): boolean =>
    item === "" || (isRecord(item) && "type" in item && !item.description);
  return Object.fromEntries(entries.filter(([key, item]) => key && !isEmpty(item))) as T;
}
