import { parseChord } from "../../../protocol/chords.ts";
import type { Accessible } from "./accessible.ts";
import { fewChildren } from "./search.ts";

/** A menu item's key equivalent. */
export async function shortcutOf(item: Accessible): Promise<string | undefined> {
  if (item.toolkit === "chromium") return undefined;
  if (item.toolkit !== "gtk4") {
    const binding = (await item.ask<string>("Action", "GetKeyBinding", "i", 0)) ?? "";
    if (item.toolkit === "qt" && isMnemonic(binding, await item.name())) return undefined;
    // ATK gives "mnemonic;path of mnemonics;shortcut".
    return chordOf(item.toolkit === "qt" ? binding : binding.split(";").slice(2).join(";"));
  }
  // GTK4 only shows it, in a second label.
  const children = await fewChildren(item);
  const roles = await Promise.all(children.map((child) => child.role()));
  const [, shown] = children.filter((_, index) => roles[index] === "label");
  return shown && chordOf(await shown.name());
}

/** For an item with no shortcut, Qt gives its underlined letter, which works only while its menu is open. */
function isMnemonic(binding: string, title: string): boolean {
  const [, letter] = /^Alt\+(.)$/.exec(binding) ?? [];
  return letter !== undefined && title.toUpperCase().includes(letter);
}

/** From GTK's `<Primary><Shift>s` or Qt's `Ctrl+Shift+S`. Undefined if it is no chord that we can send. */
export function chordOf(accelerator: string): string | undefined {
  if (!accelerator) return undefined;
  const written = accelerator.replace(/<Primary>/gi, "ctrl+").replace(/<(\w+)>/g, "$1+");
  try {
    const { key, modifiers } = parseChord(written.toLowerCase());
    const names = { command: "super", control: "ctrl", option: "alt", shift: "shift" };
    return [...modifiers.map((modifier) => names[modifier]), key].join("+");
  } catch {
    return undefined;
  }
}
