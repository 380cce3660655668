import { defineCommand, positional } from "../framework/command.ts";
import { text } from "../framework/values.ts";
import { ACTION, act } from "./shared/ask.ts";
import { ACTION_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { whereOf } from "./shared/where.ts";

const namedKeys = async (): Promise<string[]> => [...(await import("../protocol/chords.ts")).NAMED_KEYS];

export const key = defineCommand({
  meta: { description: "Press keys and shortcuts" },
  details: [
    "A chord is any of `ctrl`, `alt`, `shift`, `cmd` and `mod`, then one character or a key's name, joined by `+`, in any letter case. `mod` is the usual shortcut key, for scripts that run on both platforms. On macOS that is Cmd. On Linux that is Ctrl.",
    "The window is brought to the front first, and the keys go to its focused control.",
  ],
  args: {
    chords: positional({ ...text("CHORD"), complete: namedKeys }, "Such as mod+s, shift+tab or enter", {
      many: true,
    }),
    ...WHERE_FLAGS,
    ...ACTION_FLAGS,
  },
  ...ACTION,
  examples: {
    "On macOS, go to the address bar": "desktop key cmd+l --app Safari",
    "Save, on any platform": "desktop key mod+s --app Mousepad",
    "Press several in turn": "desktop key down down enter --app Mousepad",
  },
  async run({ args }) {
    const { chords } = args;
    await act({ op: "key", ...(await whereOf(args)), chords }, args, () => `Pressed ${chords.join(" ")}`);
  },
});
