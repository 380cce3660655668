import { join } from "node:path";
import { Variant } from "dbus-native";
import { DesktopError } from "../../../protocol/errors.ts";
import { statusOf } from "../../../system/processes.ts";
import { isBusProxy, processBehindProxy } from "../../../system/xdg/proxy.ts";
import { type Call, Connection, socketOf } from "./dbus/connection.ts";
import { Peer } from "./peer.ts";
import { ROOT_PATH } from "./vocabulary.ts";

/** Less than a read's, so that a host which cannot start says so before its caller gives up. */
const BUS_SILENCE_MS = 3_000;

const LAUNCHER = { destination: "org.a11y.Bus", path: "/org/a11y/bus" };
const STATUS = { ...LAUNCHER, interface: "org.freedesktop.DBus.Properties" };
const DEPARTURES = "type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg2=''";

const NO_SESSION = "Run this inside a desktop session, or in a private one: desktop sandbox -- COMMAND.";
const NO_BUS =
  "Install at-spi2-core (sudo apt install at-spi2-core) and log in again, or use desktop sandbox -- COMMAND.";

function missing(what: string, cause: unknown, hint: string): DesktopError {
  const why = cause instanceof Error ? cause.message : String(cause);
  return new DesktopError("NO_ACCESSIBILITY_BUS", `${what}: ${why.replace(/\.$/, "")}.`, hint);
}

async function askSession<Body extends unknown[]>(call: Call): Promise<Body> {
  const { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtime } = process.env;
  const socket = address ? socketOf(address) : runtime && join(runtime, "bus");
  const absent = "There is no D-Bus session bus, which leads to the accessibility bus";
  if (!socket) throw missing(absent, "DBUS_SESSION_BUS_ADDRESS names no Unix socket", NO_SESSION);
  const session = Connection.toBus(socket, BUS_SILENCE_MS);
  try {
    await session.askBus("GetId").catch((cause) => Promise.reject(missing(absent, cause, NO_SESSION)));
    return await session
      .call<Body>(call)
      .catch((cause) => Promise.reject(missing("The accessibility bus is not available", cause, NO_BUS)));
  } finally {
    session.close();
  }
}

/** Chromium, Firefox and Qt join the bus only while this is on. */
export async function isAccessibilityEnabled(): Promise<boolean> {
  const body = ["org.a11y.Status", "IsEnabled"];
  return (await askSession<[boolean]>({ ...STATUS, member: "Get", signature: "ss", body }))[0];
}

export async function enableAccessibility(): Promise<void> {
  const body = ["org.a11y.Status", "IsEnabled", new Variant("b", true)];
  await askSession({ ...STATUS, member: "Set", signature: "ssv", body });
}

/** The accessibility bus: who is on it, and a `Peer` for each until it leaves. */
export class Bus {
  readonly ended: Promise<void>;
  private readonly connection: Connection;
  /** A unique name is never given out twice, so these hold for as long as it exists. */
  private readonly pids = new Map<string, number>();
  private readonly peers = new Map<string, Promise<Peer>>();

  private constructor(private readonly socket: string) {
    this.connection = Connection.toBus(socket, BUS_SILENCE_MS);
    this.connection.onSignal = ({ name, body }) =>
      name === "NameOwnerChanged" && this.forget(String(body[0]));
    this.ended = this.connection.closed;
  }

  static async open(): Promise<Bus> {
    const address =
      process.env.AT_SPI_BUS_ADDRESS ||
      (await askSession<[string]>({ ...LAUNCHER, interface: "org.a11y.Bus", member: "GetAddress" }))[0];
    const socket = socketOf(address);
    if (!socket) throw missing("The accessibility bus is not available", "it has no Unix socket", NO_BUS);
    const bus = new Bus(socket);
    try {
      await Promise.all([bus.members(), bus.connection.askBus("AddMatch", DEPARTURES)]);
      return bus;
    } catch (error) {
      bus.close();
      throw error instanceof DesktopError ? error : unusable(error);
    }
  }

  /** The apps that have registered. Only the registry and the bus are asked. */
  async members(): Promise<{ name: string; pid: number }[]> {
    const [children] = await this.connection
      .call<[[string, string][]]>({
        destination: "org.a11y.atspi.Registry",
        path: ROOT_PATH,
        interface: "org.a11y.atspi.Accessible",
        member: "GetChildren",
      })
      .catch((cause) => Promise.reject(unusable(cause)));
    const members = await Promise.all(
      children.map(async ([name]) => ({ name, pid: await this.pidOf(name) })),
    );
    return members.filter(({ pid }) => pid > 0);
  }

  /** The names that speak for an app: its own, and those of its helpers that we have read a page from. */
  async namesOf(pid: number): Promise<string[]> {
    const members = await this.members();
    const helpers = [...this.peers.keys()].filter((name) => !members.some((member) => member.name === name));
    const pids = await Promise.all(helpers.map((name) => this.pidOf(name)));
    return [
      ...members.filter((member) => member.pid === pid).map(({ name }) => name),
      ...helpers.filter((_, index) => descendsFrom(pids[index] ?? 0, pid)),
    ];
  }

  /** A further connection, which its caller closes. */
  connect(): Connection {
    return Connection.toBus(this.socket, BUS_SILENCE_MS);
  }

  async ownerOf(name: string): Promise<string> {
    return (await this.connection.askBus<[string]>("GetNameOwner", name))[0];
  }

  peer(name: string): Promise<Peer> {
    const known = this.peers.get(name);
    if (known) return known;
    const opening = this.pidOf(name).then((pid) => Peer.open(this.socket, name, pid));
    this.peers.set(name, opening);
    const drop = () => this.peers.get(name) === opening && this.peers.delete(name);
    opening.then((peer) => peer.reads.closed).then(drop, drop);
    return opening;
  }

  close(): void {
    for (const name of this.peers.keys()) this.forget(name);
    this.connection.close();
  }

  private async pidOf(name: string): Promise<number> {
    const known = this.pids.get(name);
    if (known) return known;
    const [peer] = await this.connection
      .askBus<[number]>("GetConnectionUnixProcessID", name)
      .catch(() => [0]);
    const taken = [...this.pids].flatMap(([other, pid]) => (other === name ? [] : pid));
    const pid = peer && isBusProxy(peer) ? processBehindProxy(peer, taken) : peer;
    if (pid) this.pids.set(name, pid);
    return pid ?? 0;
  }

  private forget(name: string): void {
    this.pids.delete(name);
    this.peers.get(name)?.then(
      (peer) => peer.close(),
      () => {},
    );
  }
}

const descendsFrom = (pid: number, ancestor: number): boolean =>
  pid === ancestor || (pid > 1 && descendsFrom(statusOf(pid)?.parent ?? 0, ancestor));

function unusable(cause: unknown): DesktopError {
  const hint =
    "Its dbus-daemon or at-spi2-registryd is suspended or gone. Resume it, or log out and in again.";
  return missing("The accessibility bus does not answer", cause, hint);
}
