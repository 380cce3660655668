import type { App, Ref, Window } from "../drivers/driver.ts";
import { DesktopError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Size, Snapshot } from "../protocol/results.ts";
import type { Shown } from "../tree/diff.ts";
import type { Item } from "../tree/items.ts";
import { keyOf } from "./access.ts";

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

export class Snapshots {
  /** Oldest first. */
  private readonly held = new Map<string, Held>();
  private itemCount = 0;

  keep(view: View): void {
    this.held.set(view.result.snapshot_id, { ...view, takenAt: Date.now(), spent: false, disturbed: false });
    this.itemCount += view.items.length;
    for (const [id, held] of this.held) {
      const crowded = this.held.size > LIMITS.snapshots || this.itemCount > LIMITS.snapshotElements;
      if (!crowded && !hasExpired(held)) break;
      this.held.delete(id);
      this.itemCount -= held.items.length;
    }
  }

  find(id: string): Held | undefined {
    const held = this.held.get(id);
    return held && !hasExpired(held) ? held : undefined;
  }

  /** Spent ones too: they can still be read and compared. */
  get(id: string): Held {
    const held = this.find(id);
    if (!held) throw stale("it has expired, or the host that took it has ended");
    return held;
  }

  disturb(app: App, windowId: number): void {
    for (const held of this.held.values()) {
      if (held.window.id === windowId && keyOf(held.app) === keyOf(app)) held.disturbed = true;
    }
  }
}

const hasExpired = ({ takenAt }: Held): boolean => Date.now() - takenAt > LIMITS.snapshotMs;

export function assertUnspent(held: Held | undefined): void {
  if (held?.spent) throw stale("an action has spent it");
}
