import type { Request } from "./requests.ts";
import type { Reply } from "./results.ts";

/** Changes only when an older client could misread a newer host. */
export const EPOCH = 1;

/** The host's first frame. A client sends nothing until it has read it and found its own epoch. */
export interface Greeting {
  hello: { epoch: number; version: string; pid: number };
}

/** Sent in place of the greeting, or for a line that is no frame. No request was taken from it. */
export interface Rejection {
  id: null;
  error: { code: "peer_denied" | "busy" | "bad_request"; message: string };
}

export type HostFrame = Greeting | Rejection | { id: number; reply: Reply };

/** A cancelled request is still answered, at once and with its true outcome. */
export type ClientFrame = { id: number; request: Request } | { id: number; cancel: true };

const NEWLINE = 10;

/** Cuts a stream of bytes into lines, in time proportional to its length. */
export class LineSplitter {
  private readonly decoder = new TextDecoder();
  private partial = "";
  private partialBytes = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly maxBytes = Infinity,
    private readonly maxValues = Infinity,
  ) {}

  get unfinishedBytes(): number {
    return this.partialBytes;
  }

  /** Returns false once a line is over a limit, after which the stream is of no more use. */
  push(chunk: Uint8Array): boolean {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.partialBytes += end - start;
      if (this.partialBytes > this.maxBytes) return false;
      this.partial += this.decoder.decode(chunk.subarray(start, end), { stream: newline < 0 });
      start = end + 1;
      if (newline < 0) break;
      const line = this.partial;
      this.partial = "";
      this.partialBytes = 0;
      if (line.length > this.maxValues && valuesIn(line) > this.maxValues) return false;
      if (line.trim()) this.onLine(line);
    }
    return true;
  }
}

/** About how many values a line of JSON has: each follows a bracket or a comma that is in no string. */
function valuesIn(line: string): number {
  let count = 0;
  let inString = false;
  for (let index = 0; index < line.length; index++) {
    const character = line[index];
    if (character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === "," || character === "[" || character === "{")) count++;
  }
  return count;
}
