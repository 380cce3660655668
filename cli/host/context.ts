import type { HostStatus } from "../protocol/results.ts";
import type { Access } from "./core/access.ts";
import type { ClipboardLoan } from "./core/clipboard-loan.ts";
import type { Job } from "./core/job.ts";
import type { Lanes } from "./core/lanes.ts";
import type { Leases } from "./core/leases.ts";
import type { Journal } from "./journal/journal.ts";
import type { Recording } from "./recording/recording.ts";
import type { ElementIds } from "./snapshots/element-ids.ts";
import type { SnapshotStore } from "./snapshots/store.ts";
import type { Watch } from "./watches/watch.ts";

/** What an operation works with. It reaches apps only through `access`. */
export interface Context {
  access: Access;
  job: Job;
  // The rest lives as long as the host.
  snapshots: SnapshotStore;
  watches: Leases<Watch>;
  recordings: Leases<Recording>;
  ids: ElementIds;
  lanes: Lanes;
  /** When each toggle button that may yet spring back was pressed. */
  pressedToggles: Map<string, number>;
  journal: Journal;
  clipboard: ClipboardLoan;
  status(): HostStatus;
  reload(): string[];
}
