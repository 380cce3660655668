import type { Socket } from "bun";

/** Keeps what a Bun socket does not take at once. Its `drain` handler must call `flush`. */
export class SocketWriter {
  private readonly queue: Uint8Array[] = [];

  constructor(private readonly socket: Pick<Socket, "write">) {}

  write(content: string | Uint8Array): void {
    if (this.queue.push(typeof content === "string" ? Buffer.from(content) : content) === 1) this.flush();
  }

  flush(): void {
    for (let bytes = this.queue[0]; bytes; bytes = this.queue[0]) {
      const written = this.socket.write(bytes);
      const closed = written < 0;
      if (!closed && written < bytes.length) {
        this.queue[0] = bytes.subarray(written);
        return;
      }
      this.queue.shift();
    }
  }
}
