import type { Chord } from "../../../../protocol/chords.ts";
import { errorBody } from "../../../../protocol/errors.ts";
import type { Process } from "../../../../protocol/model.ts";
import { type InputEvent, NotSent } from "../../../driver.ts";
import { createQueue } from "../server/barriers.ts";
import type { Connection } from "../server/connection.ts";
import { Devices } from "./devices.ts";
import { pressKeys } from "./keyboard.ts";
import { usePointer } from "./pointer.ts";
import { applyUndo, KeyReleaseWatchdog, UndoRecord, undoAbandoned } from "./recovery.ts";

/** Synthetic input through XTEST, which apps cannot tell from a real keyboard and mouse. */
export class Input {
  readonly #undo: UndoRecord;
  readonly #watchdog = new KeyReleaseWatchdog();
  readonly #oneAtATime = createQueue();
  #devices: Devices | undefined;

  constructor(private readonly x: Connection) {
    this.#undo = new UndoRecord(x);
  }

  get dragging(): boolean {
    return this.#undo.current.button !== undefined;
  }

  /** Releases what an earlier host left held, in case its watchdog was killed with it. */
  async prepare(): Promise<Devices> {
    this.#devices ??= await Devices.open(this.x);
    await undoAbandoned(this.#devices);
    return this.#devices;
  }

  post(events: InputEvent[], keysFor?: Process): Promise<void> {
    return this.#oneAtATime(async () => {
      let sent = false;
      const onSend = () => {
        sent = true;
      };
      try {
        const steps = events.map((event) => ("at" in event ? event : chordsOf(event)));
        const devices = await this.prepare();
        this.#watchdog.start();
        for (const step of steps) {
          if (Array.isArray(step)) await pressKeys(devices, this.#undo, step, keysFor, onSend);
          else await usePointer(devices, this.#undo, step, onSend);
        }
      } catch (error) {
        const { code, message, hint } = errorBody(error);
        throw sent ? error : new NotSent(code, message, hint);
      }
    });
  }

  async close(): Promise<void> {
    const { keys, remapped, button } = this.#undo.current;
    if (this.#devices && (keys || remapped?.length || button))
      await applyUndo(this.#devices, this.#undo.current);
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
