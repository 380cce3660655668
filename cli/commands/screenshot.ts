import { defineCommand } from "../framework/command.ts";
import { FILE, integer } from "../framework/values.ts";
import { print, printJson } from "../terminal/streams.ts";
import { inert } from "../terminal/text.ts";
import { ask } from "./shared/ask.ts";
import { APP_ARGUMENT, WINDOW_FLAG } from "./shared/flags.ts";
import { imageOutput } from "./shared/image-file.ts";

export const screenshot = defineCommand({
  summary: "Save a picture of one window",
  details: ["The picture shows that window alone, even when others cover it."],
  args: { app: APP_ARGUMENT },
  flags: {
    output: { short: "o", value: FILE, required: true, help: "A .png or .jpg file, or - for PNG on stdout" },
    ...WINDOW_FLAG,
    quality: { value: integer(1, 100), help: "The quality of a JPEG, from 1 to 100" },
    "max-side": { value: integer(16, 16_384), help: "Scale down until neither side has more than N pixels" },
  },
  examples: [{ says: "Save an editor's window", line: "desktop screenshot Mousepad -o editor.png" }],
  async run({ app, output, window, quality, "max-side": max_side, json }) {
    const file = imageOutput(output, json);
    const result = await ask({ op: "screenshot", app, window, format: file.format, quality, max_side });
    const image = file.save(result.image);
    if (json) printJson({ ...result, image });
    else if (output !== "-") print(`Saved ${inert(output)} (${image.width}x${image.height})`);
  },
});
