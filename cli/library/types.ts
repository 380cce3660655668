import type { DesktopResult } from "../protocol/index.ts";
import type { ActionOp, Op, Request } from "../protocol/requests.ts";
import type {
  ActionReport,
  AppRow,
  ClipboardResult,
  Image,
  Inspection,
  Inventory,
  Result,
  Size,
  WindowRow,
} from "../protocol/results.ts";

export interface DesktopConfig {
  /** The path of an app's own client executable. Without it, the installed `desktop` is used. */
  client?: string;
  /** The host's socket. Needed with `client`. */
  socket?: string;
  /** Stands in for `process.env`: it names the desktop, and apps that are launched get it. */
  env?: Record<string, string | undefined>;
  /** What messages call the host. */
  name?: string;
  /** The most bytes of a result's `text`: 32,000 unless given. */
  maxTextBytes?: number;
}

/** An image leaves `data` for the result's `image`, and its size stays. */
type ImageApart<T> = Omit<T, "image"> & { ace_image?: Size & { note: string } };

type Availability<Row> =
  | { inventory_completeness: Inventory["inventory_completeness"]; target: Partial<Row> | null }
  | { error: string };

export interface FailedInspection {
  inspection_error: { code: string; message: string };
  requested_target: { pid: number; window_id: number; mode: Inspection["inspection_mode"] };
  target_availability: { observed_at: string; apps: Availability<AppRow>; windows: Availability<WindowRow> };
  guidance: string;
}

export interface InventoryAfter {
  /** Null once the app is gone. */
  application: AppRow | null;
  application_inventory_completeness: Inventory["inventory_completeness"];
  application_inventory_warnings: string[];
  windows?: WindowRow[];
  window_inventory_completeness?: Inventory["inventory_completeness"];
  window_inventory_warnings?: string[];
}

export interface ObservationFailure {
  observation_error?: { code: string; message: string };
  message?: string;
}

export interface Report extends Omit<ActionReport, "observation_error">, ObservationFailure {
  /** Why the outcome is not `completed`. */
  reason?: string;
  /** The snapshot that the request named. */
  snapshot_id?: string;
}

type ActionData = { action: Report } & Partial<ImageApart<Inspection> & InventoryAfter> & ObservationFailure;

interface ReshapedReads {
  apps: Result<"apps"> & {
    filter?: { query: string; fields: string[]; scope: string; total: number; matched: number };
  };
  /** With `isError`, only the fields of `FailedInspection` are there. */
  inspect: ImageApart<Inspection> & Partial<FailedInspection>;
  "clipboard-read": Omit<ClipboardResult, "image"> & { preview?: Omit<Image, "data"> };
}

type DataOf<O extends Op> = O extends ActionOp
  ? ActionData
  : O extends keyof ReshapedReads
    ? ReshapedReads[O]
    : ImageApart<Result<O>>;

export type DesktopData<O extends Op = Op> = DataOf<O> & { ace_truncated?: true; ace_omitted?: number };

export interface DesktopClientResult<O extends Op = Op> extends DesktopResult {
  /** The parse of `text`. */
  data: DesktopData<O>;
}

export type DesktopClient = <O extends Op>(
  request: Request & { op: O },
  signal?: AbortSignal,
) => Promise<DesktopClientResult<O>>;
