import { afterEach } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { createHost } from "../../../cli/host/host.ts";
import { groupFolders } from "../../../cli/system/paths.ts";
import { imageOf } from "../../../cli/system/raster.ts";
import { contains } from "../../../cli/tree/geometry.ts";

let lastRef = 0;

/** A node that a test can change at any time. `onPress` and `onText` stand for the app's own handlers. */
export function control(role, name, more = {}, children = []) {
  const ref = `r${++lastRef}`;
  return { ref, role, nativeRole: role, name, visibility: "showing", enabled: true, children, ...more };
}

export const button = (name, more) => control("button", name, { actions: ["press"], ...more });
export const field = (name, more) => control("textField", name, { editable: true, value: "", ...more });

export const unsupported = () => Promise.reject(new NotSent("ACTION_UNSUPPORTED", "There is no such route."));
const descendants = (node) => [node, ...node.children.flatMap(descendants)];

function reading({ children, onPress, onText, ...node }) {
  return structuredClone(node.secure ? { ...node, value: undefined } : node);
}

/** One app, "Ledger", held in memory. `received` lists all input that reached it. */
export class MemoryDriver {
  platform = "linux";
  capabilities = { shortcutModifier: "control", menusGrabInput: true, focusSurvivesBackground: true };
  ended = new Promise(() => {});
  app = {
    name: "Ledger",
    bundleId: "org.example.ledger",
    executable: "ledger",
    pid: process.pid,
    started: "1",
  };
  /** Front to back. */
  openWindows = [];
  received = [];
  /** Added to what `inputState` says. */
  state = {};
  clipboard = null;
  subscribers = new Set();

  constructor(folder) {
    this.locks = { input: join(folder, "input.lock"), paste: join(folder, "paste.lock") };
  }

  /** Controls without bounds are stacked down the window. Of two that overlap, the later is on top. */
  openWindow(title, controls, more = {}) {
    const bounds = { x: 0, y: 0, width: 800, height: 600 };
    const root = control("window", title, { bounds }, controls);
    for (const [index, node] of descendants(root).entries())
      node.bounds ??= { x: 10, y: 30 * index, width: 200, height: 20 };
    for (const other of this.openWindows) other.focused = false;
    const states = { modal: false, focused: true, minimized: false, onScreen: true };
    const window = { id: ++lastRef, ref: root.ref, root, title, kind: "main", bounds, ...states, ...more };
    this.openWindows.unshift(window);
    return window;
  }

  closeWindow(window) {
    this.openWindows = this.openWindows.filter((each) => each !== window);
  }

  /** Changes a node as an app would that tells of it. */
  change(node, changes) {
    Object.assign(node, changes);
    for (const onChange of this.subscribers) onChange(node.ref);
  }

  /** Puts `handler(request, original)` in place of a call, to delay, fail or change it. */
  intercept(name, handler) {
    const original = this[name].bind(this);
    this[name] = async (request) => handler(request, (changed = request) => original(changed));
  }

  /** Holds a call up until `release`. `reached` resolves once the host has made it. */
  hold(name) {
    const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
    this.intercept(name, async (_, original) => {
      reached.resolve();
      await released.promise;
      return original();
    });
    return { reached: reached.promise, release: released.resolve };
  }

  get nodes() {
    return this.openWindows.flatMap(({ root }) => descendants(root));
  }

  node(ref) {
    return this.nodes.find((each) => each.ref === ref);
  }

  async apps() {
    return { items: [this.app], warnings: [] };
  }
  async isRunning() {
    return true;
  }
  async installedApps() {
    return [];
  }
  async windows() {
    return { items: this.openWindows.map(({ root, ...window }) => structuredClone(window)), warnings: [] };
  }
  async commandWindow({ window, verb }) {
    if (verb !== "focus") return unsupported();
    for (const each of this.openWindows) each.focused = each.id === window.id;
  }

  async capture({ window: { bounds } }) {
    const blank = { width: 4, height: 3, data: Buffer.alloc(4 * 4 * 3, 255) };
    return { image: await imageOf(blank).png().buffer(), width: 4, height: 3, bounds };
  }

