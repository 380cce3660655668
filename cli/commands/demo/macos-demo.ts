import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../../client/call.ts";
import { stopApp } from "../../client/macos/app.ts";
import { readRules } from "../../policy/rules.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { print } from "../../terminal/streams.ts";
import { eventually, step } from "./narrator.ts";

const TEXTEDIT = "com.apple.TextEdit";
const TEXT = "Typed by desktop";

/** Edits a scratch file in TextEdit, through a second copy of the app that has an allow list of its own. */
export async function textEditDemo(): Promise<void> {
  const { rules, faults } = readRules();
  const denial =
    faults[0] ??
    rules.find(({ id, effect }) => effect === "deny" && id.toLowerCase() === TEXTEDIT.toLowerCase());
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
