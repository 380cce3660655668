import { serverTime } from "../server/barriers.ts";
import type { Connection } from "../server/connection.ts";
import { EVENT_MASK, encodeSelectionAnswer, type SelectionRequest } from "../server/wire.ts";

const REPLACE = 0;
/** Fits one request. More goes piece by piece, by the INCR protocol. */
const PIECE_BYTES = 250_000;

/** X11 stores no clipboard: its owner hands the content to each app that pastes, for as long as it lives. */
export class ClipboardOwner {
  #offers = new Map<number, Buffer>();
  #since = 0;
  /** How many transfers each requestor's window has under way. */
  readonly #transfers = new Map<number, number>();

  constructor(private readonly x: Connection) {
    x.listen((event) => {
      if (event.kind === "selectionRequest") this.#answer(event).catch(() => {});
      if (event.kind === "selectionClear" && event.selection === x.atoms.CLIPBOARD) this.#offers = new Map();
    });
  }

  /** Takes the clipboard with this content under each type name, or empties it. False if another app was quicker. */
  async offer(content: Map<string, Buffer>): Promise<boolean> {
    const { x } = this;
    const offers = await Promise.all(
      [...content].map(async ([type, data]) => [await x.atom(type), data] as const),
    );
    this.#since = await serverTime(x);
    this.#offers = new Map(offers);
    const owner = offers.length > 0 ? x.window : 0;
    x.client.SetSelectionOwner(owner, x.atoms.CLIPBOARD, this.#since);
    return owner === (await x.query("GetSelectionOwner", x.atoms.CLIPBOARD));
  }

  async #answer(request: SelectionRequest): Promise<void> {
    const { x } = this;
    const { requestor, selection, target } = request;
    // The oldest clients name no property.
    const property = request.property || target;
    const given =
      selection === x.atoms.CLIPBOARD &&
      (target === x.atoms.MULTIPLE
        ? await this.#giveSeveral(requestor, property)
        : this.#give(requestor, target, property));
    x.client.SendEvent(requestor, 0, EVENT_MASK.none, encodeSelectionAnswer(request, given ? property : 0));
  }

  #give(requestor: number, target: number, property: number): boolean {
    const { client, atoms } = this.x;
    const data = this.#offers.get(target);
    if (target === atoms.TARGETS) {
      const targets = [atoms.TARGETS, atoms.TIMESTAMP, atoms.MULTIPLE, ...this.#offers.keys()];
      client.ChangeProperty(REPLACE, requestor, property, atoms.ATOM, 32, targets);
    } else if (target === atoms.TIMESTAMP) {
      client.ChangeProperty(REPLACE, requestor, property, atoms.INTEGER, 32, [this.#since]);
    } else if (!data) {
      return false;
    } else if (data.length <= PIECE_BYTES) {
      client.ChangeProperty(REPLACE, requestor, property, target, 8, data);
    } else {
      void this.#giveInPieces(requestor, target, property, data);
    }
    return true;
  }

  /** The property lists pairs of a target and a property, and we blank the property of each that we lack. */
  async #giveSeveral(requestor: number, property: number): Promise<boolean> {
    const { x } = this;
    const [pairs, type] = await Promise.all([x.numbers(requestor, property), x.atom("ATOM_PAIR")]);
    const results = pairs.map((atom, index) =>
      index % 2 === 0 || this.#give(requestor, pairs[index - 1] ?? 0, atom) ? atom : 0,
    );
    x.client.ChangeProperty(REPLACE, requestor, property, type, 32, results);
    return pairs.length > 0;
  }

  /** The requestor asks for each piece by deleting the property. An empty piece is the last. */
  async #giveInPieces(requestor: number, target: number, property: number, data: Buffer): Promise<void> {
    const { x } = this;
    this.#watch(requestor, +1);
    x.client.ChangeProperty(REPLACE, requestor, property, x.atoms.INCR, 32, [data.length]);
    for (let offset = 0; offset < data.length + PIECE_BYTES; offset += PIECE_BYTES) {
      if (!(await x.nextPropertyChange(requestor, property, true))) break;
      const piece = data.subarray(offset, offset + PIECE_BYTES);
      x.client.ChangeProperty(REPLACE, requestor, property, target, 8, piece);
    }
    this.#watch(requestor, -1);
  }

  #watch(requestor: number, change: number): void {
    const { x } = this;
    // Our own windows already report their property changes.
    if (x.clientOf(requestor) === x.clientOf(x.window)) return;
    const count = (this.#transfers.get(requestor) ?? 0) + change;
    if (count > 0) this.#transfers.set(requestor, count);
    else this.#transfers.delete(requestor);
    x.client.ChangeWindowAttributes(requestor, {
      eventMask: count > 0 ? EVENT_MASK.property : EVENT_MASK.none,
    });
  }
}
