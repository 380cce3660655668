import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { until, useDesktop } from "../../support/desktop.ts";
import { openFixture } from "../host/fixtures.ts";
import { output } from "./display.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3"] });
const ROUNDS = 4;

// i3 holds each click for a moment before it passes it on.
test("under i3, clicks on a window in a background tab arrive and are completed", async () => {
  writeFileSync(desktop.path("i3.conf"), "# i3 config file (v4)\nworkspace_layout tabbed\n");
  desktop.spawn(["i3", "--replace", "-c", "i3.conf"]);
  await until(() => output(desktop, "i3-msg", "nop").then(Boolean), "i3");
  const apps = [await openFixture(desktop, "gtk3"), await openFixture(desktop, "gtk3")];
  try {
    for (let round = 0; round < ROUNDS; round++) for (const app of apps) await app.act("click", "Name");
    for (const app of apps) expect(app.events({ event: "pointer", down: true })).toHaveLength(ROUNDS);
  } finally {
    await Promise.all(apps.map((app) => app.stop()));
  }
});
