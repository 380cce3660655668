import { until } from "../../support/desktop.ts";

/** Milliseconds between two actions, between two keys, and for which a button is down. */
export const PACES = {
  person: { action: 700, key: 110, hold: 90 },
  fast: { action: 120, key: 25, hold: 30 },
};

/** Works an app with xdotool. It asks `desktop` only where a control is, as a person would look. */
export class Person {
  constructor(
    private readonly desktop,
    private readonly pace,
    public app,
  ) {}

  async xdotool(...words) {
    const { code, stderr } = await this.desktop.exec(["xdotool", ...words.map(String)]);
    if (code !== 0) throw new Error(`xdotool ${words.join(" ")}: ${stderr}`);
  }

  async act(...words) {
    await this.xdotool(...words);
    await Bun.sleep(this.pace.action);
  }

  /** Waits until it shows, and gives the point that lies these fractions across and down it. */
  async see(selector, [across, down] = [0.5, 0.5]) {
    const { x, y, width, height } = await until(async () => {
      const found = await this.desktop.json(["wait", selector, "--app", this.app, "--timeout", "20s"]);
      return found.ui_elements.find(({ is_offscreen }) => !is_offscreen)?.bounds;
    }, `${selector} to show`);
    return [Math.floor(x + width * across), Math.floor(y + height * down)];
  }

  async click(target, { button = 1, times = 1, at } = {}) {
    const point = Array.isArray(target) ? target : await this.see(target, at);
    const once = ["mousedown", button, "sleep", this.pace.hold / 1000, "mouseup", button];
    const clicks = Array.from({ length: times }, (_, index) => [...(index ? ["sleep", 0.05] : []), ...once]);
    await this.act("mousemove", ...point, "sleep", 0.05, ...clicks.flat());
  }

  async drag([x, y], [toX, toY]) {
    const along = (part) => [Math.round(x + (toX - x) * part), Math.round(y + (toY - y) * part)];
    const moves = [0.1, 0.25, 0.5, 0.75, 0.95, 1].flatMap((part) => [
      "sleep",
      0.06,
      "mousemove",
      ...along(part),
    ]);
    await this.act("mousemove", x, y, "mousedown", 1, ...moves, "sleep", 0.2, "mouseup", 1);
  }

  async scroll(selector, notches) {
    await this.act(
      "mousemove",
      ...(await this.see(selector)),
      "click",
      "--repeat",
      notches,
      "--delay",
      60,
      5,
    );
  }

  async menu(...titles) {
    for (const title of titles) await this.click(JSON.stringify(title));
  }

  /** A tab or a newline in the text is that key. */
  type(text) {
    return this.act("type", "--delay", 2 * this.pace.key, "--", text.replaceAll("\n", "\r"));
  }

  key(...chords) {
    return this.act("key", "--delay", 2 * this.pace.key, ...chords);
  }
}

/** Starts `desktop record`, and resolves once it listens. `end` gives its exit code and what it said. */
export async function startRecording(desktop, args) {
  const recorder = desktop.spawn(["desktop", "record", ...args]);
  await until(() => recorder.errors.length > 0, "the recorder to start");
  if (!recorder.errors[0].startsWith("Recording")) throw new Error(recorder.errors.join("\n"));
  const end = async () => {
    recorder.kill("SIGINT");
    return { code: await recorder.exited, said: recorder.errors.join("\n") };
  };
  return { ...recorder, end };
}
