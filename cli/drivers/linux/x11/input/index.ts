import type { Chord } from "../../../../protocol/chords.ts";
import { errorBody } from "../../../../protocol/errors.ts";
import type { Process } from "../../../../protocol/model.ts";
import type { Point } from "../../../../protocol/results.ts";
import { type InputEvent, NotSent } from "../../../driver.ts";
import { createQueue } from "../server/barriers.ts";
import type { Connection } from "../server/connection.ts";
import { Devices } from "./devices.ts";
import { pressKeys } from "./keyboard.ts";
import { usePointer } from "./pointer.ts";
import { applyUndo, KeyReleaseWatchdog, undoAbandoned } from "./recovery.ts";

/** The largest of the toolkits' defaults, with a margin. */
const DOUBLE_CLICK = { ms: 520, points: 10 };

/** Synthetic input through XTEST, which apps cannot tell from a real keyboard and mouse. */
export class Input {
  readonly #watchdog = new KeyReleaseWatchdog();
  readonly #oneAtATime = createQueue();
  #devices: Devices | undefined;
  #lastClick: { at: Point; time: number } | undefined;

  constructor(private readonly x: Connection) {}

  get dragging(): boolean {
    return this.#devices?.undo.button !== undefined;
  }

  doubleClickLeftMs(at?: Point): number {
    const last = this.#lastClick;
    if (!last || (at && Math.hypot(at.x - last.at.x, at.y - last.at.y) > DOUBLE_CLICK.points)) return 0;
    return Math.max(last.time + DOUBLE_CLICK.ms - performance.now(), 0);
  }

  /** Releases what an earlier host left held, in case its watchdog was killed with it. */
  async prepare(): Promise<Devices> {
    this.#devices ??= await Devices.open(this.x);
    await undoAbandoned(this.#devices);
    return this.#devices;
  }

  post(events: InputEvent[], keysFor?: Process): Promise<void> {
    return this.#oneAtATime(async () => {
      let devices: Devices | undefined;
      try {
        const steps = events.map((event) => ("at" in event ? event : chordsOf(event)));
        devices = await this.prepare();
        devices.hasSent = false;
        this.#watchdog.start();
        for (const step of steps)
          await (Array.isArray(step) ? pressKeys(devices, step, keysFor) : usePointer(devices, step));
      } catch (error) {
        const { code, message, hint } = errorBody(error);
        throw devices?.hasSent ? error : new NotSent(code, message, hint);
      } finally {
        const click = events.findLast((event) => event.type === "click");
        if (click && devices?.hasSent) this.#lastClick = { at: click.at, time: performance.now() };
      }
    });
  }

  async close(): Promise<void> {
    if (this.#devices?.needsUndo) await applyUndo(this.#devices, this.#devices.undo);
    await this.#watchdog.stop();
  }
}

function chordsOf(event: Exclude<InputEvent, { at: unknown }>): Chord[] {
  if (event.type === "chord") {
    // Shift gives another sign on some letters' keys, such as 2 on a French é, so a capital is typed as itself.
    const capital = event.key.toUpperCase();
    const isCapital = event.modifiers.join() === "shift" && /^\p{Lu}$/u.test(capital);
    return [isCapital ? { key: capital, modifiers: [] } : event];
  }
  const text = event.text.replace(/\r\n?/g, "\n");
  const untypable = /(?![\n\t])[\p{Cc}\p{Cs}]/u.exec(text)?.[0];
  if (untypable) {
    const code = untypable.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new NotSent(
      "INVALID_REQUEST",
      `No key types U+${code}, which is in the text.`,
      "Take it out; press keys with: desktop key CHORD",
    );
  }
  return [...text].map((key) => ({ key, modifiers: [] }));
}
