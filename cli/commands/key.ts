import { defineCommand } from "../framework/command.ts";
import { text } from "../framework/values.ts";
import { ACTION, act } from "./shared/act.ts";
import { ACTION_FLAGS, WHERE_FLAGS } from "./shared/flags.ts";
import { whereOf } from "./shared/where.ts";

const namedKeys = async (): Promise<string[]> => [...(await import("../protocol/chords.ts")).NAMED_KEYS];

export const key = defineCommand({
  summary: "Press keys and shortcuts",
  details: [
    "A chord is any of `ctrl`, `alt`, `shift`, `cmd` and `mod`, then one character or a key's name, joined by `+`, in any letter case. `mod` is command on macOS and control elsewhere.",
    "The window is brought to the front first, and the keys go to its focused control.",
  ],
  args: {
    chords: {
      value: { ...text("CHORD"), complete: namedKeys },
      many: true,
      help: "Such as ctrl+s, Cmd+Shift+Z or enter",
    },
  },
  flags: { ...WHERE_FLAGS, ...ACTION_FLAGS },
  ...ACTION,
  examples: [
    { says: "Save, on any platform", line: "desktop key mod+s --app Mousepad" },
    { says: "Press several in turn", line: "desktop key down down enter --app Mousepad" },
  ],
  async run(input) {
    const { chords } = input;
    await act({ op: "key", ...(await whereOf(input)), chords }, input, () => `Pressed ${chords.join(" ")}`);
  },
});
