/** The part of the `x11` package that we use. It ships no types. */
declare module "x11" {
  import type { Socket } from "node:net";

  /** Returning true marks an error as handled. */
  export type Done<T> = (error: Error | null | undefined, reply: T) => boolean;

  export interface Property {
    /** 0 when the window has no such property. */
    type: number;
    format: number;
    bytesAfter: number;
    data: Buffer;
  }

  export type Pixels = { depth: number; data: Buffer };

  /** The requests that have a reply. The client takes a `Done` after these arguments. */
  // biome-ignore format: one request a line
  export interface Queries {
    GetAtomName(atom: number): string;
    GetGeometry(drawable: number): { width: number; height: number };
    GetImage(format: number, drawable: number, x: number, y: number, width: number, height: number, planes: number): Pixels;
    GetInputFocus(): { focus: number };
    GetModifierMapping(): number[][];
    GetPointerMapping(): number[];
    GetProperty(remove: 0 | 1, window: number, name: number, type: number, offset: number, words: number): Property;
    GetSelectionOwner(selection: number): number;
    GetWindowAttributes(window: number): { klass: number; mapState: number; overrideRedirect: number };
    GrabKeyboard(window: number, ownerEvents: 0, time: 0, pointerMode: 1, keyboardMode: 1): number;
    GrabPointer(window: number, ownerEvents: 0, mask: 0, pointerMode: 1, keyboardMode: 1, confineTo: 0, cursor: 0, time: 0): number;
    InternAtom(onlyIfExists: false, name: string): number;
    QueryExtension(name: string): { present: number };
    QueryKeymap(): Buffer;
    QueryPointer(window: number): { rootX: number; rootY: number; keyMask: number };
    QueryTree(window: number): { parent: number; children: number[] };
    TranslateCoordinates(from: number, to: number, x: number, y: number): { child: number; destX: number; destY: number };
  }

  export type SelectionEvent = Record<"time" | "requestor" | "selection" | "target" | "property", number>;

  /** The core events that we use. An extension's events are told by their `type`. */
  export type XEvent = { type: number } & (
    | { name: "PropertyNotify"; wid: number; atom: number; time: number; state: 0 | 1 }
    | ({ name: "SelectionRequest" | "SelectionNotify" } & SelectionEvent)
    | { name: "SelectionClear"; selection: number }
    | { name: "ClientMessage"; data: number[] }
  );

  // biome-ignore format: one request a line
  export interface Client {
    atoms: Record<string, number>;
    seq_num: number;
    replies: Record<number, [unpack: (body: Buffer, detail: number) => Buffer, done: Done<Buffer>, many?: true, kept?: Buffer[]]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
    on(name: "event", listener: (event: XEvent) => void): void;
    on(name: "error", listener: (error: Error) => void): void;
    require<N extends keyof Extensions>(name: N, done: (error: Error | null, extension: Extensions[N]) => void): void;
    AllocID(): number;
    ReleaseID(id: number): void;

    ChangeProperty(mode: number, window: number, name: number, type: number, format: number, data: Buffer | number[]): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    ConfigureWindow(window: number, values: Partial<Record<"x" | "y" | "width" | "height", number>>): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): void;
    CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number, border: number, depth: number, kind: number, visual: number, values: { eventMask: number }): void;
    DeleteProperty(window: number, name: number): void;
    DestroyWindow(window: number): void;
    FreePixmap(pixmap: number): void;
    GrabServer(): void;
    RaiseWindow(window: number): void;
    SendClientMessage(destination: number, window: number, type: number, format: 32, data: number[], mask?: number): void;
    SendEvent(destination: number, propagate: 0, mask: number, event: { name: "SelectionNotify" } & SelectionEvent): void;
    SetInputFocus(window: number, revertTo: number): void;
    SetSelectionOwner(owner: number, selection: number, time: number): void;
    UngrabServer(): void;
  }

  type RecordRange = Partial<Record<"deliveredEvents" | "deviceEvents", { first: number; last: number }>>;

  export type KeyboardState = Record<"lockedGroup" | "lockedMods" | "latchedMods", number>;

  // biome-ignore format: one request a line
  export interface Extensions {
    composite: {
      majorOpcode: number;
      CreateRegionFromBorderClip(region: number, window: number): void;
      NameWindowPixmap(window: number, pixmap: number): void;
      RedirectWindow(window: number, manual: 0): void;
    };
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: 0, parts: number): void;
    };
    fixes: {
      firstEvent: number;
      CreateRegion(region: number, rectangles: []): void;
      CreateRegionFromWindow(region: number, window: number, kind: number): void;
      DestroyRegion(region: number): void;
      FetchRegion(region: number, done: Done<{ rectangles: unknown[] }>): void;
      SelectSelectionInput(window: number, selection: number, mask: number): void;
      SubtractRegion(from: number, removed: number, result: number): void;
    };
    record: {
      majorOpcode: number;
      CreateContext(context: number, header: 0, clients: number[], ranges: RecordRange[]): void;
      RegisterClients(context: number, header: 0, clients: number[], ranges: RecordRange[]): void;
      UnregisterClients(context: number, clients: number[]): void;
    };
    res: {
      QueryClientIds(specs: { client: number; mask: number }[], done: Done<{ client: number; value: number[] }[]>): void;
    };
    xinput: {
      majorOpcode: number;
      XIQueryDevice(device: number, done: Done<{ deviceId: number; name: string }[]>): void;
    };
    xkb: {
      majorOpcode: number;
      firstEvent: number;
      SelectEvents(device: number, affect: number, clear: number, selectAll: number, affectMap: number, map: number): void;
      GetState(device: number, done: Done<KeyboardState>): void;
      LatchLockState(device: number, affectLocks: number, locks: number, lockGroup: boolean, group: number, affectLatches: number, latches: number, latchGroup: false, groupLatch: 0): void;
    };
    xtest: {
      FakeInput(type: number, detail: number, delayMs: number, root: number, x: number, y: number): void;
    };
  }

  export interface Display {
    client: Client;
    screen: { root: number }[];
    resource_mask: number;
  }

  export const keySyms: Record<string, { code?: number; description?: string | null }>;

  export function createClient(
    options: {
      display: string;
      stream: Socket;
      auth: { name: string; data: string };
      disableBigRequests: boolean;
      bufferRequests: { maxSize: number; maxDelay: number; flushOnReply: boolean };
    },
    done: (error: Error | undefined, display: Display) => void,
  ): Client;
}

declare module "x11/lib/auth.js" {
  export default function findCookie(
    display: string,
    host: string,
    family: null,
    done: (error: Error | null, cookie: { authName: string; authData: string }) => void,
  ): void;
}
