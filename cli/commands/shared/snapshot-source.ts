import { LIMITS } from "../../protocol/limits.ts";
import { usageError } from "../../terminal/exit.ts";
import { readAtMost, sourceName } from "./files.ts";
import { parseSnapshotText, type SavedSnapshot, SNAPSHOT_ID } from "./snapshot-text.ts";

/** SNAP is a snapshot id, a file, or `-`. */
export async function readSnapshot(snap: string, acts: boolean): Promise<SavedSnapshot> {
  if (SNAPSHOT_ID.test(snap)) return { id: snap };
  const bytes = readAtMost(snap, LIMITS.snapshotFileBytes);
  if (!bytes) {
    throw usageError(
      `No snapshot in ${sourceName(snap)}: it has more than ${LIMITS.snapshotFileBytes} bytes.`,
      "Give the snapshot_id alone.",
    );
  }
  // A Blob honours the byte-order mark of UTF-8, and of the UTF-16 that PowerShell writes.
  return parseSnapshotText(await new Blob([bytes]).text(), sourceName(snap), acts);
}
