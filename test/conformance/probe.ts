import { expect } from "bun:test";
import { NotSent } from "../../cli/drivers/driver.ts";
import { LIMITS } from "../../cli/protocol/limits.ts";
import { contains, pointIn } from "../../cli/tree/geometry.ts";
import { until } from "../support/until.ts";

export const labelOf = (node) => node.name || node.labelledBy || node.placeholder || "";

export const withoutPlace = ({ parent, clipped, ...node }) => node;

/** Ways to ask a driver about one app, so that the tests can say only what they check. */
export class Probe {
  constructor(driver, app, fixture) {
    Object.assign(this, { driver, app, fixture });
  }

  async windows() {
    return (await this.driver.windows(this.app)).items;
  }

  window(kind = "main") {
    const find = async () => (await this.windows()).find((each) => each.kind === kind && !each.unreadable);
    return until(find, `a readable ${kind} window`);
  }

  noWindow(kind) {
    return until(async () => !(await this.windows()).some((each) => each.kind === kind), `no ${kind} window`);
  }

  async where(window?) {
    return { app: this.app, window: window ?? (await this.window()) };
  }

  async on({ ref }, window?) {
    return { ...(await this.where(window)), ref };
  }

  async tree({ window, ...options } = {}) {
    const where = await this.where(window);
    const limits = { maxNodes: LIMITS.treeNodes, maxDepth: LIMITS.treeDepth, budgetMs: LIMITS.walkMs };
    return this.driver.tree({
      ...where,
      root: where.window.ref,
      reach: "showing",
      detail: "full",
      ...limits,
      ...options,
    });
  }

  async nodes(options?) {
    return (await this.tree(options)).nodes;
  }

  /** Waits for a node. With no role, any will do. */
  find(role, label, options?) {
    const fits = (node) => (!role || node.role === role) && labelOf(node) === label;
    return until(async () => (await this.nodes(options)).find(fits), `${role} "${label}"`);
  }

  async describe({ ref }, window?) {
    return (await this.driver.describe({ ...(await this.where(window)), refs: [ref] }))[0];
  }

  /** Waits until the node reads as `expected`, and fails with what it last read. */
  async comesTo(node, expected, window?) {
    const check = async () => expect(await this.describe(node, window)).toMatchObject(expected) ?? true;
    await until(check, "the node to change", 10_000).catch(check);
  }

  async text(node, maxLength = LIMITS.readLength) {
    return this.driver.text({ ...(await this.on(node)), maxLength });
  }

  async press(node, window?) {
    await this.driver.perform({ ...(await this.on(node, window)), action: "press" });
  }

  async activate() {
    await this.driver.commandWindow({ ...(await this.where()), verb: "focus" });
    await until(async () => (await this.window()).focused, "the window to have the focus");
  }

  click({ bounds }, button = "left") {
    return this.driver.post([{ type: "click", at: pointIn(bounds), button, count: 1 }]);
  }

  key(key) {
    return this.driver.post([{ type: "chord", key, modifiers: [] }]);
  }

  /** Whether the middle of the node lies in the control, as the app itself places it. */
  async liesAt(node, control) {
    return contains(await this.fixture.command("bounds", { control }), pointIn(node.bounds));
  }
}

export async function expectUnsupported(change) {
  const error = await change.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(NotSent);
  expect(error.code).toBe("ACTION_UNSUPPORTED");
}

export function* ancestors(nodes, node) {
  for (let above = nodes[node.parent]; above; above = nodes[above.parent]) yield above;
}

/** The labels at and below a node, in order. */
export function textsBelow(nodes, top) {
  const inside = nodes.filter((node) => node === top || [...ancestors(nodes, node)].includes(top));
  return [...new Set(inside.map(labelOf).filter(Boolean))];
}
