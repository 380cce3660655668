import type { Entry } from "../../../system/xdg/entries.ts";
import { isInterpreter } from "../../../system/xdg/program.ts";
import { type OpenItem, unsupported } from "../../driver.ts";

/** Fills in an entry's field codes. The item stays inside one argument, whatever it holds; `args` go in its place. */
export function commandLine(entry: Entry, item?: OpenItem, args: string[] = []): string[] {
  if (args.length > 0) return commandLine({ ...entry, exec: withArguments(entry, args) }, item);
  const document = item && ("path" in item ? item.path : item.url);
  const codes = new Set(entry.exec.flatMap((word) => word.match(/%./g) ?? []));
  const takesUrl = codes.has("%u") || codes.has("%U");
  if (item && "url" in item && !takesUrl) {
    throw unsupported(`${entry.name} does not open URLs.`, "Name another app with --app.");
  }
  const values: Record<string, string | undefined> = {
    "%f": document,
    "%F": document,
    "%u": document,
    "%U": document,
    "%c": entry.name,
    "%k": entry.path,
    "%%": "%",
  };
  const words = entry.exec.flatMap((word) => {
    if (word === "%i") return entry.icon ? ["--icon", entry.icon] : [];
    if (/^%.$/.test(word)) return values[word] ?? [];
    if (document && isScriptWithDocument(word)) {
      throw unsupported(
        `${entry.path} puts the document inside a quoted command, where its name could run as code.`,
        "Give %f or %u an argument of its own in that file's Exec line.",
      );
    }
    return word.replace(/%./g, (code) => values[code] ?? "");
  });
  const takesDocument = takesUrl || codes.has("%f") || codes.has("%F");
  return document && !takesDocument ? [...words, document] : words;
}

/** The entry's words with `args` among them, escaped so that they read as no field codes. */
function withArguments({ exec, program, path }: Entry, args: string[]): string[] {
  if (isInterpreter(program.name)) {
    throw unsupported(
      `${path} starts ${program.name} with no script file, so arguments could run as code.`,
      "Launch it without arguments, or have that file's Exec line name a program.",
    );
  }
  const words = args.map((arg) => arg.replaceAll("%", "%%"));
  const place = exec.findIndex((word) => /^(%[fFuU]|@@u?)$/.test(word));
  return exec.toSpliced(place < 0 ? exec.length : place, 0, ...words);
}

/** As in `sh -c "viewer %f"`, which the specification forbids. */
function isScriptWithDocument(word: string): boolean {
  return /\s/.test(word) && /%[fFuU]/.test(word.replaceAll("%%", ""));
}
