import type { Property, XEvent } from "x11";
import { DesktopError } from "../../../../protocol/errors.ts";
import { LIMITS } from "../../../../protocol/limits.ts";
import { type Connection, numbersIn } from "../server/connection.ts";

/** The limit for one reading of the clipboard, over all its types. */
const CLIPBOARD_BYTES = 64 * 1024 * 1024;
const CLIPBOARD_TYPES = 256;
const READING_MS = 20_000;
const OWNER_CHECK_MS = 100;

export const ownerOfClipboard = (x: Connection): Promise<number> =>
  x.query("GetSelectionOwner", x.atoms.CLIPBOARD);

/** One reading of the clipboard. It has a window of its own, so an owner's late answer cannot land in a later one. */
export class Reader implements Disposable {
  readonly #window: number;
  /** The property of that window in which the owner answers. */
  readonly #atom: number;
  readonly #deadline = performance.now() + READING_MS;
  #bytesLeft = CLIPBOARD_BYTES;
  #awaitsOwner = false;

  constructor(
    private readonly x: Connection,
    private readonly owner: number,
  ) {
    this.#window = x.createWindow();
    this.#atom = x.atoms._DESKTOP_CLI_TRANSFER;
  }

  /** In the owner's order of preference. */
  async types(): Promise<string[]> {
    const atoms = numbersIn(await this.read("TARGETS")).slice(0, CLIPBOARD_TYPES);
    const names = await Promise.all(atoms.map((atom) => this.x.queryUnlessGone("GetAtomName", atom)));
    return [...new Set(names.flatMap((name) => name ?? []))];
  }

  /** Undefined if the owner declines. */
  async read(type: string): Promise<Property | undefined> {
    const { x } = this;
    const target = await x.atom(type);
    this.#awaitsOwner = true;
    x.client.ConvertSelection(this.#window, x.atoms.CLIPBOARD, target, this.#atom, 0);
    const isAnswer = (event: XEvent) =>
      event.name === "SelectionNotify" &&
      event.requestor === this.#window &&
      event.target === target &&
      event;
    const answer = await this.#fromOwner(x.nextEvent(isAnswer, LIMITS.silenceMs));
    const first = answer.property ? await this.#peek() : undefined;
    const whole = first?.type === x.atoms.INCR ? await this.#readPieces() : first;
    x.client.DeleteProperty(this.#window, this.#atom);
    this.#awaitsOwner = false;
    return whole?.type ? whole : undefined;
  }

  [Symbol.dispose](): void {
    this.x.client.DestroyWindow(this.#window);
    if (!this.#awaitsOwner) this.x.client.ReleaseID(this.#window);
  }

  /** Deleting the property asks for the next piece. An empty piece is the last. */
  async #readPieces(): Promise<Property> {
    const { x } = this;
    const pieces: Buffer[] = [];
    for (;;) {
      x.client.DeleteProperty(this.#window, this.#atom);
      await this.#fromOwner(x.nextPropertyChange(this.#window, this.#atom, false));
      const piece = await this.#peek();
      if (piece.data.length === 0) return { ...piece, data: Buffer.concat(pieces) };
      pieces.push(piece.data);
    }
  }

  async #peek(): Promise<Property> {
    const words = Math.floor(this.#bytesLeft / 4);
    const property = await this.x.query("GetProperty", 0, this.#window, this.#atom, 0, 0, words);
    if (property.bytesAfter > 0) {
      throw new DesktopError(
        "LIMIT_EXCEEDED",
        `The clipboard holds more than ${CLIPBOARD_BYTES >> 20} MiB.`,
        "Copy something smaller.",
      );
    }
    this.#bytesLeft -= property.data.length;
    return property;
  }

  /** Gives up early once the owner has gone. */
  async #fromOwner<T>(coming: Promise<T | undefined>): Promise<T> {
    while (performance.now() < this.#deadline) {
      const answer = await Promise.race([coming, Bun.sleep(OWNER_CHECK_MS).then(() => null)]);
      if (answer) return answer;
      if (answer === undefined || (await ownerOfClipboard(this.x)) !== this.owner) break;
    }
    throw new DesktopError(
      "APP_UNRESPONSIVE",
      "The app that holds the clipboard does not hand it over.",
      "Wait for that app, or copy something else.",
    );
  }
}
