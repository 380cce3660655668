import { defineCommand } from "../framework/command.ts";
import { APP, duration, integer, SELECTOR, text } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Snapshot } from "../protocol/results.ts";
import { print, printJson } from "../terminal/streams.ts";
import { ask } from "./shared/ask.ts";
import { LABEL_FLAGS, TEXT_FLAG, TIMEOUT_FLAG, WINDOW_FLAG } from "./shared/flags.ts";

const args = { selector: { value: SELECTOR, help: "What to look for", replacedBy: ["label"] } } as const;
const flags = {
  app: { value: APP, required: true, help: "The app to look in" },
  ...WINDOW_FLAG,
  ...LABEL_FLAGS,
} as const;

async function printMatches(snapshot: Snapshot): Promise<void> {
  print((await import("../terminal/outline.ts")).outlineText(snapshot));
}

export const find = defineCommand({
  summary: "List every element that a selector matches",
  details: [
    "It also finds what is scrolled out of view. The output is a snapshot: with exactly one match, an action needs no TARGET. It exits 1 if nothing matches.",
  ],
  args,
  flags: {
    ...flags,
    max: { value: integer(1, LIMITS.treeNodes), help: "List at most N matches" },
    timeout: {
      value: duration(LIMITS.waitMs),
      help: "Wait this long for the app, its window and a slow search",
    },
    ...TEXT_FLAG,
  },
  pipes: () => true,
  examples: [
    { says: "List the buttons of a calculator", line: "desktop find button --app Galculator" },
    { says: "Click the one match", line: `desktop find 'button "7"' --app Galculator | desktop click` },
  ],
  async run({ selector, app, window, label, role, max, timeout, json }) {
    const snapshot = await ask(
      { op: "find", app, window, selector, label, role, max, timeout_ms: timeout },
      { activity: `Searching ${app}` },
    );
    if (json) printJson(snapshot);
    else await printMatches(snapshot);
  },
});

export const wait = defineCommand({
  summary: "Wait until an element appears, goes or has a value",
  details: ["It prints the matches as a snapshot. When time runs out it exits 1 and says what it last saw."],
  args,
  flags: {
    ...flags,
    gone: { help: "Wait until nothing matches", excludes: ["value"] },
    value: { value: text("TEXT"), help: "Wait until the element has this value" },
    ...TIMEOUT_FLAG,
  },
  examples: [
    {
      says: "Wait for a page to load",
      line: `desktop wait 'heading "Thank you"' --app Chromium --timeout 30s`,
    },
    { says: "Wait for a dialog to close", line: `desktop wait 'dialog "Save As"' --gone --app Mousepad` },
  ],
  async run({ selector, app, window, label, role, gone, value, timeout, json }) {
    const result = await ask(
      { op: "wait", app, window, selector, label, role, gone, value, timeout_ms: timeout },
      { activity: `Waiting for ${selector ?? label}${gone ? " to go" : ""}` },
    );
    if (json) printJson(result);
    else if (result.snapshot_id) await printMatches(result as Snapshot);
    else print("Gone.");
  },
});
