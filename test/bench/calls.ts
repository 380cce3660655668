import { traffic } from "../../cli/drivers/linux/atspi/dbus/connection.ts";
import { openLinuxDriver } from "../../cli/drivers/linux/index.ts";
import { LIMITS } from "../../cli/protocol/limits.ts";

/** Counts the D-Bus calls behind one observation, on a driver in this process that has met the app before. */
export async function callsToObserve(desktop, pid) {
  const leave = desktop.enter();
  const driver = await openLinuxDriver();
  try {
    const app = (await driver.apps()).items.find((running) => running.pid === pid);
    await driver.windows(app);
    const before = traffic.calls;
    const [window] = (await driver.windows(app)).items;
    const bounds = { maxNodes: LIMITS.treeNodes, maxDepth: LIMITS.treeDepth, budgetMs: LIMITS.deadlineMs };
    const { nodes } = await driver.tree({
      app,
      window,
      root: window.ref,
      reach: "showing",
      detail: "full",
      ...bounds,
    });
    return { nodes: nodes.length, calls: traffic.calls - before };
  } finally {
    await driver.close();
    leave();
  }
}
