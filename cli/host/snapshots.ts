import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { App, Ref, Window } from "../protocol/model.ts";
import type { Size, Snapshot } from "../protocol/results.ts";
import type { Shown } from "../tree/diff.ts";
import type { Item } from "../tree/items.ts";
import { keyOf } from "./access.ts";
import { Packable } from "./packable.ts";

/** What a snapshot binds. */
export interface View {
  app: App;
  window: Window;
  /** What selectors are matched against. */
  items: Item[];
  shown: Shown[];
  /** The control that had the keyboard focus, if the app said so. */
  focus?: Ref;
  imageSize?: Size;
  /** It shows all that the window did: no search, filter or cut. */
  isWhole: boolean;
  pixelsOnly?: boolean;
  reusable?: boolean;
  /** As it was returned, without any image. */
  result: Snapshot;
}

export interface Held extends View {
  takenAt: number;
  spent: boolean;
  /** An action has reached its window since, so its points no longer hold. */
  disturbed: boolean;
}

export function stale(why: string): DesktopError {
  return new DesktopError(
    "SNAPSHOT_STALE",
    `The snapshot is stale: ${why}.`,
    "Observe again, and act on the new snapshot.",
  );
}

export function newSnapshotId(): string {
  return `s_${Buffer.from(crypto.getRandomValues(new Uint8Array(8))).toString("hex")}`;
}

/** The newest few are the ones that get acted on. */
const UNPACKED = 4;

interface Kept {
  held: Held;
  itemCount: number;
  elements: Packable<Pick<View, "items" | "shown" | "result">>;
}

function keptOf({ items, shown, result, ...rest }: View): Kept {
  const elements = new Packable({ items, shown, result });
  const held = {
    ...rest,
    takenAt: Date.now(),
    spent: false,
    disturbed: false,
    get items() {
      return elements.value.items;
    },
    get shown() {
      return elements.value.shown;
    },
    get result() {
      return elements.value.result;
    },
  };
  return { held, elements, itemCount: items.length };
}

export class Snapshots {
  /** Oldest first. */
  private readonly kept = new Map<string, Kept>();
  private itemCount = 0;

  keep(view: View): void {
    this.kept.set(view.result.snapshot_id, keptOf(view));
    this.itemCount += view.items.length;
    for (const [id, { held, itemCount }] of this.kept) {
      const crowded = this.kept.size > LIMITS.snapshots || this.itemCount > LIMITS.snapshotElements;
      if (!crowded && !hasExpired(held)) break;
      this.kept.delete(id);
      this.itemCount -= itemCount;
    }
    // Once the reply has gone.
    setImmediate(() => {
      for (const { elements } of [...this.kept.values()].slice(0, -UNPACKED)) elements.pack();
    });
  }

  find(id: string): Held | undefined {
    const held = this.kept.get(id)?.held;
    return held && !hasExpired(held) ? held : undefined;
  }

  /** Spent ones too: they can still be read and compared. */
  get(id: string): Held {
    const held = this.find(id);
    if (!held) throw stale("it has expired, or the host that took it has ended");
    return held;
  }

  disturb(app: App, windowId: number): void {
    for (const { held } of this.kept.values()) {
      if (held.window.id === windowId && keyOf(held.app) === keyOf(app)) held.disturbed = true;
    }
  }
}

const hasExpired = ({ takenAt }: Held): boolean => Date.now() - takenAt > LIMITS.snapshotMs;

export function assertUnspent(held: Held | undefined): void {
  if (held?.spent) throw stale("an action has spent it");
}
