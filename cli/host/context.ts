import type { HostStatus } from "../protocol/results.ts";
import type { Access } from "./access.ts";
import type { Job } from "./core/job.ts";
import type { ElementIds } from "./element-ids.ts";
import type { ClipboardLoan } from "./input/clipboard-loan.ts";
import type { Journal } from "./journal/journal.ts";
import type { Lanes } from "./lanes.ts";
import type { Snapshots } from "./snapshots.ts";

/** What lives as long as the host. */
export interface Services {
  snapshots: Snapshots;
  ids: ElementIds;
  lanes: Lanes;
  journal: Journal;
  loan: ClipboardLoan;
  status(): HostStatus;
  reload(): string[];
}

/** What an operation works with. It reaches apps only through `access`. */
export interface Context extends Services {
  access: Access;
  job: Job;
}
