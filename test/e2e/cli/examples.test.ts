import { beforeAll, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { manualFor } from "../../../cli/commands/manual/platforms.ts";
import { desktop as program } from "../../../cli/commands/table.ts";
import { loadGroups } from "../../../cli/framework/manual/page.ts";
import { launchChromium } from "../../support/apps.ts";
import { useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["mousepad", "chromium"] });
const manual = manualFor("linux");
const commands = (await loadGroups(program, manual)).flatMap((group) => group.commands);
const lines = [manual.firstSteps, ...commands.map(([, { examples }]) => examples)].flatMap(Object.values);

/** These need a person, the network or another product, never end, or have a test of their own. */
const NOT_RUN =
  /^claude |https:|^desktop (setup|demo|record|inspect|rpc --socket)|completions zsh|doctor --report/;

const LETTER = "desktop type textField 'Dear Ada,' --app Mousepad";
/** What an example takes for granted, and what clears up after it, by a part of its line. */
const SETTINGS = {
  "click e12": { before: "desktop observe Galculator > snap.json" },
  "letter.sh": { before: `echo "${LETTER}" > letter.sh` },
  "select textField": { before: LETTER },
  "--selection": {
    before: `${LETTER}; desktop select textField Ada --app Mousepad; desktop activate Mousepad`,
  },
  "drag 200,150": { before: "desktop window move Mousepad --to 40,60" },
  "File 'Save As'": { after: "desktop click Cancel --app Mousepad" },
  "Find and Replace": { before: "desktop menu Mousepad Search 'Find and Replace'" },
  "quit Galculator": { after: "desktop launch Galculator" },
  "clipboard read": { before: "desktop allow --clipboard; desktop clipboard write copied" },
  "copied.png": { before: "desktop clipboard write --format image editor.png" },
  "revoke Mousepad": { after: "desktop allow Mousepad" },
};

beforeAll(async () => {
  for (const file of ["notes.txt", "secret.txt", "a.txt", "b.txt"]) writeFileSync(desktop.path(file), "text");
  mkdirSync(desktop.path(".config/fish/completions"), { recursive: true });
  await launchChromium(desktop, Bun.pathToFileURL(join(import.meta.dir, "examples.html")).href);
  await desktop.json(["open", "notes.txt", "--app", "Mousepad"]);
});

test.each(lines.filter((line) => !NOT_RUN.test(line)))("%s", async (line) => {
  const { before = "", after = "" } =
    Object.entries(SETTINGS).findLast(([part]) => line.includes(part))?.[1] ?? {};
  const env = { name: "Ada", HOME: desktop.folder };
  const { code, stderr } = await desktop.shell([before, line, after].join("\n"), { env });
  expect(code, stderr).toBe(0);
});
