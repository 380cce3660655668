import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "../../cli/host/host.ts";
import { openSimulatedDriver } from "./driver.ts";

/** The real host in this process, in front of the driver on a simulated desktop. Only one can be open at a time. */
export function openSimulatedHost({ allow: allowed = [], ...desktop }) {
  const simulated = openSimulatedDriver(desktop);
  const { mac, driver } = simulated;
  const before = process.env.DESKTOP_HOME;
  process.env.DESKTOP_HOME = mac.folder;
  const groups = join(mac.folder, ".agents/permissions/groups");
  mkdirSync(groups, { recursive: true });
  const locks = { input: join(mac.folder, "input.lock"), paste: join(mac.folder, "paste.lock") };
  const host = createHost({ driver: Object.assign(driver, { locks }), socket: join(mac.folder, "unused") });

  function allow(...ids) {
    writeFileSync(join(groups, "test.yaml"), JSON.stringify({ allow: ids.map((id) => `Computer(${id})`) }));
    host.reload();
  }
  function ask(request) {
    const { promise, resolve } = Promise.withResolvers();
    const channel = host.accept((line) => "reply" in JSON.parse(line) && resolve(JSON.parse(line).reply));
    channel.receive(JSON.stringify({ id: 1, request }));
    return promise;
  }
  async function close() {
    await host.drain();
    await simulated.hangUp();
    mac.remove();
    if (before === undefined) delete process.env.DESKTOP_HOME;
    else process.env.DESKTOP_HOME = before;
  }
  allow(...allowed);
  return { ...simulated, allow, ask, close, [Symbol.asyncDispose]: close };
}
