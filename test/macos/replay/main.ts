// The body of scripts/replay-macos.
import { readFileSync } from "node:fs";
import { outline } from "../../../cli/tree/outline.ts";
import { readCapture } from "./captures.ts";
import { openReplay } from "./replay.ts";

const words = process.argv.slice(2);
const files = words.filter((word) => word !== "--json");
if (files.length === 0 || files.some((file) => file.startsWith("--"))) {
  console.error("Usage: scripts/replay-macos [--json] FILE...");
  process.exit(2);
}
const json = words.includes("--json");

function ofWindow(file, windowId, { windows, defaultId }) {
  const row = windows.find(({ window_id }) => window_id === windowId);
  const is_default = defaultId === windowId;
  if (json) return JSON.stringify({ file, kind: row?.kind ?? null, is_default, windows });
  if (!row) return `${file}: not listed as a window`;
  return `${file}: ${row.kind} ${JSON.stringify(row.window_title)}${is_default ? ", the default window" : ""}`;
}

function ofTree(file, { windows, snapshots }) {
  const ui_elements = snapshots.flatMap((snapshot) => snapshot.ui_elements);
  if (json) return JSON.stringify({ file, ui_elements, windows });
  return [`${file}:`, ...snapshots.map((snapshot) => outline(snapshot))].join("\n");
}

await using mac = openReplay();
for (const file of files) {
  try {
    const capture = readCapture(readFileSync(file, "utf8"));
    const seen = await mac.replay(capture);
    console.log(capture.windowId === undefined ? ofTree(file, seen) : ofWindow(file, capture.windowId, seen));
  } catch (error) {
    process.exitCode = 1;
    if (json) console.log(JSON.stringify({ file, error: error.message }));
    else console.error(`${file}: ${error.message}`);
  }
}
