import { DesktopError } from "./errors.ts";
import { DESKTOP_KEYS, DESKTOP_MODIFIERS, type Modifier } from "./vocabulary.ts";

/** `key` is one of `NAMED_KEYS`, or the one character that the key types, letters in lower case. */
export interface Chord {
  key: string;
  modifiers: Modifier[];
}

export const NAMED_KEYS: readonly string[] = [
  ...DESKTOP_KEYS.filter((key) => key.length > 1),
  ...["f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20"],
  ...["insert", "menu", "printscreen", "pause", "capslock", "numlock", "scrolllock"],
];

// biome-ignore format: a table
const MODIFIER_NAMES = new Map<string, Modifier>([
  ["command", "command"], ["cmd", "command"], ["meta", "command"], ["super", "command"], ["win", "command"],
  ["control", "control"], ["ctrl", "control"],
  ["option", "option"], ["opt", "option"], ["alt", "option"],
  ["shift", "shift"],
]);

const MODIFIER_HINT = "The modifiers are ctrl, alt, shift, cmd and mod.";

// biome-ignore format: a table
const KEY_ALIASES = new Map([
  ["return", "enter"], ["esc", "escape"], ["del", "delete"], ["ins", "insert"], [" ", "space"],
  ["pgup", "pageup"], ["pgdn", "pagedown"],
  ["arrowup", "up"], ["arrowdown", "down"], ["arrowleft", "left"], ["arrowright", "right"],
  ["plus", "+"], ["minus", "-"], ["equal", "="], ["comma", ","], ["period", "."], ["slash", "/"],
  ["backslash", "\\"], ["semicolon", ";"], ["quote", "'"], ["grave", "`"],
]);

/** Takes the names that a chord does, such as `ctrl` or `mod`. */
export function parseModifiers(names: string[], mod: Modifier): Modifier[] {
  const held = names.map((written) => {
    const name = written.toLowerCase();
    const modifier = MODIFIER_NAMES.get(name === "mod" ? mod : name);
    if (modifier) return modifier;
    throw new DesktopError("INVALID_REQUEST", `${JSON.stringify(written)} is no modifier.`, MODIFIER_HINT);
  });
  return DESKTOP_MODIFIERS.filter((modifier) => held.includes(modifier));
}

/** A capital letter alone is typed as one. In a shortcut, case adds no shift: `ctrl+S` is `ctrl+s`. */
export function parseChord(text: string, mod: Modifier = "control"): Chord {
  const fail = (cause: string, hint: string): never => {
    throw new DesktopError("INVALID_REQUEST", `The chord ${JSON.stringify(text)} ${cause}.`, hint);
  };
  // A final "+" is the key itself, so the separator is the last one with something after it.
  const separator = text.slice(0, -1).lastIndexOf("+");
  const written = text.slice(separator + 1);
  const names = separator < 0 ? [] : text.slice(0, separator).toLowerCase().split("+");
  const held = names.map(
    (name) =>
      MODIFIER_NAMES.get(name === "mod" ? mod : name) ??
      fail(`has the unknown modifier ${JSON.stringify(name)}`, MODIFIER_HINT),
  );
  const name = written.length > 2 ? written.toLowerCase().replace(/[_-]/g, "") : written.toLowerCase();
  const key = KEY_ALIASES.get(name) ?? name;
  if (!NAMED_KEYS.includes(key) && !/^\P{C}$/u.test(key)) {
    const joined = text.replace(/(?<=\w)[- ](?=.)/g, "+");
    const [first = "", second] = joined.toLowerCase().split("+");
    if (second && joined !== text && MODIFIER_NAMES.has(first))
      fail("is not joined by +", `Write ${joined}.`);
    fail(
      "does not end in a key",
      `A key is one character or one of: ${NAMED_KEYS.join(", ")}. For text, use insert.`,
    );
  }
  if (/^\p{Lu}$/u.test(text)) held.push("shift");
  return { key, modifiers: DESKTOP_MODIFIERS.filter((modifier) => held.includes(modifier)) };
}
