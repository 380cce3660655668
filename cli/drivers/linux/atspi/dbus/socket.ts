import type { Socket } from "bun";
import { sendWithOwnDescriptor } from "../../../../system/libc.ts";
import { SocketWriter } from "../../../../system/socket-writer.ts";
import { announcingDescriptor, decode, lengthAt, type Message } from "./messages.ts";

/** The D-Bus specification's limit. */
const MESSAGE_BYTES = 2 ** 27;

export interface SocketEvents {
  ready(): void;
  message(message: Message): void;
  /** After the messages that arrived together. */
  caughtUp(): void;
  closed(why?: string): void;
}

/**
 * A Unix socket that signs in to D-Bus as our user, and then carries messages. One that `outlastsUs` attaches
 * itself to each, so the peer sees it close only after handling that message, even if this process is killed.
 */
export class MessageSocket {
  isReady = false;
  private socket?: Socket;
  private writer?: SocketWriter;
  private isClosed = false;
  private isAdmitted = false;
  private partial: Buffer[] = [];
  private missing = 0;

  constructor(
    path: string,
    private readonly events: SocketEvents,
    private outlastsUs = false,
  ) {
    Bun.connect({
      unix: path,
      socket: {
        open: (socket) => this.signIn(socket),
        data: (_, chunk) => this.receive(chunk),
        drain: () => this.writer?.flush(),
        error: (_, error) => events.closed(error.message),
        close: () => events.closed(),
      },
    }).catch((error: Error & { code?: string }) => events.closed(`connect ${error.code} ${path}`));
  }

  write(bytes: Buffer): void {
    const held = this.outlastsUs && announcingDescriptor(bytes);
    const sent = held ? sendWithOwnDescriptor((this.socket as Socket & { fd: number }).fd, held) : 0;
    this.writer?.write(held && sent > 0 ? held.subarray(sent) : bytes);
  }

  close(): void {
    this.isClosed = true;
    this.socket?.terminate();
  }

  private signIn(socket: Socket): void {
    this.socket = socket;
    this.writer = new SocketWriter(socket);
    if (this.isClosed) this.close();
    else this.writer.write(`\0AUTH EXTERNAL ${Buffer.from(String(process.getuid?.())).toString("hex")}\r\n`);
  }

  private receive(chunk: Buffer): void {
    this.partial.push(chunk);
    this.missing -= chunk.length;
    if (this.missing > 0) return;
    const bytes = this.partial.length === 1 ? chunk : Buffer.concat(this.partial);
    if (!this.isReady) {
      if (bytes.includes("\n")) this.begin(bytes.toString("latin1"));
      return;
    }
    let start = 0;
    let length = lengthAt(bytes, start);
    for (; start + length <= bytes.length; length = lengthAt(bytes, start)) {
      this.events.message(decode(bytes, start, length));
      start += length;
    }
    if (length > MESSAGE_BYTES) throw new Error("it sent a message larger than D-Bus allows");
    this.partial = start < bytes.length ? [bytes.subarray(start)] : [];
    this.missing = start + length - bytes.length;
    this.events.caughtUp();
  }

  private begin(answer: string): void {
    this.partial = [];
    if (!this.isAdmitted) {
      if (!answer.startsWith("OK ")) throw new Error("it does not admit this user");
      this.isAdmitted = true;
      // The next answer also shows that BEGIN has been read. A descriptor that is read with it would be lost.
      this.writer?.write(`${this.outlastsUs ? "NEGOTIATE_UNIX_FD\r\n" : ""}BEGIN\r\n`);
      if (this.outlastsUs) return;
    }
    this.outlastsUs &&= answer.startsWith("AGREE_UNIX_FD");
    this.isReady = true;
    this.events.ready();
  }
}
