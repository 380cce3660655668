import { deserialize, serialize } from "bun:jsc";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { App, Ref, Window } from "../../protocol/model.ts";
import type { Size, Snapshot } from "../../protocol/results.ts";
import type { Shown } from "../../tree/diff.ts";
import type { Item } from "../../tree/items.ts";
import { TargetChanged } from "../core/app-window.ts";
import { hasCode } from "../core/job.ts";
import type { OcrSettings } from "../ocr/window-text.ts";

/** The newest few are the ones that get acted on. Older ones are compressed. */
const UNCOMPRESSED = 4;

/** Which part of a window a snapshot was asked to show. */
export interface Scope {
  find?: string;
  within?: string;
  offscreen?: boolean;
  interactive?: boolean;
  depth?: number;
  max?: number;
}

export interface SnapshotFacts {
  app: App;
  window: Window;
  scope: Scope;
  /** The control that had the keyboard focus, if the app said so. */
  focus?: Ref;
  imageSize?: Size;
  /** It shows all that the window did: no search, filter or cut. */
  isWhole: boolean;
  ocr?: OcrSettings;
  pixelsOnly?: boolean;
  reusable?: boolean;
}

interface Elements {
  /** What selectors are matched against. */
  items: Item[];
  shown: Shown[];
  /** As it was returned, without any image. */
  result: Snapshot;
}

export class StoredSnapshot {
  spent = false;
  /** An action has reached its app since, so its points no longer hold. */
  disturbed = false;
  readonly itemCount: number;
  private readonly takenAt = Date.now();
  private compressed?: Uint8Array;

  constructor(
    readonly facts: SnapshotFacts,
    private unpacked: Elements | undefined,
  ) {
    this.itemCount = this.elements.items.length;
  }

  /** After `compress` these are copies, so compare their nodes by ref. */
  get elements(): Elements {
    this.unpacked ??= deserialize(Bun.zstdDecompressSync(this.compressed as Uint8Array)) as Elements;
    return this.unpacked;
  }

  get hasExpired(): boolean {
    return Date.now() - this.takenAt > LIMITS.snapshotMs;
  }

  /** Moves the elements out of the heap, into a small part of the memory. */
  compress(): void {
    this.compressed ??= Bun.zstdCompressSync(serialize(this.unpacked, { binaryType: "nodebuffer" }), {
      level: 1,
    });
    this.unpacked = undefined;
  }

  assertUnspent(): void {
    if (this.spent && !this.facts.reusable) throw stale("an earlier action has used it");
  }
}

export class SnapshotStore {
  /** Oldest first. */
  private readonly stored = new Map<string, StoredSnapshot>();
  private itemCount = 0;

  keep(facts: SnapshotFacts, elements: Elements): void {
    this.stored.set(elements.result.snapshot_id, new StoredSnapshot(facts, elements));
    this.itemCount += elements.items.length;
    for (const [id, oldest] of this.stored) {
      const isCrowded = this.stored.size > LIMITS.snapshots || this.itemCount > LIMITS.snapshotElements;
      if (!isCrowded && !oldest.hasExpired) break;
      this.stored.delete(id);
      this.itemCount -= oldest.itemCount;
    }
    // Once the reply has gone.
    setImmediate(() => {
      for (const older of [...this.stored.values()].slice(0, -UNCOMPRESSED)) older.compress();
    });
  }

  find(id: string): StoredSnapshot | undefined {
    const snapshot = this.stored.get(id);
    return snapshot?.hasExpired ? undefined : snapshot;
  }

  /** Spent ones too: they can still be read and compared. */
  get(id: string): StoredSnapshot {
    const snapshot = this.find(id);
    if (!snapshot) throw stale("it has expired, or the host that took it has ended");
    return snapshot;
  }

  /** An action in one window can change the app's others. An app with no pid stands for each of its processes. */
  disturb(apps: { bundleId: string; pid?: number }[]): void {
    for (const snapshot of this.stored.values()) {
      const { app } = snapshot.facts;
      snapshot.disturbed ||= apps.some(
        ({ bundleId, pid = app.pid }) => bundleId === app.bundleId && pid === app.pid,
      );
    }
  }
}

export function stale(reason: string): DesktopError {
  const hint = "Observe again, and act on the new snapshot.";
  return new DesktopError("SNAPSHOT_STALE", `The snapshot is stale: ${reason}.`, hint);
}

/** For work on a snapshot, where a target that has changed or gone means that the snapshot is stale. */
export function asStale(error: unknown): unknown {
  if (hasCode(error, "APP_NOT_FOUND")) return stale("its app has ended");
  return error instanceof TargetChanged ? stale(error.reason) : error;
}
