import { existsSync } from "node:fs";
import { type Call, Connection, Declined, socketOf, Unanswered } from "./dbus/connection.ts";
import { toolkitOf } from "./toolkits/index.ts";
import type { Toolkit } from "./toolkits/toolkit.ts";
import { ROOT_PATH } from "./vocabulary.ts";

/** What the bus answers in the name of an app that has left it. */
const DEPARTED = /\.(ServiceUnknown|NoReply|Disconnected|NameHasNoOwner)$/;
const PROBE_MS = 50;

/** For a `catch`: a refusal becomes undefined, but an app that is gone or silent stays an error. */
export function unlessDeclined(error: unknown): undefined {
  if (!(error instanceof Declined)) throw error;
  if (DEPARTED.test(error.errorName)) throw new Unanswered("closed", error.message);
  return undefined;
}

/** One app on the accessibility bus, and our connections to it. */
export class Peer {
  /** The app's windows, as the change in hand has found them. */
  windowIds: number[] = [];
  private readonly forActions = new Set<Connection>();
  /** Each with the windows that the app had before its last call. */
  private readonly maybeBlocked = new Map<Connection, number[]>();
  private spare?: Connection;

  private constructor(
    readonly name: string,
    readonly toolkit: Toolkit,
    readonly reads: Connection,
    private readonly connect: () => Connection,
  ) {
    void reads.closed.then(() => this.close());
  }

  /** Uses the app's own socket where it has one, which spares the bus two hops a call. */
  static async open(busSocket: string, name: string, pid: number): Promise<Peer> {
    const viaBus = Connection.toBus(busSocket);
    const application = { destination: name, path: ROOT_PATH, interface: "org.a11y.atspi.Application" };
    const answer = (call: Call) => viaBus.call<[string]>(call).then(([text]) => text, unlessDeclined);
    const property = (key: string, face = application.interface): Call => ({
      ...application,
      interface: "org.freedesktop.DBus.Properties",
      member: "Get",
      signature: "ss",
      body: [face, key],
    });
    try {
      const [toolkitName, version, address, appName] = await Promise.all([
        answer(property("ToolkitName")),
        answer(property("Version")),
        answer({ ...application, member: "GetApplicationBusAddress" }),
        answer(property("Name", "org.a11y.atspi.Accessible")),
      ]);
      const toolkit = toolkitOf(appName, toolkitName, version);
      const socket = reachable(socketOf(address ?? ""), pid);
      const direct = socket && (await answering(new Connection(socket), property("ToolkitName")));
      if (!direct) return new Peer(name, toolkit, viaBus, () => Connection.toBus(busSocket));
      viaBus.close();
      // To a connection that a handler blocks, its closing is a waiting message too (see `freeConnection`).
      return new Peer(name, toolkit, direct, () => new Connection(socket, undefined, true));
    } catch (error) {
      viaBus.close();
      throw error;
    }
  }

  /**
   * Sends a call that changes something. `DoAction` is answered before its handler runs, and a handler that runs a
   * dialog or menu blocks the connection that called it until that closes.
   */
  async act<Body extends unknown[]>(call: Call): Promise<Body> {
    const connection = await this.freeConnection();
    const { windowIds } = this;
    try {
      return await connection.call<Body>(call, true);
    } finally {
      if (call.member === "DoAction") this.maybeBlocked.set(connection, windowIds);
      else this.release(connection);
    }
  }

  close(): void {
    for (const connection of [this.reads, ...this.forActions]) connection.close();
  }

  /**
   * A connection is used again once it has answered a probe. None is probed while a window may be up that its
   * handler opened: with a message waiting there, the next key deadlocks a GTK app that any client listens to.
   */
  private async freeConnection(): Promise<Connection> {
    const probe = { destination: this.name, path: ROOT_PATH, interface: "org.a11y.atspi.Accessible" };
    const probes = [...this.maybeBlocked]
      .filter(([, before]) => this.windowIds.every((id) => before.includes(id)))
      .map(([connection]) => {
        this.maybeBlocked.delete(connection);
        return connection.call({ ...probe, member: "GetRole" }, true).then(
          () => this.release(connection),
          () => connection.close(),
        );
      });
    if (probes.length > 0 && !this.spare?.isOpen) await Promise.race([...probes, Bun.sleep(PROBE_MS)]);
    const connection = this.spare?.isOpen ? this.spare : this.connectForAction();
    this.spare = undefined;
    return connection;
  }

  private release(connection: Connection): void {
    if (this.spare?.isOpen) connection.close();
    else this.spare = connection;
  }

  private connectForAction(): Connection {
    const connection = this.connect();
    this.forActions.add(connection);
    void connection.closed.then(() => this.forActions.delete(connection));
    return connection;
  }
}

/**
 * A Flatpak names its socket by a path of its own. The bus is no substitute: a handler that runs a dialog would
 * block the app's one connection to it.
 */
function reachable(socket: string | undefined, pid: number): string | undefined {
  return socket?.startsWith("/") && !existsSync(socket) ? `/proc/${pid}/root${socket}` : socket;
}

/** An app in a container may name a socket that we cannot reach. */
async function answering(connection: Connection, call: Call): Promise<Connection | undefined> {
  try {
    await connection.call(call);
    return connection;
  } catch (error) {
    connection.close();
    if (error instanceof Unanswered && error.reason === "silent") throw error;
    return undefined;
  }
}
