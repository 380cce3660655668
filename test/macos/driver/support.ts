import { afterEach } from "bun:test";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { LIMITS } from "../../../cli/protocol/limits.ts";
import { openSimulatedDriver } from "../../simulator/driver.ts";
import { application, appWindow } from "../../simulator/index.ts";

/** Call at the top of a test file. It gives a function that opens a simulated Mac for the length of one test. */
export function useMac() {
  const opened = [];
  afterEach(async () => {
    for (const { hangUp, mac } of opened.splice(0)) {
      await hangUp();
      mac.remove();
    }
  });
  return (desktop) => {
    const simulated = openSimulatedDriver(desktop);
    opened.push(simulated);
    return { ...simulated, view: (name, title) => view(simulated.driver, name, title) };
  };
}

/** One window of an app: the one with that title, else the one in front. */
async function view(driver, name, title) {
  const app = (await driver.apps()).items.find((each) => each.name === name);
  const window = (await driver.windows(app)).items.find(
    (each) => title === undefined || each.title === title,
  );
  const limits = { maxNodes: LIMITS.treeNodes, maxDepth: LIMITS.treeDepth, budgetMs: LIMITS.walkMs };
  const tree = (query = {}) =>
    driver.tree({ app, window, root: window.ref, reach: "showing", detail: "full", ...limits, ...query });
  async function on(label, query = { reach: "scrolled" }) {
    const node = (await tree(query)).nodes.find((each) => (each.name || each.labelledBy) === label);
    return { app, window, ref: node.ref };
  }
  const describe = async ({ ref }) => (await driver.describe({ app, window, refs: [ref] }))[0];
  return { app, window, tree, on, describe };
}

export const oneWindowApp = (children, more = {}) =>
  application(
    "Demo",
    "org.example.demo",
    5_000_100,
    [appWindow("Main", 1, [0, 30, 800, 600], children, { id: "main" })],
    more,
  );

/** Indented lines of role and name. */
export function sketch(nodes) {
  const depths = [];
  return nodes.map(({ role, name, parent }, index) => {
    depths[index] = parent < 0 ? 0 : depths[parent] + 1;
    return `${"  ".repeat(depths[index])}${role} ${name}`.trimEnd();
  });
}

export const failureOf = (promise) =>
  promise.then(
    () => "no failure",
    (error) => ({ code: error.code ?? error.message, notSent: error instanceof NotSent }),
  );
