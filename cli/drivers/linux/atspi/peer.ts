import { type Call, Connection, Declined, socketOf, Unanswered } from "./connection.ts";
import { ROOT_PATH } from "./vocabulary.ts";

/** `gtk3` stands for all that speak through ATK and are not Chromium. */
export type Toolkit = "gtk3" | "gtk4" | "qt" | "chromium";

/** What the bus answers in the name of an app that has left it. */
const DEPARTED = /\.(ServiceUnknown|NoReply|Disconnected|NameHasNoOwner)$/;

/** For a `catch`: a refusal becomes undefined, but an app that is gone or silent stays an error. */
export function unlessDeclined(error: unknown): undefined {
  if (!(error instanceof Declined)) throw error;
  if (DEPARTED.test(error.errorName)) throw new Unanswered("closed", error.message);
  return undefined;
}

function toolkitOf(name = "", version = ""): Toolkit {
  if (/^qt/i.test(name)) return "qt";
  if (/^chrom/i.test(name)) return "chromium";
  return /^gtk$/i.test(name) && Number.parseInt(version, 10) >= 4 ? "gtk4" : "gtk3";
}

/** One app on the accessibility bus, and our connections to it. */
export class Peer {
  /** In Qt, the highest number that has ended the path of an object. */
  newestNumber = 0;
  private readonly actionLines = new Set<Connection>();
  private spareLine?: Connection;

  private constructor(
    readonly name: string,
    readonly toolkit: Toolkit,
    readonly reads: Connection,
    private readonly dial: () => Connection,
  ) {
    void reads.closed.then(() => this.close());
  }

  /** Uses the app's own socket where it has one, which spares the bus two hops a call. */
  static async open(busSocket: string, name: string): Promise<Peer> {
    const viaBus = Connection.toBus(busSocket);
    const application = { destination: name, path: ROOT_PATH, interface: "org.a11y.atspi.Application" };
    const answer = (call: Call) => viaBus.call<[string]>(call).then(([text]) => text, unlessDeclined);
    const property = (key: string): Call => ({
      ...application,
      interface: "org.freedesktop.DBus.Properties",
      member: "Get",
      signature: "ss",
      body: [application.interface, key],
    });
    try {
      const [toolkitName, version, address] = await Promise.all([
        answer(property("ToolkitName")),
        answer(property("Version")),
        answer({ ...application, member: "GetApplicationBusAddress" }),
      ]);
      const toolkit = toolkitOf(toolkitName, version);
      const socket = socketOf(address ?? "");
      const direct = socket && (await answering(new Connection(socket), property("ToolkitName")));
      if (!direct) return new Peer(name, toolkit, viaBus, () => Connection.toBus(busSocket));
      viaBus.close();
      return new Peer(name, toolkit, direct, () => new Connection(socket));
    } catch (error) {
      viaBus.close();
      throw error;
    }
  }

  /**
   * Sends a call that changes something. A handler that runs a modal dialog blocks the connection that
   * called it until the dialog closes, so none is used again before it has answered a further call.
   */
  async act<Body extends unknown[]>(call: Call): Promise<Body> {
    const line = this.spareLine?.isOpen ? this.spareLine : this.openLine();
    this.spareLine = undefined;
    try {
      return await line.call<Body>(call, true);
    } finally {
      const probe = { destination: this.name, path: ROOT_PATH, interface: "org.a11y.atspi.Accessible" };
      const release = (): void => {
        if (this.spareLine?.isOpen) line.close();
        else this.spareLine = line;
      };
      line.call({ ...probe, member: "GetRole" }, true).then(release, () => line.close());
    }
  }

  close(): void {
    for (const connection of [this.reads, ...this.actionLines]) connection.close();
  }

  private openLine(): Connection {
    const line = this.dial();
    this.actionLines.add(line);
    void line.closed.then(() => this.actionLines.delete(line));
    return line;
  }
}

/** An app in a container names a socket that we cannot reach. */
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
