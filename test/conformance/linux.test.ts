import { openLinuxDriver } from "../../cli/drivers/linux/index.ts";
import { startFixture } from "../fixtures/fixture.ts";
import { until, useDesktop } from "../support/desktop.ts";
import { conformance } from "./suite.ts";

const TRAITS = {
  gtk3: {},
  gtk4: { lacks: ["insertText", "focusNode", "press checkbox", "choose option", "choose row"] },
  qt: { lacks: ["press checkbox", "choose option", "scroll table", "replace newest"] },
  chromium: { lacks: ["setText", "insertText", "choose row", "menu bar"], dialog: "inline" },
};

const desktop = useDesktop({ host: false });

for (const [toolkit, traits] of Object.entries(TRAITS)) {
  const open = async () => {
    const [driver, fixture] = await Promise.all([
      openLinuxDriver(),
      startFixture(toolkit, { env: desktop.env }),
    ]);
    const app = await until(async () => (await driver.apps()).items.find(({ pid }) => pid === fixture.pid));
    return { driver, app, fixture, close: () => Promise.all([driver.close(), fixture.stop()]) };
  };
  conformance(toolkit, open, traits);
}
