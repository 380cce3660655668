import { chmodSync, rmSync } from "node:fs";
import type { Socket, UnixSocketListener } from "bun";
import { LIMITS } from "../../protocol/limits.ts";
import { LineSplitter, type Rejection } from "../../protocol/wire.ts";
import { SocketWriter } from "../../system/socket-writer.ts";
import type { Channel, Host } from "../host.ts";
import { peerOf, reasonToDeny } from "./peers.ts";

interface Connection {
  writer: SocketWriter;
  lines: LineSplitter;
  channel: Channel;
}

/** A caller that was turned away has no connection. */
type Caller = Socket<Connection | undefined>;

/** Carries lines between a Unix socket's admitted callers and the host. */
export class SocketServer {
  private readonly listener: UnixSocketListener<Connection | undefined>;
  private readonly callers = new Set<Caller>();
  private onEmpty?: () => void;

  /** The caller holds the host's lock, so a socket file already there is a dead host's. */
  constructor(
    private readonly path: string,
    private readonly host: Host,
    /** Asked before each greeting. A caller that it turns down is hung up on, and tries again. */
    private readonly isServing: () => boolean,
  ) {
    rmSync(path, { force: true });
    this.listener = Bun.listen<Connection | undefined>({
      unix: path,
      socket: {
        open: (caller) => this.admit(caller),
        data: (caller, chunk) => this.read(caller, chunk),
        drain(caller) {
          caller.data?.writer.flush();
          if (!caller.data?.writer.isBackedUp) caller.resume();
        },
        close: (caller) => this.forget(caller),
      },
    });
    chmodSync(path, 0o600);
  }

  stopListening(): void {
    rmSync(this.path, { force: true });
    this.listener.stop();
  }

  /** Resolves once every caller has hung up. */
  emptied(): Promise<void> {
    return new Promise((resolve) => {
      this.onEmpty = resolve;
      if (this.callers.size === 0) resolve();
    });
  }

  private admit(caller: Caller): void {
    if (!this.isServing()) {
      caller.end();
      return;
    }
    const denial = reasonToDeny(peerOf((caller as Caller & { fd: number }).fd));
    if (denial) reject(caller, "peer_denied", denial);
    else if (this.callers.size < LIMITS.connections) this.join(caller);
    else reject(caller, "busy", `The host has ${LIMITS.connections} connections, which is its limit.`);
  }

  private join(caller: Caller): void {
    const writer = new SocketWriter(caller);
    const channel = this.host.accept((line) => {
      writer.write(`${line}\n`);
      // A caller that does not read its replies is not read from either.
      if (writer.isBackedUp) caller.pause();
    });
    const lines = new LineSplitter(
      (line) => channel.receive(line),
      LIMITS.requestBytes,
      LIMITS.requestValues,
    );
    caller.data = { writer, channel, lines };
    this.callers.add(caller);
  }

  private read(caller: Caller, chunk: Uint8Array): void {
    const lines = caller.data?.lines;
    if (!lines) return;
    if (!lines.push(chunk)) {
      this.forget(caller);
      const limits = `${LIMITS.requestBytes} bytes and ${LIMITS.requestValues} values`;
      reject(caller, "bad_request", `A request can have at most ${limits}.`);
    } else if (lines.unfinishedBytes > 0 && this.unfinishedBytes() > LIMITS.unfinishedBytes) {
      this.forget(caller);
      reject(caller, "busy", `The host is receiving ${LIMITS.unfinishedBytes} bytes, which is its limit.`);
    }
  }

  private unfinishedBytes(): number {
    return [...this.callers].reduce((sum, { data }) => sum + (data?.lines.unfinishedBytes ?? 0), 0);
  }

  private forget(caller: Caller): void {
    if (!this.callers.delete(caller)) return;
    caller.data?.channel.close();
    caller.data = undefined;
    if (this.callers.size === 0) this.onEmpty?.();
  }
}

function reject(caller: Caller, code: Rejection["error"]["code"], message: string): void {
  caller.end(`${JSON.stringify({ id: null, error: { code, message } } satisfies Rejection)}\n`);
}
