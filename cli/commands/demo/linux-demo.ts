import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DesktopError } from "../../protocol/errors.ts";
import { print } from "../../terminal/streams.ts";
import { eventually, step } from "./narrator.ts";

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
