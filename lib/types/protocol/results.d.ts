import type { ErrorBody } from "./errors.ts";
import type { appTarget, rowCursor, windowTarget } from "./fields.ts";
import type { ActionOp, Op, Request } from "./requests.ts";
import type { Infer } from "./schema.ts";
import type { Permission, Platform, Role } from "./vocabulary.ts";
export interface Point {
    x: number;
    y: number;
}
export interface Size {
    width: number;
    height: number;
}
export interface Rect extends Point, Size {
}
export type AppTarget = Infer<typeof appTarget>;
export type WindowTarget = Infer<typeof windowTarget>;
export interface Receipt extends AppTarget {
    window_id?: number;
}
export interface Inventory {
    inventory_completeness: "complete" | "partial";
    inventory_warnings: string[];
}
export interface KnownApp {
    name: string;
    bundle_id: string;
    running: boolean;
    allowed: boolean;
    /** Set for an app that no rule can allow. */
    excluded?: true;
}
export interface AppRow extends Omit<KnownApp, "running">, AppTarget {
    is_active?: boolean;
    is_active_known: boolean;
    is_hidden?: boolean;
    is_hidden_known: boolean;
    target: AppTarget;
}
/** A `bar` holds status items or the icons of the Dock. It takes no keys, and cannot be arranged. */
export type WindowKind = "main" | "dialog" | "sheet" | "popup" | "bar";
export interface WindowRow {
    window_id: number;
    window_title: string;
    kind: WindowKind;
    bounds: Rect;
    is_on_screen: boolean;
    is_minimized: boolean;
    is_key: boolean;
    is_modal: boolean;
    is_maximized?: boolean;
    /** The path of the file that it shows. */
    document?: string;
    /** Why it cannot be observed now, if so. */
    observation_reason?: string;
    process_start_identity_decimal: string;
    target: WindowTarget;
}
export interface Element {
    /** Stays with its control from one snapshot to the next, and never names another. */
    id: string;
    /** Absent at the top. */
    parent?: string;
    role: Role;
    label?: string;
    value?: string;
    identifier?: string;
    /** Its tooltip or help text, where that says more than the label. */
    description?: string;
    /** The address of a link or a page. */
    url?: string;
    /** A row's depth in a tree, from 1. */
    level?: number;
    /** For a row that a search found: the text of its cells. */
    contents?: string[];
    bounds: Rect;
    is_enabled: boolean;
    is_focused?: boolean;
    is_checked?: boolean;
    /** Partly checked. `is_checked` is absent then. */
    is_mixed?: true;
    is_selected?: boolean;
    is_expanded?: boolean;
    /** A password field. It never has a value. */
    is_secure?: true;
    /** Scrolled out of view. */
    is_offscreen?: true;
    /** Text that was read from the window's pixels. Whether it is a control, and an enabled one, is not known. */
    is_ocr?: true;
    /** With `is_ocr`: it may be misread. */
    is_doubtful?: true;
    /** The label or value is longer; `read` gives all of it. */
    is_text_cut?: true;
    actions?: string[];
    attributes?: Record<string, string>;
}
export interface Image extends Size {
    mimeType: "image/png" | "image/jpeg";
    /** Base64. */
    data: string;
}
export interface CoordinateContext {
    version: 1;
    reference_id?: string;
    logical_space: "global_display_points";
    origin: "top_left";
    logical_bounds: [[number, number], [number, number]];
    delivered_image_size: [number, number];
    /** Pixels per point. */
    output_scale: number;
}
export interface Change {
    change: "appeared" | "went" | "changed";
    element: Element;
    /** For a row that appeared or went: the text of its cells, which have no entries of their own. */
    contents?: string[];
    /** For `changed`: the earlier value of each field that differs, null where it had none. */
    was?: Record<string, string | boolean | null>;
}
export interface WatchedChange extends Change {
    /** When it was seen, in ISO 8601 and UTC. */
    time: string;
    window_id: number;
}
export interface Snapshot {
    snapshot_id: string;
    application_name: string;
    window_title: string;
    target_receipt: Receipt;
    element_count: number;
    truncated: boolean;
    /** Where it was cut, and how to see the rest. */
    truncation_hint?: string;
    /** What it cannot show, and why: a part that the app keeps out of its tree, say. */
    note?: string;
    /** For a search: the selector. `ui_elements` then holds the matches only. */
    search?: string;
    ui_elements: Element[];
    changes?: Change[];
    image?: Image;
    coordinate_context?: CoordinateContext;
    capture_warning?: string;
}
export interface Inspection extends Snapshot {
    inspection_mode: "accessibility" | "pixels";
    diagnostics: Record<string, unknown>;
    timings: Record<string, number>;
}
export interface MenuRow {
    path: string[];
    kind: "menu" | "item" | "separator";
    shortcut?: string;
    is_enabled?: boolean;
    is_checked?: boolean;
}
export interface ClipboardResult {
    present: boolean;
    change_count: number;
    text?: string;
    files?: {
        url: string;
        path: string;
    }[];
    source?: Size & {
        uti: string;
        mimeType: string;
        bytes: number;
        orientation: number;
    };
    image?: Image & {
        bytes: number;
        resized: boolean;
        reencoded: boolean;
    };
}
export type Outcome = "completed" | "refused" | "unknown";
/** How an action reached its app. `none` means that things already were as asked. */
export type Delivery = "accessibility" | "pointer" | "keyboard" | "paste" | "system" | "none";
export interface NativeOutcome {
    state: "confirmed_change" | "confirmed_no_change" | "dispatched_unverified" | "indeterminate" | "refused";
    evidence: "read_back" | "delivery_accepted" | "none";
    dispatch_state: "dispatched" | "not_dispatched" | "may_have_dispatched";
    retry_safety: "safe" | "unsafe";
    delivery_mechanism?: Delivery;
    refusal_reason?: string;
}
export interface TextRange {
    location: number;
    length: number;
}
/** What an action says of itself. Snapshot fields join it only after `observe: true`. */
export interface ActionReport {
    outcome: Outcome;
    action: ActionOp;
    /** Present unless the outcome is `completed`. */
    error?: ErrorBody;
    delivery?: Delivery;
    /** Whether the effect was read back. */
    verified?: boolean;
    took_focus?: boolean;
    replayed?: true;
    /** With `replayed`: when the action was sent, in ISO 8601 and UTC. */
    sent_at?: string;
    /** With `replayed`: the process that got the action has ended since, so unsaved work went with it. */
    app_restarted?: true;
    element?: Element;
    /** Set when the request named no target. */
    chosen_by?: "focus" | "only_match";
    at?: Point;
    /** A dialog or menu that the action opened. */
    opened?: Pick<WindowRow, "window_id" | "window_title" | "kind" | "is_modal">;
    target_receipt?: Receipt;
    requires_fresh_observation: boolean;
    native_outcome: NativeOutcome;
    message?: string;
    observation_error?: ErrorBody;
    selection?: {
        matchedRange: TextRange;
        selectedRange: TextRange;
        selectionType: string;
    };
    clipboard_changed?: boolean;
    clipboard_cleanup?: "not_needed" | "restored" | "preserved_newer_contents" | "retained_unverified" | "failed";
    clipboard_ownership?: "released" | "reserved";
    consumption?: "observed" | "unverified";
    source?: ClipboardResult["source"];
    file_count?: number;
    /** For `fill`: how many controls it names. */
    field_count?: number;
    /** For `fill` with `submit`: false where it is certain that the control was not pressed. */
    submitted?: boolean;
    terminated?: boolean;
    application?: {
        name: string;
        bundle_id: string;
        target: AppTarget;
    };
}
export type ActionResult = ActionReport & Partial<Snapshot>;
export interface Check {
    name: string;
    ok: boolean;
    detail: string;
    /** The next step when it is not ok. */
    fix?: string;
    /** The permission whose absence makes it fail. */
    permission?: Permission;
    /** Most things work without it. */
    optional?: boolean;
}
export interface JournalEntry {
    id: number;
    /** ISO 8601, UTC. */
    time: string;
    op: ActionOp;
    outcome: Outcome;
    app?: string;
    bundle_id?: string;
    pid?: number;
    /** What was acted on, in words. Never typed text. */
    target?: string;
    once?: string;
    delivery?: Delivery;
    error_code?: string;
}
export interface HostStatus {
    pid: number;
    socket: string;
    platform: Platform;
    version: string;
    epoch: number;
    executable: string;
    uptime_ms: number;
}
/** Where to go on in a table. `total` is the size that it had, so that a change is noticed. */
export type RowCursor = Infer<typeof rowCursor>;
/** One line of a recorded script. */
export interface RecordedStep {
    /** Absent where no command can do what the user did. */
    request?: Request<ActionOp | "wait">;
    /** The request's text is a password, or may be one. It is left empty, for the script to ask. */
    secret?: true;
    /** Why a person should look at it before the script runs. */
    problem?: string;
}
interface ReadResults {
    apps: Inventory & {
        apps: AppRow[];
        metadata_warnings: string[];
    };
    windows: Inventory & {
        pid: number;
        application_name: string;
        windows: WindowRow[];
    };
    observe: Snapshot;
    inspect: Inspection;
    find: Snapshot;
    snapshot: Snapshot;
    /** The snapshot fields hold the matches, and are absent after `gone`. */
    wait: Partial<Snapshot> & {
        waited_ms: number;
    };
    /** `element_count` comes with the first answer, which has no changes. */
    watch: {
        watch_id: string;
        application_name: string;
        element_count?: number;
        changes: WatchedChange[];
    };
    read: {
        text: string;
        rows?: string[][];
        element?: Element;
        truncated: boolean;
        truncation_hint?: string;
        /** For a request with `rows`: the fields of the request that reads the next rows, while there are any. */
        next?: {
            snapshot?: string;
            element?: string;
            rows: RowCursor;
        };
        /** The parts of the text that were read from pixels and may be misread. */
        doubtful?: string[];
    };
    screenshot: Pick<Snapshot, "application_name" | "window_title" | "target_receipt"> & {
        image: Image;
        coordinate_context: CoordinateContext;
    };
    menus: {
        target: AppTarget;
        application_name: string;
        bundle_id: string;
        menus: MenuRow[];
        native_row_count: number;
        filter?: {
            path: string[];
            scope: string;
            total: number;
            matched: number;
        };
        native_completeness: "unknown";
        cache_may_be_used: boolean;
        cache_ttl_ms: number;
        warnings: string[];
    };
    "clipboard-read": ClipboardResult;
    /** Empty while the pointer is not over the app. */
    pointed: {
        selector?: string;
        element?: Element;
        window_title?: string;
    };
    record: {
        recording_id: string;
        /** They take the place of the steps from the index `from` on: a click becomes part of a `menu`, say. */
        steps: RecordedStep[];
        from?: number;
        /** Why the recording has ended by itself. */
        ended?: ErrorBody;
    };
    status: HostStatus;
    reload: {
        allowed: string[];
    };
    report: {
        report: object;
    };
    checks: {
        checks: Check[];
    };
    permission: Record<never, never>;
    identify: {
        apps: KnownApp[];
    };
    /** Oldest first. */
    log: {
        entries: JournalEntry[];
        truncated: boolean;
    };
    /** False if no action that was sent has the key. */
    forget: {
        forgotten: boolean;
    };
}
export type Result<O extends Op> = (ReadResults & Record<ActionOp, ActionResult>)[O];
/** A read that failed. A failed action is an `ActionResult` with its outcome. */
export interface Failure {
    error: ErrorBody;
}
export type Reply<O extends Op = Op> = O extends ActionOp ? ActionResult : Result<O> | Failure;
export {};
