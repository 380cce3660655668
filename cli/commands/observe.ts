import { defineCommand } from "../framework/command.ts";
import { duration, FILE, integer, SELECTOR, SNAP } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Snapshot } from "../protocol/results.ts";
import { note, print, printJson } from "../terminal/streams.ts";
import { ask } from "./shared/ask.ts";
import { APP_ARGUMENT, TEXT_FLAG, WINDOW_FLAG } from "./shared/flags.ts";

export const observe = defineCommand({
  summary: "Take a snapshot of what one window shows",
  details: [
    "At a terminal it prints an outline, where the role, label and states on each line are a selector. Into a pipe or a file it prints JSON. An action takes either form.",
    "It lists what is showing. To reach what is scrolled out of view, use `--find` or `desktop find`.",
  ],
  args: { app: APP_ARGUMENT },
  flags: {
    ...WINDOW_FLAG,
    find: { value: SELECTOR, help: "Keep only the matches; exit 1 if there are none" },
    within: { value: SELECTOR, help: "Keep only what is inside this element" },
    interactive: { help: "Keep only controls" },
    depth: { value: integer(1, LIMITS.treeDepth), help: "Go at most N levels deep" },
    max: {
      value: integer(1, LIMITS.treeNodes),
      help: `List at most N elements (default: ${LIMITS.defaultElements})`,
    },
    screenshot: { value: FILE, help: "Also save a picture of the window, as .png or .jpg" },
    annotate: { help: "Draw the element ids on the picture", needs: "screenshot" },
    pixels: {
      help: "Take the picture and no elements, for use with --pixel",
      excludes: ["find", "within", "annotate", "diff"],
    },
    diff: { value: SNAP, help: "Show what appeared, went and changed since this snapshot" },
    timeout: { value: duration(LIMITS.waitMs), help: "Wait this long for the app and its window" },
    ...TEXT_FLAG,
  },
  pipes: () => true,
  examples: [
    { says: "See what a window holds", line: "desktop observe Mousepad" },
    {
      says: "Find one button and click it",
      line: `desktop observe Galculator --find 'button "7"' | desktop click`,
    },
    {
      says: "Save a snapshot, with a picture that shows its ids",
      line: "desktop observe Mousepad --screenshot shot.png --annotate > snap.json",
    },
    { says: "See what has changed since", line: "desktop observe Mousepad --diff snap.json" },
  ],
  async run({
    app,
    window,
    find,
    within,
    interactive,
    depth,
    max,
    annotate,
    pixels,
    timeout,
    json,
    ...input
  }) {
    const file = input.screenshot
      ? (await import("./shared/image-file.ts")).imageFile(input.screenshot)
      : undefined;
    const earlier = input.diff
      ? await (await import("./shared/snapshot-source.ts")).readSnapshot(input.diff, false)
      : undefined;
    const scope = { app, window, find, within, interactive, depth, max };
    const picture = { screenshot: file?.format, annotate, pixels };
    const snapshot = await ask(
      { op: "observe", ...scope, ...picture, diff: earlier?.id, timeout_ms: timeout },
      { activity: `Reading ${app}` },
    );
    const image = file && snapshot.image ? file.save(snapshot.image) : snapshot.image;
    if (json) printJson({ ...snapshot, image });
    else await printText(snapshot);
    if (snapshot.capture_warning) {
      note(`warning: ${(await import("../terminal/text.ts")).inert(snapshot.capture_warning)}`);
    }
  },
});

async function printText(snapshot: Snapshot): Promise<void> {
  const { changeLines, outlineText } = await import("../terminal/outline.ts");
  if (!snapshot.changes) return print(outlineText(snapshot));
  print([outlineText({ ...snapshot, ui_elements: [] }), ...changeLines(snapshot.changes)]);
}
