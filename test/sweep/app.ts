import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nameOf } from "../../cli/tree/spelling.ts";
import { TestDesktop } from "../support/desktop.ts";
import { openWire, writePeers } from "../support/wire.ts";

const OPENS_MS = 8_000;

/** One app on a private desktop, driven through the binary as a user's script would. */
export class SweptApp {
  desktop = new TestDesktop();
  pid;
  main;
  #witness;
  #wire;

  /** Gives the reply of `desktop launch`. */
  async launch(id, exec?) {
    await this.desktop.open({ size: "1600x1000" });
    // GTK 4 draws in software here, and one spinner would take a whole core.
    await Bun.write(
      join(this.desktop.env.XDG_CONFIG_HOME, "gtk-4.0/settings.ini"),
      "[Settings]\ngtk-enable-animations=0\n",
    );
    if (exec) {
      const folder = join(this.desktop.env.XDG_DATA_HOME, "applications");
      const line = exec.map((word) => JSON.stringify(word.replaceAll("%", "%%"))).join(" ");
      mkdirSync(folder, { recursive: true });
      writeFileSync(
        join(folder, `${id}.desktop`),
        `[Desktop Entry]\nType=Application\nName=${id}\nExec=${line}\n`,
      );
    }
    await this.desktop.json(["allow", id]);
    writePeers(this.desktop);
    this.#wire = await openWire(this.desktop);
    this.#witness = this.desktop.spawn(["/usr/bin/python3", join(import.meta.dir, "witness.py")]);
    const reply = await this.run("launch", id, "--timeout", "90s");
    this.pid = String(reply.json.application?.target.pid);
    return reply;
  }

  async run(command, ...args) {
    const { code, json } = await this.desktop.run([command, "--json", ...args]);
    if (process.env.SWEEP_TRACE) console.error(code, command, ...args, json.error?.message ?? "");
    return { code, json };
  }

  /** Most of a sweep is reads, so these go straight to the host and start no process. */
  async read(op, fields = {}) {
    const reply = await this.#wire.ask({ op, app: this.pid, ...fields });
    this.#wire.frames.length = 0;
    return reply;
  }

  async end() {
    this.#wire?.socket.destroy();
    await this.desktop.close();
  }

  async witness(request) {
    const { stdin, lines, errors, exited } = this.#witness;
    stdin.write(`${JSON.stringify(request)}\n`);
    stdin.flush();
    while (lines.length === 0) {
      if ((await Promise.race([exited, Bun.sleep(5)])) !== undefined) throw new Error(errors.join("\n"));
    }
    return JSON.parse(lines.shift().replace(/(?<=: )(-?Infinity|NaN)(?=[,}])/g, "null"));
  }

  /** An app that is still starting may not answer for a while. */
  async windows(tries = 12) {
    const { windows = [], error } = await this.read("windows");
    return error?.code === "APP_UNRESPONSIVE" && tries > 1 ? this.windows(tries - 1) : windows;
  }

  async observe({ window_id }) {
    const view = await this.read("observe", { window: window_id });
    return view.ui_elements && view;
  }

  /** The window's elements once two looks in a row list the same ones. */
  async settled(window) {
    let [before, now] = [undefined, await this.observe(window)];
    for (let looks = 0; looks < 10 && before?.element_count !== now?.element_count; looks++) {
      await Bun.sleep(300);
      [before, now] = [now, await this.observe(window)];
    }
    return now?.ui_elements ?? [];
  }

  async elementNow(window, { id }) {
    return (await this.observe(window))?.ui_elements.find((element) => element.id === id);
  }

  in({ window_id }) {
    return ["--app", this.pid, "--window", String(window_id)];
  }

  async find({ window_id }, selector) {
    const { ui_elements = [], error } = await this.read("find", { window: window_id, selector });
    return { ids: ui_elements.map(({ id }) => id), error };
  }

  /** Names the element by its role and label, and by its position where others share those. */
  async act(window, element, verb, ...values) {
    const { ids } = await this.find(window, nameOf(element));
    const position = ids.length > 1 ? ` [nth=${ids.indexOf(element.id) + 1}]` : "";
    return this.run(verb, ...this.in(window), "--timeout", "2s", "--", nameOf(element) + position, ...values);
  }

  /** Opens a combo box to see its options. */
  async optionsOf(window, element) {
    // Swing gives a list's entries new ids at every look.
    const markOf = ({ label, bounds }) => JSON.stringify([label, bounds]);
    const before = (await this.observe(window))?.ui_elements.flatMap((each) => [each.id, markOf(each)]) ?? [];
    const popup = await this.opened(() => this.act(window, element, "click"), 1_000);
    const listed = (await this.settled(popup ?? window)).filter(
      (each) => !before.includes(each.id) && !before.includes(markOf(each)),
    );
    if (!popup && listed.length > 0) await this.run("key", "escape", ...this.in(window));
    await this.closeAllAbove(window);
    return listed
      .filter(({ role, label, is_enabled }) => label && is_enabled && (popup || /Item$/.test(role)))
      .map(({ label }) => label);
  }

  /** The window that `action` opens, if it does. */
  async opened(action, waitMs = OPENS_MS) {
    const before = (await this.windows()).map(({ window_id }) => window_id);
    if ((await action()).code === 3) return undefined;
    const deadline = performance.now() + waitMs;
    do {
      const window = (await this.windows()).find(({ window_id }) => !before.includes(window_id));
      if (window) return window;
      await Bun.sleep(100);
    } while (performance.now() < deadline);
  }

  /** Closes the menus and dialogs in front of a window. The main window may be there too, and stays. */
  async closeAllAbove(window) {
    for (let tries = 0; tries < 4; tries++) {
      const stays = ({ window_id }) => window_id === this.main?.window_id && window_id !== window.window_id;
      const windows = (await this.windows()).filter((each) => !stays(each));
      const place = windows.findIndex(({ window_id }) => window_id === window.window_id);
      if (place <= 0) return;
      await this.close(windows[0]);
    }
  }

  close(window) {
    if (window.kind === "popup") return this.run("key", "escape", ...this.in(window));
    return this.run("window", "close", this.pid, "--window", String(window.window_id));
  }
}
