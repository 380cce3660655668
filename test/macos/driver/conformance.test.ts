import { conformance } from "../../conformance/suite.ts";
import { openSimulatedDriver } from "../../simulator/driver.ts";
import { simulatedFixture } from "../../simulator/fixture.ts";
import { fixtureApp } from "../../simulator/fixture-app.ts";

for (const dialog of ["dialog", "sheet"]) {
  const open = async () => {
    const { mac, driver, hangUp } = openSimulatedDriver({ apps: [fixtureApp(dialog)] });
    const fixture = simulatedFixture(mac);
    const [app] = (await driver.apps()).items;
    async function close() {
      fixture.stop();
      await hangUp();
      mac.remove();
    }
    return { driver, app, fixture, close };
  };
  // A closed pop-up button has no options.
  conformance(`AppKit with a ${dialog}`, open, {
    dialog,
    lacks: ["setText but for passwords", "insertText", "choose option", "all actions in a tree"],
  });
}
