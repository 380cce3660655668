import { afterAll, beforeAll, beforeEach, describe, test } from "bun:test";
import { changing } from "./changing.ts";
import { Probe } from "./probe.ts";
import { reading } from "./reading.ts";
import { staying } from "./staying.ts";
import { windowing } from "./windowing.ts";

/**
 * What every driver must do, shown on an app with the controls, events and commands of
 * test/fixtures/README.md. The tests run in order on one app.
 *
 * `open` gives `{ driver, app, fixture, close }`: `fixture` has `saw`, `events`, `clear`, `command` and `state`.
 *
 * `traits` says how the app differs:
 * - `lacks`: what its toolkit has no sound way to do, which must then be refused as not sent. Any of
 *   "setText", "insertText", "focusNode", "press checkbox", "choose option", "choose tab", "choose row",
 *   "scroll table", "menu bar", "setText but for passwords", "all actions in a tree". With "replace newest", the toolkit gives the ref of its newest object, once that is
 *   destroyed, to the next.
 * - `dialog`: the kind of the window that `Open dialog` shows, or "inline" if it has none of its own.
 */
export function conformance(name, open, traits = {}) {
  describe(name, () => {
    const context = { traits: { lacks: [], dialog: "dialog", ...traits }, probe: undefined };
    let opened = { close() {} };
    beforeAll(async () => {
      opened = await open();
      context.probe = new Probe(opened.driver, opened.app, opened.fixture);
      await context.probe.find(undefined, "Person 1");
    });
    beforeEach(() => context.probe.fixture.clear());
    afterAll(() => opened.close());

    const lacks = (ability) => context.traits.lacks.includes(ability);
    const it = (title, body) => test(title, () => body(context.probe));
    for (const part of [reading, changing, windowing, staying]) part({ ...context.traits, lacks, it });
  });
}
