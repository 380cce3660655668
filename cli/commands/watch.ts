import { callUnwatched } from "../client/call.ts";
import { defineCommand, option, positional, toggle } from "../framework/command.ts";
import { duration, SELECTOR, WINDOW } from "../framework/values.ts";
import { LIMITS } from "../protocol/limits.ts";
import { whenReaderLeaves } from "../system/libc.ts";
import { Failed } from "../terminal/exit.ts";
import { printWatched } from "../terminal/results.ts";
import { note, print, STDOUT } from "../terminal/streams.ts";
import { counted, escapeControlsInJson } from "../terminal/text.ts";
import { quote } from "../tree/spelling.ts";
import { ask } from "./shared/ask.ts";
import { APP, LABEL_FLAGS, TIMEOUT } from "./shared/flags.ts";

export const watch = defineCommand({
  meta: { description: "Print what changes in an app, as it happens" },
  details: [
    "Each change is a line: its time, then `+` for what appeared, `-` for what went or `~` for what changed, and the element as `observe` shows it. With `--json` each line is an object with `time`, `window_id`, `change`, `element` and, for a change, `was`.",
    "It follows the app's own events, and sees every value that stands for 100 ms in the app's tree; Chromium brings its tree up to date only every 150 ms. Once it is watching it says so on stderr. It runs until Ctrl-C, a closed pipe or the end of `--for`. If the app ends or is revoked, it exits 3.",
  ],
  args: {
    selector: positional(SELECTOR, "Watch only its matches and what they hold; they may come later", {
      required: false,
      replacedBy: ["label"],
    }),
    app: option(APP, "The app to watch", { required: true }),
    window: option(WINDOW, "Only this window (default: all of the app's)"),
    ...LABEL_FLAGS,
    within: { ...LABEL_FLAGS.within, description: "Look only inside this element" },
    offscreen: toggle("Also what is scrolled out of view"),
    for: option(duration(), "Stop after this long"),
    timeout: option(TIMEOUT, "Wait this long for the app and its window"),
  },
  examples: {
    "See what an editor does in the next second": "desktop watch --app Mousepad --for 1s",
    "Log each value of a field": "desktop watch Name --app Chromium --for 1s --json | jq -r .element.value",
  },
  async run({ args }) {
    const { app, window, selector, label, role, within, offscreen, timeout: timeout_ms, json } = args;
    const { watch_id, application_name, element_count } = await ask(
      { op: "watch", app, window, selector, label, role, within, offscreen, timeout_ms },
      { activity: `Waiting for ${app}` },
    );
    note(`Watching ${counted(element_count ?? 0, "element")} of ${quote(application_name)}.`);
    const endsAt = performance.now() + (args.for ?? Infinity);
    const reader = new AbortController();
    whenReaderLeaves(STDOUT, () => reader.abort());
    for (let stop = false; !stop; ) {
      const leftMs = Math.ceil(Math.min(Math.max(endsAt - performance.now(), 0), LIMITS.waitMs));
      stop = leftMs === 0 || reader.signal.aborted;
      const reply = await callUnwatched(
        { op: "watch", watch_id, timeout_ms: leftMs, stop },
        { signal: stop ? undefined : reader.signal, start: false },
      );
      if ("error" in reply && !reader.signal.aborted) throw new Failed(reply);
      if ("error" in reply) continue;
      if (json) print(reply.changes.map((change) => escapeControlsInJson(JSON.stringify(change))));
      else printWatched(reply.changes);
    }
  },
});
