import type { Client, Done, Extensions, Property, Queries, XEvent } from "x11";
import { DesktopError } from "../../../../protocol/errors.ts";
import { LIMITS } from "../../../../protocol/limits.ts";
import { NotSent } from "../../../driver.ts";
import { type OpenDisplay, openDisplay } from "./display.ts";
import { ATOM_NAMES, type AtomName, EVENT_MASK } from "./wire.ts";

const ALL_DEVICES = 0;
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

/** A connection to the X server. Each request gives a promise, which fails if the server stays silent. */
export class Connection {
  readonly client: Client;
  readonly root: number;
  readonly displayNumber: string;
  /** Our own hidden window, which owns selections and receives answers. */
  readonly window: number;
  readonly atoms = {} as Record<AtomName, number>;
  readonly ended: Promise<void>;
  readonly #resourceMask: number;
  readonly #socket: OpenDisplay["socket"];
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #listeners = new Set<(event: XEvent) => void>();
  readonly #extensions = new Map<string, Promise<unknown>>();
  #silenceTimer: Timer | undefined;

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
    // At each reply the library goes through this object, whose keys are the requests' numbers. Bun would store it
    // as an array as long as the highest number so far, and a fixed entry makes it store a table.
    Object.defineProperty(this.client.replies, 0, {});
    this.root = root;
    this.displayNumber = number;
    this.#resourceMask = display.resource_mask;
    this.#socket = socket;
    this.window = this.createWindow();
    this.ended = new Promise((resolve) => socket.on("close", () => resolve()));
    socket.on("close", () => this.#failAll("has ended"));
    socket.on("data", () => this.#silenceTimer?.refresh());
    this.client.on("event", (event) => {
      for (const listener of this.#listeners) listener(event);
    });
  }

  /** A hidden window that reports changes to its properties. */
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
      this.#silenceTimer ??= setTimeout(() => this.#failAll("does not answer"), LIMITS.silenceMs);
      send(this.client, (error, reply) => {
        this.#waiting.delete(reject);
        if (this.#waiting.size === 0) this.#stopSilenceTimer();
        if (error) reject(new RequestFailed(`The X server refused a request: ${error.message}.`));
        else resolve(reply);
        return true;
      });
    });
  }

  query<N extends keyof Queries>(name: N, ...args: Parameters<Queries[N]>): Promise<ReturnType<Queries[N]>> {
    return this.ask((client, done) => Reflect.apply(Reflect.get(client, name), client, [...args, done]));
  }

  /** Gives undefined when the window or other resource no longer exists. */
  queryUnlessGone<N extends keyof Queries>(name: N, ...args: Parameters<Queries[N]>) {
    return unlessGone(this.query(name, ...args));
  }

  /** Resolves once the server has carried out every earlier request. */
  async sync(): Promise<void> {
    await this.query("GetInputFocus");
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

  /** For a request that is answered again and again. The library would keep every reply. */
  sendForReplies(
    major: number,
    minor: number,
    body: Buffer,
    take: (reply: Buffer, detail: number) => void,
  ): void {
    this.sendRaw(major, minor, body, () => true);
    const kept: Buffer[] = [];
    const unpack = (reply: Buffer, detail: number): Buffer => {
      kept.length = 0;
      take(reply, detail);
      return reply;
    };
    this.client.replies[this.client.seq_num] = [unpack, () => true, true, kept];
  }

  extension<N extends keyof Extensions>(name: N): Promise<Extensions[N]> {
    const load = () =>
      this.ask((client, done) => client.require(name, done)).catch((error) => {
        this.#extensions.delete(name);
        if (!(error instanceof RequestFailed)) throw error;
        const message = `The X server lacks the ${name.toUpperCase()} extension.`;
        throw new NotSent("NEEDS_X11", message, "Turn it on in the X server's configuration.");
      });
    return this.#extensions.getOrInsertComputed(name, load) as Promise<Extensions[N]>;
  }

  async inputDevices(): Promise<{ deviceId: number; name: string }[]> {
    const xinput = await this.extension("xinput");
    return this.ask((_, done) => xinput.XIQueryDevice(ALL_DEVICES, done));
  }

  atom(name: string): Promise<number> {
    return this.query("InternAtom", false, name);
  }

  async property(window: number, name: AtomName | number): Promise<Property | undefined> {
    const atom = typeof name === "number" ? name : this.atoms[name];
    const property = await this.queryUnlessGone("GetProperty", 0, window, atom, 0, 0, PROPERTY_WORDS);
    return property?.type ? property : undefined;
  }

  async numbers(window: number, name: AtomName | number): Promise<number[]> {
    return numbersIn(await this.property(window, name));
  }

  /** Identifies the X client that made a window. */
  clientOf(window: number): number {
    return window & ~this.#resourceMask;
  }

  listen(listener: (event: XEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Waits for an event for which `pick` does not give false, and gives that result. Undefined after `timeoutMs`. */
  nextEvent<T>(pick: (event: XEvent) => T | false, timeoutMs: number): Promise<T | undefined> {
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

  /** Whether the property is next changed (or, with `deleted`, removed) in time. */
  nextPropertyChange(window: number, atom: number, deleted: boolean, timeoutMs: number = LIMITS.silenceMs) {
    return this.nextEvent(
      (event) =>
        event.name === "PropertyNotify" &&
        event.wid === window &&
        event.atom === atom &&
        Boolean(event.state) === deleted,
      timeoutMs,
    );
  }

  async close(): Promise<void> {
    await this.sync().catch(() => {});
    this.destroy();
  }

  destroy(): void {
    this.#socket.destroy();
  }

  #stopSilenceTimer(): void {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = undefined;
  }

  #failAll(cause: string): void {
    this.#stopSilenceTimer();
    const message = `The X server of display :${this.displayNumber} ${cause}.`;
    const error = new DesktopError("NO_DISPLAY", message, "Check the desktop session, then try again.");
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }
}
