import type { SelectionEvent } from "x11";
import type { Process } from "../../../../protocol/model.ts";
import { isRunning } from "../../../../system/processes.ts";
import { serverTime } from "../server/barriers.ts";
import type { Connection } from "../server/connection.ts";
import { readOwners } from "../server/stack.ts";
import { EVENT_MASK } from "../server/wire.ts";

const REPLACE = 0;
/** Fits one request. More goes piece by piece, by the INCR protocol. */
const PIECE_BYTES = 250_000;

export interface Terms {
  /** The pid of the one app that may fetch it, or 0 where the server names no pids. */
  onlyFor?: number;
  /** It is withdrawn once this process has ended. */
  endsWith?: Process;
  /** A time, by `Date.now`: if that process has ended by then, the content stays. */
  unlessEndedBy?: number;
}

export interface Offer {
  /** By the atom of each type. */
  content: Map<number, Buffer>;
  terms: Terms;
  /** The server's time when we took the clipboard. */
  since: number;
}

const hasEnded = (app?: Process): boolean => app !== undefined && !isRunning(app);

/** X11 stores no clipboard: its owner hands the content to each app that pastes, for as long as it lives. */
export class ClipboardOwner {
  /** The pids that have fetched the last offer. */
  readers = new Set<number>();
  #offer: Offer | undefined;
  /** How many transfers each requestor's window has under way. */
  readonly #transfers = new Map<number, number>();

  constructor(
    private readonly x: Connection,
    onLost?: () => void,
  ) {
    x.listen((event) => {
      if (event.name === "SelectionRequest") this.#answer(event).catch(() => {});
      if (event.name !== "SelectionClear" || event.selection !== x.atoms.CLIPBOARD) return;
      this.#offer = undefined;
      onLost?.();
    });
  }

  /** Takes the clipboard, or empties it if there is no content. False if another app was quicker. */
  async offer(content: Offer["content"], terms: Terms, time?: number): Promise<boolean> {
    const { x } = this;
    const offer = { content, terms, since: time ?? (await serverTime(x)) };
    this.#offer = content.size > 0 ? offer : undefined;
    this.readers = new Set();
    if (terms.unlessEndedBy) {
      const settle = () => {
        offer.terms = hasEnded(terms.endsWith) ? {} : { endsWith: terms.endsWith };
      };
      setTimeout(settle, Math.max(terms.unlessEndedBy - Date.now(), 0)).unref();
    }
    const owner = this.#offer ? x.window : 0;
    x.client.SetSelectionOwner(owner, x.atoms.CLIPBOARD, offer.since);
    return owner === (await x.query("GetSelectionOwner", x.atoms.CLIPBOARD));
  }

  /** What we offer now. Its terms are checked on each use, so that nothing has to wake an idle process. */
  current(): Offer | undefined {
    const { x } = this;
    if (this.#offer && !this.#offer.terms.unlessEndedBy && hasEnded(this.#offer.terms.endsWith)) {
      x.client.SetSelectionOwner(0, x.atoms.CLIPBOARD, this.#offer.since);
      this.#offer = undefined;
    }
    return this.#offer;
  }

  async #answer(request: SelectionEvent): Promise<void> {
    const { x, readers } = this;
    const { time, requestor, selection, target } = request;
    // The oldest clients name no property.
    const property = request.property || target;
    const offer = selection === x.atoms.CLIPBOARD ? this.current() : undefined;
    const pid = await readOwners(x).then((pidOf) => pidOf(requestor));
    const mayFetch = !offer?.terms.onlyFor || !pid || pid === offer.terms.onlyFor || pid === process.pid;
    const give = (type: number, into: number): boolean => {
      const isContent = offer?.content.has(type) && type !== x.atoms["x-kde-passwordManagerHint"];
      if (!offer || (isContent && !mayFetch)) return false;
      if (isContent && pid) readers.add(pid);
      return this.#give(offer, requestor, type, into);
    };
    const given =
      target === x.atoms.MULTIPLE
        ? await this.#giveSeveral(requestor, property, give)
        : give(target, property);
    // The property 0 is a refusal.
    const answer = { time, requestor, selection, target, property: given ? property : 0 };
    x.client.SendEvent(requestor, 0, EVENT_MASK.none, { name: "SelectionNotify", ...answer });
  }

  #give({ content, since }: Offer, requestor: number, target: number, property: number): boolean {
    const { client, atoms } = this.x;
    const data = content.get(target);
    if (target === atoms.TARGETS) {
      const targets = [atoms.TARGETS, atoms.TIMESTAMP, atoms.MULTIPLE, ...content.keys()];
      client.ChangeProperty(REPLACE, requestor, property, atoms.ATOM, 32, targets);
    } else if (target === atoms.TIMESTAMP) {
      client.ChangeProperty(REPLACE, requestor, property, atoms.INTEGER, 32, [since]);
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
  async #giveSeveral(
    requestor: number,
    property: number,
    give: (target: number, property: number) => boolean,
  ): Promise<boolean> {
    const { x } = this;
    const [pairs, type] = await Promise.all([x.numbers(requestor, property), x.atom("ATOM_PAIR")]);
    const results = pairs.map((atom, index) =>
      index % 2 === 0 || give(pairs[index - 1] ?? 0, atom) ? atom : 0,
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
    const eventMask = count > 0 ? EVENT_MASK.property : EVENT_MASK.none;
    x.client.ChangeWindowAttributes(requestor, { eventMask });
  }
}
