import { defineCommand, option, toggle } from "../framework/command.ts";
import { FILE, integer, SELECTOR, SNAP } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import { notify } from "../terminal/notice.ts";
import { print, printJson } from "../terminal/streams.ts";
import { escapeControls } from "../terminal/text.ts";
import { ask, askForPart, printOutline, printResult } from "./shared/ask.ts";
import { imageFile, imageOutput } from "./shared/files.ts";
import { APP_ARGUMENT, OCR_FLAGS, ocrOf, TEXT_FLAG, TIMEOUT, WINDOW_FLAG } from "./shared/flags.ts";

export const observe = defineCommand({
  meta: { description: "Take a snapshot of what one window shows" },
  details: [
    "At a terminal it prints an outline, where the role, label and states on each line are a selector. Into a pipe or a file it prints JSON. An action takes either form.",
    "It lists what is showing. To reach what is scrolled out of view, use `--find` or `desktop find`.",
  ],
  args: {
    app: APP_ARGUMENT,
    ...WINDOW_FLAG,
    find: option(SELECTOR, "Keep only the matches, and exit as `desktop find` does"),
    within: option(SELECTOR, "Keep only what is inside this element"),
    interactive: toggle("Keep only controls"),
    depth: option(integer(1, LIMITS.treeDepth), "Go at most N levels deep"),
    max: option(integer(1, LIMITS.treeNodes), `List at most N elements (default: ${LIMITS.defaultElements})`),
    screenshot: option(FILE, "Also save a picture of the window, as .png or .jpg"),
    annotate: toggle("Draw the element ids on the picture", { needs: "screenshot" }),
    pixels: toggle("Take the picture and no elements, for use with --pixel", {
      excludes: ["find", "within", "annotate", "diff"],
    }),
    diff: option(SNAP, "Show what appeared, went and changed since this snapshot"),
    ...OCR_FLAGS,
    timeout: option(TIMEOUT, "Wait this long for the app and its window"),
    ...TEXT_FLAG,
  },
  pipes: true,
  examples: {
    "See what a window holds": "desktop observe Chromium",
    "Find one button and click it": `desktop observe Galculator --find 'button "7"' | desktop click`,
    "Save a snapshot, with a picture that shows its ids":
      "desktop observe Mousepad --screenshot shot.png --annotate > snap.json",
    "See what has changed since": "desktop observe Mousepad --diff snap.json",
  },
  async run({ args }) {
    const { app, window, find, within, interactive, depth, max, annotate, pixels, timeout, json } = args;
    const file = args.screenshot ? imageFile(args.screenshot) : undefined;
    const earlier = args.diff
      ? await (await import("./shared/saved-snapshot.ts")).readSnapshot(args.diff, false)
      : undefined;
    const most = max ?? (find ? LIMITS.treeNodes : undefined);
    const scope = { app, window, find, within, interactive, depth, max: most, ...ocrOf(args) };
    const picture = { screenshot: file?.format, annotate, pixels };
    const request = { op: "observe", ...scope, ...picture, diff: earlier?.id, timeout_ms: timeout } as const;
    const { image, ...snapshot } = await askForPart(request, `Reading ${app}`);
    await printResult({ ...snapshot, image: image && file?.save(image) }, json, () => printOutline(snapshot));
    if (snapshot.capture_warning) await notify("warn", snapshot.capture_warning);
  },
});

export const screenshot = defineCommand({
  meta: { description: "Save a picture of one window" },
  details: ["The picture shows that window alone, even when others cover it."],
  args: {
    app: APP_ARGUMENT,
    output: option(FILE, "A .png or .jpg file, or - for PNG on stdout", { alias: "o", required: true }),
    ...WINDOW_FLAG,
    quality: option(integer(1, 100), "The quality of a JPEG, from 1 to 100"),
    "max-side": option(integer(16, 16_384), "Scale down until neither side has more than N pixels"),
  },
  examples: {
    "Save an editor's window": "desktop screenshot Mousepad -o editor.png",
  },
  async run({ args: { app, output, window, quality, "max-side": max_side, json } }) {
    const file = imageOutput(output, json);
    const result = await ask({ op: "screenshot", app, window, format: file.format, quality, max_side });
    const image = file.save(result.image);
    if (json) printJson({ ...result, image });
    else if (output !== "-") print(`Saved ${escapeControls(output)} (${image.width}x${image.height})`);
  },
});
