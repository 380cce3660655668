import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../../client/call.ts";
import { stopApp } from "../../client/macos/app.ts";
import { denialOf, readRules } from "../../policy/rules.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { selfCommand } from "../../system/platform.ts";
import { coloursFor, print, STDOUT } from "../../terminal/streams.ts";
import { shellWord } from "../../terminal/text.ts";

export const DEMO_PACKAGES = { galculator: "galculator", mousepad: "mousepad" };

const GREETING = "Grüße 你好";

/** Runs inside a sandbox, and works in `folder`. */
export async function linuxDemo(folder: string): Promise<void> {
  print("This runs on a private headless desktop. Your own is not touched.");
  await step("No app can be read or driven until it is allowed", ["allow", "galculator", "mousepad"]);
  await calculate();
  await saveNote(folder);
}

async function calculate(): Promise<void> {
  const app = ["--app", "galculator"];
  await step("Start a calculator", ["launch", "galculator"]);
  await step("Observe its window", ["observe", "galculator", "--text"]);
  const search = ["observe", "galculator", "--find", 'button "7"', "--text"];
  const snapshot = await step("Find one button", search);
  await step("Pipe that snapshot into a click", ["click"], snapshot);
  await step("Or observe and act in one step", ["click", 'button "*"', ...app]);
  await step("", ["click", 'button "6"', ...app]);
  await step("", ["click", 'button "="', ...app]);
  const shown = await step("Read the display", ["read", "textField", ...app]);
  conclude(shown.trim() === "42", `The calculator shows 7 × 6 = ${shown.trim()}.`);
}

async function saveNote(folder: string): Promise<void> {
  const app = ["--app", "mousepad"];
  const file = join(folder, "note.txt");
  writeFileSync(file, "");
  await step("Open an empty file in an editor", ["open", file, ...app]);
  await step("Type in any script, and save", ["type", "textField", GREETING, ...app]);
  await step("", ["key", "ctrl+s", ...app]);
  const saved = await eventually("Mousepad did not save the file.", async () => readFileSync(file, "utf8"));
  conclude(saved === GREETING, `The file on disk holds ${JSON.stringify(saved)}.`);
}

function conclude(asExpected: boolean, finding: string): void {
  if (!asExpected) throw new DesktopError("EFFECT_UNVERIFIED", `The demo went wrong. ${finding}`);
  print(["", finding]);
}

const TEXTEDIT = "com.apple.TextEdit";
const TEXT = "Typed by desktop";

/** Edits a scratch file in TextEdit, through a second copy of the app that has an allow list of its own. */
export async function textEditDemo(): Promise<void> {
  const { rules, faults } = readRules();
  const denial = faults[0] ?? denialOf(rules, { name: "TextEdit", bundleId: TEXTEDIT });
  if (denial) {
    const message = `The demo uses TextEdit, which ${denial.file} denies.`;
    throw new DesktopError("APP_NOT_ALLOWED", message, "Run: desktop policy");
  }

  // Not in TMPDIR, which is too long a path for the socket.
  const folder = mkdtempSync("/tmp/desktop-demo-");
  Object.assign(process.env, { DESKTOP_HOME: folder, DESKTOP_SOCKET: join(folder, "host.sock") });
  // Ctrl-C ends the current step only, so that we are still here to clean up.
  process.on("SIGINT", () => {});
  try {
    await editNote(folder);
  } finally {
    await stopApp();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function editNote(folder: string): Promise<void> {
  // A title that no window of the user's has, with or without its extension.
  const title = `note-${folder.slice(-6)}`;
  const file = join(folder, `${title}.txt`);
  writeFileSync(file, "Nothing yet.\n");

  await step("Allow TextEdit, for this demo only", ["allow", TEXTEDIT]);
  await step("Open a scratch file in it", ["open", file, "--app", TEXTEDIT]);
  const id = await eventually("TextEdit showed no window for the file.", async () => {
    const reply = await call({ op: "windows", app: TEXTEDIT });
    return "windows" in reply && reply.windows.find((row) => row.window_title.includes(title))?.window_id;
  });
  const window = ["--window", String(id)];
  const snapshot = await step("See what the window holds", ["observe", TEXTEDIT, ...window, "--text"]);
  await step("Replace the text, in the window as it was seen", ["type", "textField", TEXT], snapshot);
  await step("Save", ["key", "mod+s", "--app", TEXTEDIT, ...window]);
  await eventually("TextEdit did not save the text.", async () => readFileSync(file, "utf8").includes(TEXT));
  await step("Close the window", ["window", "close", TEXTEDIT, ...window]);
  print(["", `TextEdit saved the file, which now reads: ${readFileSync(file, "utf8").trim()}`]);
}

const SHOWN_LINES = 12;

/** Says what comes next, runs `desktop ARGS`, and shows and returns its output. Throws if it fails. */
async function step(says: string, args: string[], stdin?: string): Promise<string> {
  const { bold, dim } = coloursFor(STDOUT);
  const typed = `${stdin === undefined ? "" : "… | "}desktop ${args.map(shellWord).join(" ")}`;
  print([...(says ? ["", dim(`# ${says}`)] : []), bold(`$ ${typed}`)]);
  const child = Bun.spawn(selfCommand(...args), {
    // A demo may have pointed it at an allow list of its own, and Bun would pass on the original.
    env: process.env,
    stdio: [stdin === undefined ? "ignore" : Buffer.from(stdin), "pipe", "inherit"],
  });
  const [output, code] = await Promise.all([child.stdout.text(), child.exited]);
  const lines = output.trimEnd().split("\n");
  print(lines.slice(0, SHOWN_LINES));
  if (lines.length > SHOWN_LINES) print(dim(`… and ${lines.length - SHOWN_LINES} more lines`));
  if (code !== 0) throw new DesktopError("DESKTOP_ERROR", `The demo stopped: that command exited ${code}.`);
  return output;
}

const TIMEOUT_MS = 10_000;

/** Calls `look` until it returns something, and fails with the message `otherwise` if it never does. */
async function eventually<T>(otherwise: string, look: () => Promise<T | false | undefined>): Promise<T> {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await Bun.sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new DesktopError("DESKTOP_ERROR", otherwise, "Run: desktop doctor");
}
