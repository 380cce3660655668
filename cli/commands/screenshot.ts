import { defineCommand, option } from "../framework/command.ts";
import { FILE, integer } from "../framework/values.ts";
import { print, printJson } from "../terminal/streams.ts";
import { escapeControls } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { imageOutput } from "./shared/files.ts";
import { APP_ARGUMENT, WINDOW_FLAG } from "./shared/flags.ts";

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
