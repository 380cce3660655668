import { afterAll, beforeAll, beforeEach } from "bun:test";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { useDesktop } from "../../support/desktop.ts";

export const APP = FIXTURE_IDS.gtk3;

/** A desktop with the GTK3 fixture on it. `app` forgets its events before each test. */
export function useFixture(options = {}) {
  const app = {};
  afterAll(() => app.stop?.());
  const desktop = useDesktop({ allow: [APP] });
  beforeAll(async () => {
    Object.assign(app, await startFixture("gtk3", { env: desktop.env, ...options }));
    await desktop.json(["wait", "Press me", "--app", APP, "--timeout", "30s"]);
  });
  beforeEach(() => app.clear());

  /** The buttons pressed so far. The reply to a command comes after all that the app had in hand. */
  const presses = async () => {
    await app.state();
    return app.events({ event: "press" }).map(({ control }) => control);
  };
  return { desktop, app, presses };
}
