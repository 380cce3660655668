import type { Request } from "./requests.ts";
/** The operations of desktop-tools, with the fields that it knows. The rest of ours are additions. */
declare const CONTRACT: {
    readonly apps: readonly ["apps", readonly [], readonly ["query"]];
    readonly windows: readonly ["windows", readonly ["pid"]];
    readonly inspect: readonly ["inspect", readonly ["pid", "window"], readonly ["mode"]];
    readonly menus: readonly ["menus", readonly ["target"], readonly ["path"]];
    readonly "clipboard-read": readonly ["clipboard", readonly [], readonly ["format"]];
    readonly click: readonly ["action", readonly ["snapshot"], readonly ["element", "point", "kind"]];
    readonly scroll: readonly ["action", readonly ["snapshot", "direction", "amount"], readonly ["element", "point"]];
    readonly drag: readonly ["action", readonly ["snapshot", "from", "to"], readonly ["button", "duration_ms"]];
    readonly type: readonly ["action", readonly ["snapshot", "element", "text"]];
    readonly insert: readonly ["action", readonly ["snapshot", "text"]];
    readonly select: readonly ["action", readonly ["snapshot", "element", "text"], readonly ["prefix", "suffix", "selection"]];
    readonly key: readonly ["action", readonly ["snapshot", "key"], readonly ["modifiers"]];
    readonly activate: readonly ["management", readonly ["target"]];
    readonly quit: readonly ["management", readonly ["target"]];
    readonly focus: readonly ["management", readonly ["target"]];
    readonly minimize: readonly ["management", readonly ["target"]];
    readonly restore: readonly ["management", readonly ["target"]];
    readonly close: readonly ["management", readonly ["target"]];
    readonly move: readonly ["management", readonly ["target", "position"]];
    readonly resize: readonly ["management", readonly ["target", "size"]];
    readonly launch: readonly ["launch", readonly ["application"]];
    readonly open: readonly ["open", readonly ["item"], readonly ["application"]];
    readonly menu: readonly ["menu", readonly ["target", "path"]];
    readonly "clipboard-write": readonly ["clipboard", readonly [], readonly ["text", "format", "path", "paths"]];
};
type Contract = typeof CONTRACT;
/** A command of a desktop-tools client executable. */
export type Verb = Contract[keyof Contract][0];
export type ManagementOp = {
    [O in keyof Contract]: Contract[O][0] extends "management" ? O : never;
}[keyof Contract];
export declare function isManagementOp(op: string): op is ManagementOp;
/** The verb that carries a valid request, or undefined if it uses anything that desktop-tools lacks. */
export declare function verbFor(request: Request): Verb | undefined;
export {};
