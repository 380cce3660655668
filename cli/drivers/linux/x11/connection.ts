import type { Client, Done, Extensions, Property } from "x11";
import { DesktopError } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { NotSent } from "../../driver.ts";
import { ATOM_NAMES, type AtomName } from "./atoms.ts";
import { type OpenDisplay, openDisplay } from "./display.ts";
import { decodeEvent, EVENT_MASK, type Event } from "./events.ts";

const INPUT_ONLY = 2;
const PROPERTY_WORDS = 16_384;

/** The server's own refusal of one request, nearly always because a window has gone. */
class RequestFailed extends Error {}

export function unlessGone<T>(reply: Promise<T>): Promise<T | undefined> {
  return reply.catch((error) => {
    if (error instanceof RequestFailed) return undefined;
    throw error;
  });
}

export function numbersIn(property: Property | undefined): number[] {
  if (property?.format !== 32) return [];
  return Array.from({ length: property.data.length / 4 }, (_, index) =>
    property.data.readUInt32LE(4 * index),
  );
}

/** The X library with promises, none of which waits for ever. */
export class Connection {
  readonly client: Client;
  readonly root: number;
  readonly displayNumber: string;
  /** Ours and never shown: it owns selections and receives answers. */
  readonly window: number;
  readonly atoms = {} as Record<AtomName, number>;
  readonly ended: Promise<void>;
  readonly #resourceMask: number;
  readonly #socket: OpenDisplay["socket"];
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #listeners = new Set<(event: Event) => void>();
  readonly #extensions = new Map<string, Promise<unknown>>();
  #watchdog: Timer | undefined;

  static async open(name: string | undefined): Promise<Connection> {
    const x = new Connection(await openDisplay(name));
    await Promise.all(
      ATOM_NAMES.map(async (atom) => {
        x.atoms[atom] = await x.atom(atom);
      }),
    );
    return x;
  }

  private constructor({ number, root, display, socket }: OpenDisplay) {
    this.client = display.client;
    // The library shares this cache among all displays.
    this.client.atoms = Object.create(null);
    this.root = root;
    this.displayNumber = number;
    this.#resourceMask = display.resource_mask;
    this.#socket = socket;
    this.window = this.createWindow();
    this.ended = new Promise((resolve) => socket.on("close", () => resolve()));
    socket.on("close", () => this.#failAll("has ended"));
    socket.on("data", () => this.#watchdog?.refresh());
    this.client.on("event", (raw) => {
      const event = decodeEvent(raw);
      for (const listener of this.#listeners) listener(event);
    });
  }

  /** It reports changes to its properties. */
  createWindow(): number {
    const id = this.client.AllocID();
    this.client.CreateWindow(id, this.root, -1, -1, 1, 1, 0, 0, INPUT_ONLY, 0, {
      eventMask: EVENT_MASK.property,
    });
    return id;
  }

  ask<T>(send: (client: Client, done: Done<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      if (this.#socket.destroyed) return this.#failAll("has ended");
      this.#watchdog ??= setTimeout(() => this.#failAll("does not answer"), LIMITS.silenceMs);
      send(this.client, (error, reply) => {
        this.#waiting.delete(reject);
        if (this.#waiting.size === 0) this.#stopWatchdog();
        if (error) reject(new RequestFailed(`The X server refused a request: ${error.message}.`));
        else resolve(reply);
        return true;
      });
    });
  }

  /** Resolves once the server has carried out every earlier request. */
  async sync(): Promise<void> {
    await this.ask((client, done) => client.GetInputFocus(done));
  }

  /** For the few extension requests that the library lacks. `body` follows the four-byte header. */
  sendRaw(major: number, minor: number, body: Buffer, done?: Done<Buffer>): void {
    const header = Buffer.from([major, minor, 0, 0]);
    header.writeUInt16LE(1 + body.length / 4, 2);
    this.client.seq_num++;
    if (done) this.client.replies[this.client.seq_num] = [(reply) => reply, done];
    this.client.pack_stream.put(Buffer.concat([header, body]));
    this.client.pack_stream.submit(done !== undefined);
  }

  extension<N extends keyof Extensions>(name: N): Promise<Extensions[N]> {
    const loading =
      this.#extensions.get(name) ??
      this.ask((client, done) => client.require(name, done)).catch((error) => {
        this.#extensions.delete(name);
        if (!(error instanceof RequestFailed)) throw error;
        const message = `The X server lacks the ${name.toUpperCase()} extension.`;
        throw new NotSent("NEEDS_X11", message, "Turn it on in the X server's configuration.");
      });
    this.#extensions.set(name, loading);
    return loading as Promise<Extensions[N]>;
  }

  atom(name: string): Promise<number> {
    return this.ask((client, done) => client.InternAtom(false, name, done));
  }

  async property(window: number, name: AtomName | number): Promise<Property | undefined> {
    const atom = typeof name === "number" ? name : this.atoms[name];
    const property = await unlessGone(
      this.ask<Property>((client, done) => client.GetProperty(0, window, atom, 0, 0, PROPERTY_WORDS, done)),
    );
    return property?.type ? property : undefined;
  }

  async numbers(window: number, name: AtomName | number): Promise<number[]> {
    return numbersIn(await this.property(window, name));
  }

  /** The same for all the windows that one connection made. */
  clientOf(window: number): number {
    return window & ~this.#resourceMask;
  }

  listen(listener: (event: Event) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The first thing that `pick` makes of a coming event; undefined after `timeoutMs`. */
  nextEvent<T>(pick: (event: Event) => T | false, timeoutMs: number): Promise<T | undefined> {
    return new Promise((resolve) => {
      const finish = (picked?: T) => {
        clearTimeout(timer);
        stop();
        resolve(picked);
      };
      const timer = setTimeout(finish, timeoutMs);
      const stop = this.listen((event) => {
        const picked = pick(event);
        if (picked !== false) finish(picked);
      });
    });
  }

  async close(): Promise<void> {
    await this.sync().catch(() => {});
    this.#socket.destroy();
  }

  #stopWatchdog(): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
  }

  #failAll(cause: string): void {
    this.#stopWatchdog();
    const message = `The X server of display :${this.displayNumber} ${cause}.`;
    const error = new DesktopError("NO_DISPLAY", message, "Check the desktop session, then try again.");
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }
}
