import { availableParallelism } from "node:os";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { failedCheck } from "../../protocol/outcomes.ts";
import type { Check } from "../../protocol/results.ts";
import type { GreyImage, Reading, Recognition } from "../driver.ts";

/** Starting a process costs about as much as reading this many lines. */
const LINES_PER_PROCESS = 24;
const MOST_PROCESSES = 4;
const ONE_LINE = "7";
const WORD_LEVEL = "5";
/** Tesseract takes each character of these scripts for a word. */
const SPACE_IN_CJK = /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu;

/** Tesseract's names for languages. Any other tag is taken to be such a name already. */
// biome-ignore format: a table
const LANGUAGES: Record<string, string> = {
  ar: "ara", bg: "bul", ca: "cat", cs: "ces", da: "dan", de: "deu", el: "ell", en: "eng", es: "spa", fa: "fas",
  fi: "fin", fr: "fra", he: "heb", hi: "hin", hr: "hrv", hu: "hun", id: "ind", it: "ita", ja: "jpn", ko: "kor",
  nb: "nor", nl: "nld", no: "nor", pl: "pol", pt: "por", ro: "ron", ru: "rus", sk: "slk", sv: "swe", th: "tha",
  tr: "tur", uk: "ukr", vi: "vie", zh: "chi_sim", "zh-hant": "chi_tra", "zh-hk": "chi_tra", "zh-tw": "chi_tra",
};

export async function recognize({ lines, languages }: Recognition): Promise<Reading[]> {
  const names = (languages.length > 0 ? languages : ["en"]).map(languageName);
  if (lines.length === 0) return [];
  const processes = Math.min(
    Math.ceil(lines.length / LINES_PER_PROCESS),
    availableParallelism(),
    MOST_PROCESSES,
  );
  const shares = lines.values().chunks(Math.ceil(lines.length / processes));
  return (await Promise.all(shares.map((some) => readLines(some, names)))).flat();
}

function languageName(tag: string): string {
  const [language = "", variant] = tag.toLowerCase().split(/[-_]/);
  // Tesseract's own names have underscores too, as chi_sim has.
  return LANGUAGES[`${language}-${variant}`] ?? LANGUAGES[language] ?? tag.toLowerCase().replace(/-.*/, "");
}

async function readLines(lines: GreyImage[], languages: string[]): Promise<Reading[]> {
  const settings = ["tessedit_create_tsv=1", "tessedit_do_invert=0"].flatMap((each) => ["-c", each]);
  const args = ["stdin", "stdout", "-l", languages.join("+"), "--psm", ONE_LINE, ...settings];
  const table = await tesseract(args, tiffOf(lines));
  const rows = table.split("\n").map((row) => row.split("\t"));
  const words = rows.flatMap(([level, page, ...rest]) => {
    const [score, text = ""] = rest.slice(-2);
    return level === WORD_LEVEL && text.trim()
      ? [{ page: Number(page), text: text.trim(), score: Number(score) }]
      : [];
  });
  const pages = Map.groupBy(words, ({ page }) => page);
  return lines.map((_, index) => {
    const own = pages.get(index + 1) ?? [{ text: "", score: 0 }];
    const text = own.map(({ text }) => text).join(" ");
    return {
      text: text.replace(SPACE_IN_CJK, ""),
      confidence: Math.min(...own.map(({ score }) => score)) / 100,
    };
  });
}

async function tesseract(args: string[], input?: Uint8Array): Promise<string> {
  const program = Bun.which("tesseract", { PATH: process.env.PATH });
  if (!program) throw missing("Reading text from pixels needs Tesseract, which is not installed.");
  const child = Bun.spawn([program, ...args], {
    stdio: [input ?? "ignore", "pipe", "pipe"],
    // Its threads only wait for each other on pictures this small.
    env: { ...process.env, OMP_THREAD_LIMIT: "1" },
    timeout: LIMITS.deadlineMs,
  });
  const [output, errors, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  // It goes on with the other languages when one is missing, and would then misread in silence.
  const [, language] = /Failed loading language '(.*)'/.exec(errors) ?? [];
  if (language) throw missing(`Tesseract has no data for the language ${language}.`, language);
  if (code === 0) return output;
  const cause = child.signalCode ?? errors.trim().split("\n").at(-1);
  throw new DesktopError("DESKTOP_ERROR", `Tesseract failed: ${cause}.`, "Try again, or run: desktop doctor");
}

function missing(message: string, language = "eng"): DesktopError {
  const commands = {
    "apt-get": `apt-get install tesseract-ocr tesseract-ocr-${language.replace("_", "-")}`,
    dnf: `dnf install tesseract tesseract-langpack-${language}`,
    pacman: `pacman -S tesseract tesseract-data-${language}`,
    zypper: `zypper install tesseract-ocr tesseract-ocr-traineddata-${language}`,
  };
  const [, command = commands["apt-get"]] = Object.entries(commands).find(([tool]) => Bun.which(tool)) ?? [];
  return new DesktopError("MISSING_PROGRAM", message, `Run: sudo ${command}`);
}

export async function recognitionCheck(): Promise<Check> {
  const name = "text recognition";
  try {
    const installed = (await tesseract(["--list-langs"])).trim().split("\n").slice(1);
    if (!installed.includes("eng")) throw missing("Tesseract has no data for English.");
    const languages = installed.filter((each) => each !== "osd");
    return { name, ok: true, detail: `Tesseract, with ${languages.join(", ")}` };
  } catch (error) {
    return { ...failedCheck(name, error), optional: true };
  }
}

/** An uncompressed TIFF with a page for each picture, which is how one process takes many. */
function tiffOf(pictures: GreyImage[]): Buffer {
  const parts: Uint8Array[] = [Buffer.from("II*\0\x08\0\0\0", "latin1")];
  let offset = 8;
  for (const [index, { width, height, pixels }] of pictures.entries()) {
    const directory = Buffer.alloc(2 + 7 * 12 + 4);
    const start = offset + directory.length;
    // Width, height, bits a pixel, no compression, 0 is black, where the pixels are, and how many.
    const tags = { 256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: start, 279: pixels.length };
    let at = directory.writeUInt16LE(7);
    for (const [tag, value] of Object.entries(tags)) {
      // Each holds one value of type 4, a 32-bit number.
      at = directory.writeUInt16LE(4, directory.writeUInt16LE(Number(tag), at));
      at = directory.writeUInt32LE(value, directory.writeUInt32LE(1, at));
    }
    offset = start + pixels.length;
    directory.writeUInt32LE(index < pictures.length - 1 ? offset : 0, at);
    parts.push(directory, pixels);
  }
  return Buffer.concat(parts);
}
