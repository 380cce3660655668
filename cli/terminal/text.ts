import { escapeCharacter, LEFT_BY_JSON } from "../tree/spelling.ts";

const C0_CONTROLS = /[^ -\uffff]/g;

/** Makes text from an app one line that cannot send commands to a terminal. */
export function escapeControls(text: string): string {
  return escapeControlsInJson(text.replace(C0_CONTROLS, escapeCharacter));
}

export function escapeControlsInJson(json: string): string {
  return json.replace(LEFT_BY_JSON, escapeCharacter);
}

/** Exact for a program. For a person it keeps its lines and tabs, loses its other controls and ends its last line. */
export function rawText(text: string, forPerson: boolean): string {
  if (!forPerson || !text) return text;
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return `${lines.map((line) => line.split("\t").map(escapeControls).join("\t")).join("\n")}\n`;
}

/** Cuts plain text to a number of terminal cells. */
export function clip(text: string, width: number): string {
  const cut = Bun.sliceAnsi(text, 0, width, "…");
  // A wide character at the end is kept even where only half of it fits.
  return Bun.stringWidth(cut) > width ? Bun.sliceAnsi(text, 0, width - 1, "…") : cut;
}

export function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - Bun.stringWidth(text)));
}

/** Breaks at spaces only, so that a path or an id can still be copied. */
export function wrap(text: string, width: number): string[] {
  return Bun.wrapAnsi(text, width).split("\n");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `2026-03-14 09:30:00`, in the user's time zone. */
export function localTime(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
}

export function sentBefore(sentAt?: string): string {
  return `Sent before under this --once key${sentAt ? `, at ${localTime(sentAt)}` : ""}. Nothing was sent now.`;
}

/** Quoted so that a shell reads it as one word. */
export function shellWord(word: string): string {
  return /^[\w./:+,@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
