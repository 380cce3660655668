import { LIMITS } from "../../protocol/limits.ts";
import type { Process, Ref } from "../../protocol/model.ts";
import { type Item, readsAsPartOf } from "../../tree/items.ts";
import { keyOf } from "../core/access.ts";

interface Known {
  id: string;
  name: string;
  rowTexts: string[];
}

interface Register {
  known: Map<Ref, Known>;
  last: number;
}

const APPS = 64;

/**
 * An id stays with its control for as long as that reads the same, and is never given to another,
 * so an id from an older snapshot finds the same control in a newer one or nothing.
 */
export class ElementIds {
  private readonly registers = new Map<string, Register>();

  of(app: Process): (item: Item) => string {
    const register = this.registerOf(keyOf(app));
    // Forgetting is safe: the numbering goes on, so the controls just get new ids.
    if (register.known.size > LIMITS.treeNodes) register.known.clear();
    return ({ node, label, row }) => {
      const [name, rowTexts] = [`${node.role} ${label}`, row?.texts ?? []];
      const known = register.known.get(node.ref);
      const sameRow =
        known && (readsAsPartOf(known.rowTexts, rowTexts) || readsAsPartOf(rowTexts, known.rowTexts));
      if (sameRow && known.name === name) return known.id;
      const id = `e${++register.last}`;
      register.known.set(node.ref, { id, name, rowTexts });
      return id;
    };
  }

  private registerOf(key: string): Register {
    const register = this.registers.get(key) ?? { known: new Map(), last: 0 };
    this.registers.delete(key);
    this.registers.set(key, register);
    const [leastUsed] = this.registers.keys();
    if (leastUsed && this.registers.size > APPS) this.registers.delete(leastUsed);
    return register;
  }
}
