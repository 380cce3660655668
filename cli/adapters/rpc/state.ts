import { join } from "node:path";
import { readListFile } from "../../policy/peers.ts";
import type { Element } from "../../protocol/results.ts";
import { helperFolder } from "../../system/paths.ts";

/** An element as one snapshot showed it. The host checks it again at each use. */
export interface KnownElement {
  pid: number;
  snapshot: string;
  window: number;
  element: Element;
}

/** The root of a tree, which stands for the app. */
export interface KnownRoot {
  pid: number;
  element?: undefined;
}

const MOST_IDS = 50_000;

/** Numbers go on rising, so an id that is forgotten never comes to name something else. */
export class ElementIds {
  private readonly known = new Map<string, KnownElement | KnownRoot>();
  private last = 0;

  add(entry: KnownElement | KnownRoot): string {
    const id = `@e${++this.last}`;
    this.known.set(id, entry);
    this.known.delete(`@e${this.last - MOST_IDS}`);
    return id;
  }

  get(pid: number, id: string): KnownElement | KnownRoot | undefined {
    const entry = this.known.get(id);
    return entry?.pid === pid ? entry : undefined;
  }
}

/** One of computer-helper's files of the form `{"allow": […]}`. It is never written. */
export class ListFile {
  /** Undefined while the file restricts nothing. */
  entries: string[] | undefined;
  /** Why it allows nothing. */
  fault: string | undefined;

  /** An `optional` file may be missing until it is first read. If it is removed after that, it allows nothing. */
  constructor(
    readonly path: string,
    private optional: boolean,
  ) {
    this.reload();
  }

  reload(): void {
    try {
      this.entries = readListFile(this.path).filter(Boolean);
      this.fault = undefined;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" && this.optional) return;
      this.entries = [];
      this.fault = `Cannot read ${this.path} (${code ?? message}), so it allows nothing.`;
    }
    this.optional = false;
  }
}

export function openPolicy(): ListFile {
  const named = process.env.COMPUTER_HELPER_POLICY;
  return new ListFile(named || join(helperFolder(), "computer-policy.json"), !named);
}

export function openPeers(): ListFile {
  const named = process.env.COMPUTER_HELPER_PEERS;
  return new ListFile(named || join(helperFolder(), "computer-peers.json"), false);
}