  async tree({ root, reach, maxNodes, slice }) {
    const reaches = ["showing", "scrolled", "hidden"];
    const nodes = [];
    const add = (node, parent) => {
      const inReach = node.children.filter(
        (each) => reaches.indexOf(each.visibility) <= reaches.indexOf(reach),
      );
      const clipped =
        node.clipped || (reach === "showing" && node.children.some((each) => each.visibility === "scrolled"));
      const index = nodes.push({ ...reading(node), parent, clipped }) - 1;
      const wanted = slice && parent < 0 ? inReach.slice(slice.from, slice.from + slice.count) : inReach;
      for (const child of wanted) add(child, index);
    };
    if (this.node(root)) add(this.node(root), -1);
    return nodes.length > maxNodes
      ? { nodes: nodes.slice(0, maxNodes), cut: "nodes" }
      : { nodes, childCount: slice && this.node(root)?.children.length };
  }
  async describe({ refs }) {
    const byRef = new Map(this.nodes.map((node) => [node.ref, node]));
    return refs.map((ref) => (byRef.has(ref) ? reading(byRef.get(ref)) : null));
  }
  async focusedNode({ window }) {
    const node = descendants(this.node(window.ref)).find(({ focused }) => focused);
    return node ? reading(node) : null;
  }
  async hitTest({ window, at }) {
    const chainIn = (node) => {
      const inner = node.children.findLast(
        ({ bounds, visibility }) => visibility === "showing" && contains(bounds, at),
      );
      return inner ? [...chainIn(inner), node] : [node];
    };
    return chainIn(this.node(window.ref)).map(reading);
  }
  async blockingDialog({ window, ref }) {
    const dialog = descendants(this.node(window.ref) ?? { children: [] }).find(({ modal }) => modal);
    return dialog && !descendants(dialog).some((each) => each.ref === ref) ? reading(dialog) : null;
  }
  async menuBar({ window }) {
    return descendants(this.node(window.ref)).find(({ role }) => role === "menuBar")?.ref ?? null;
  }
  async text({ ref }) {
    const { value, secure } = this.node(ref) ?? {};
    return value === undefined ? null : { text: secure ? "•".repeat(value.length) : value };
  }

  async subscribe(_, onChange) {
    this.subscribers.add(onChange);
    return () => this.subscribers.delete(onChange);
  }

  async perform({ ref, action, onSent }) {
    const node = this.node(ref);
    onSent?.();
    this.received.push(`${action} ${node.name}`);
    await node.onPress?.(node);
  }
  async setText({ ref, text }) {
    const node = this.node(ref);
    this.received.push(`setText ${node.name}`);
    node.value = node.onText?.(text) ?? text;
  }
  async setNumber({ ref, value }) {
    const node = this.node(ref);
    this.received.push(`setNumber ${node.name}`);
    Object.assign(node, { value: String(value), range: { ...node.range, current: value } });
  }
  async commitEdit() {}
  setSelection = unsupported;
  choose = unsupported;
  scrollIntoView = unsupported;
  async focusNode({ ref }) {
    for (const node of this.nodes) node.focused = node.ref === ref;
  }

  async inputState({ at }) {
    const owner = (window) => window && { pid: this.app.pid, windowId: window.id };
    const under = at && this.openWindows.find(({ bounds }) => contains(bounds, at));
    const focus = this.openWindows.find(({ focused }) => focused);
    return { focus: owner(focus), under: owner(under), screenLocked: false, ...this.state };
  }
  async post(events) {
    for (const event of events) {
      const focused = this.nodes.find((each) => each.focused);
      const [hit] = event.at ? await this.hitTest({ window: this.openWindows[0], at: event.at }) : [focused];
      const chord = event.type === "chord" && [...event.modifiers, event.key].join("+");
      this.received.push(`${chord || (event.down === false ? "release" : event.type)} ${hit?.name}`);
      const text = chord === "control+v" ? this.clipboard.text : event.text;
      if (text && focused) focused.value = focused.onText?.(focused.value + text) ?? focused.value + text;
    }
  }

  async clipboardChangeCount() {
    return 1;
  }
  async readClipboard() {
    return this.clipboard;
  }
  async writeClipboard({ content }) {
    this.clipboard = content;
    return 1;
  }
}

/**
 * Call it at the top of a test file. The result starts a real host on a `MemoryDriver` whose app is allowed
 * and shows these controls. `ask` sends a request for that app; its promise has a `cancel`.
 */
export function useMemoryHost() {
  const realHome = process.env.DESKTOP_HOME;
  let end;
  afterEach(async () => {
    await end?.();
    end = undefined;
  });
  return (...controls) => {
    const home = mkdtempSync(join(tmpdir(), "desktop-memory-"));
    process.env.DESKTOP_HOME = home;
    const driver = new MemoryDriver(home);
    const window = driver.openWindow("Ledger", controls);
    const rules = join(groupFolders()[0], "desktop.yaml");
    mkdirSync(groupFolders()[0], { recursive: true });
    writeFileSync(rules, `allow:\n  - Computer(${driver.app.bundleId})\n`);
    const host = createHost({ driver, socket: join(home, "socket") });
    const pending = [];
    const channel = host.accept((line) => {
      const { id, reply } = JSON.parse(line);
      pending[id]?.(reply);
    });
    end = async () => {
      channel.close();
      await host.drain();
      if (realHome === undefined) delete process.env.DESKTOP_HOME;
      else process.env.DESKTOP_HOME = realHome;
      rmSync(home, { recursive: true });
    };
    const ask = (op, fields = {}) => {
      const { promise, resolve } = Promise.withResolvers();
      const id = pending.push(resolve) - 1;
      channel.receive(
        JSON.stringify({ id, request: { op, ...(!fields.snapshot && { app: "Ledger" }), ...fields } }),
      );
      return Object.assign(promise, { cancel: () => channel.receive(JSON.stringify({ id, cancel: true })) });
    };
    return { driver, window, host, ask, revoke: () => rmSync(rules) };
  };
}
