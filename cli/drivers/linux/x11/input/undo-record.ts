import type { Point } from "../../../../protocol/results.ts";
import type { Connection } from "../connection.ts";
import type { Key } from "./keymap.ts";

const REPLACE = 0;

/** What must be put right if the host stops now. It never holds what is being typed. */
export interface Undo {
  /** Keys may be down, and these were the locks. */
  keys?: { lockedMods: number; lockedGroup: number };
  /** Keycodes that have another meaning for now, each with its own. */
  lent?: [number, Key][];
  /** `from` is where it went down. */
  button?: { number: number; from: Point };
}

/**
 * Keeps an `Undo` on the root window. It travels in the same stream as the input, so it is true wherever
 * that stream breaks off. We own the selection of the same name, which the server frees when we die.
 */
export class UndoRecord {
  current: Undo = {};

  constructor(private readonly x: Connection) {}

  set(change: Undo): void {
    const { client, root, window, atoms } = this.x;
    const atom = atoms._DESKTOP_CLI_UNDO;
    this.current = { ...this.current, ...change };
    if (this.current.keys || this.current.button || this.current.lent?.length) {
      client.SetSelectionOwner(window, atom, 0);
      client.ChangeProperty(REPLACE, root, atom, atoms.STRING, 8, Buffer.from(JSON.stringify(this.current)));
    } else {
      client.DeleteProperty(root, atom);
    }
  }
}

export async function readUndo(x: Connection): Promise<{ undo: Undo; abandoned: boolean } | undefined> {
  const [property, owner] = await Promise.all([
    x.property(x.root, "_DESKTOP_CLI_UNDO"),
    x.ask<number>((client, done) => client.GetSelectionOwner(x.atoms._DESKTOP_CLI_UNDO, done)),
  ]);
  if (!property) return undefined;
  try {
    return { undo: { ...JSON.parse(property.data.toString()) }, abandoned: owner === 0 };
  } catch {
    return { undo: {}, abandoned: true };
  }
}
