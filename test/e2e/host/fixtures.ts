import { afterAll, beforeAll, beforeEach, expect } from "bun:test";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { until } from "../../support/until.ts";

export const ALL_FIXTURES = Object.values(FIXTURE_IDS);

/** One fixture for a `describe`, with an empty log at the start of each test. */
export function useFixture(desktop, toolkit, options = {}) {
  const app = {};
  beforeAll(async () => Object.assign(app, await openFixture(desktop, toolkit, options)));
  beforeEach(() => app.clear());
  afterAll(() => app.stop());
  return app;
}

/** A fixture whose window can be observed. `act` runs a command on it, and `snap` saves a snapshot to a file. */
export async function openFixture(desktop, toolkit, options = {}) {
  const fixture = await startFixture(toolkit, { env: desktop.env, ...options });
  const name = String(fixture.pid);
  // A page's script adds its rows last.
  const last = toolkit === "chromium" ? "document > cell" : "button";
  await desktop.json(["wait", last, "--app", name, "--timeout", "40s"]);
  let snapshots = 0;
  return {
    ...fixture,
    name,
    act: (...args) => desktop.json([...args, "--app", name]),
    attempt: (...args) => desktop.run([...args, "--app", name, "--json"]),
    async snap(...flags) {
      const snapshot = await desktop.json(["observe", name, ...flags]);
      const file = desktop.path(`snap-${name}-${++snapshots}.json`);
      await Bun.write(file, JSON.stringify(snapshot));
      const named = (label) => snapshot.ui_elements.find((element) => element.label === label);
      return { ...snapshot, file, named };
    },
    /** Input arrives in order, so whatever was sent before a later press is in the log by then. */
    async pressesSoFar() {
      const before = fixture.events({ event: "press", control: "Shown" }).length;
      await desktop.json(["click", 'button "Shown"', "--app", name]);
      await until(
        () => fixture.events({ event: "press", control: "Shown" }).length > before,
        "the last press",
      );
      return fixture
        .events({ event: "press" })
        .map(({ control }) => control)
        .filter((control) => control !== "Shown");
    },
  };
}

export function expectRefusal({ code, json }, errorCode) {
  expect({ code, outcome: json.outcome, error: json.error?.code }).toEqual({
    code: 3,
    outcome: "refused",
    error: errorCode,
  });
}
