import { type Fields } from "./schema.ts";
export interface Operation {
    /**
     * A `read` looks at apps, an `action` may change them, and `host` concerns the host alone.
     * A `user` operation watches the person at the desktop, and only a command offers it.
     */
    kind: "read" | "action" | "host" | "user";
    summary: string;
    required: Fields;
    optional: Fields;
    /** Groups of optional fields of which a request has exactly one. */
    oneOf?: readonly (readonly string[])[];
}
/** Every request that a host takes. Validation, request types and the MCP tools come from here. */
export declare const OPERATIONS: {
    readonly apps: {
        readonly kind: "read";
        readonly summary: "List running apps and whether each is allowed";
        readonly required: {};
        readonly optional: {
            readonly query: import("./schema.ts").Schema<string>;
        };
    };
    readonly windows: {
        readonly kind: "read";
        readonly summary: "List an app's windows";
        readonly required: {};
        readonly optional: {
            readonly pid: import("./schema.ts").Schema<number>;
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["pid", "app"]];
    };
    readonly observe: {
        readonly kind: "read";
        readonly summary: "Take a snapshot of what one window shows";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly ocr: import("./schema.ts").Schema<boolean>;
            readonly ocr_languages: import("./schema.ts").Schema<string[]>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly find: import("./schema.ts").Schema<string>;
            readonly within: import("./schema.ts").Schema<string>;
            readonly interactive: import("./schema.ts").Schema<boolean>;
            readonly depth: import("./schema.ts").Schema<number>;
            readonly max: import("./schema.ts").Schema<number>;
            readonly screenshot: import("./schema.ts").Schema<"jpeg" | "png">;
            readonly max_side: import("./schema.ts").Schema<number>;
            readonly annotate: import("./schema.ts").Schema<boolean>;
            readonly pixels: import("./schema.ts").Schema<boolean>;
            readonly diff: import("./schema.ts").Schema<string>;
            readonly offscreen: import("./schema.ts").Schema<boolean>;
            readonly keep: import("./schema.ts").Schema<boolean>;
            readonly attributes: import("./schema.ts").Schema<boolean>;
            readonly reusable: import("./schema.ts").Schema<boolean>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
    };
    readonly inspect: {
        readonly kind: "read";
        readonly summary: "Take a snapshot of one window, with attributes and a PNG at one pixel per point";
        readonly required: {
            readonly pid: import("./schema.ts").Schema<number>;
            readonly window: import("./schema.ts").Schema<number>;
        };
        readonly optional: {
            readonly format: import("./schema.ts").Schema<"jpeg" | "png">;
            readonly quality: import("./schema.ts").Schema<number>;
            readonly max_side: import("./schema.ts").Schema<number>;
            readonly mode: import("./schema.ts").Schema<"accessibility" | "pixels">;
        };
    };
    readonly find: {
        readonly kind: "read";
        readonly summary: "List every match, also those scrolled out of view";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly selector: import("./schema.ts").Schema<string>;
            readonly label: import("./schema.ts").Schema<string>;
            readonly role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            readonly within: import("./schema.ts").Schema<string>;
            readonly ocr: import("./schema.ts").Schema<boolean>;
            readonly ocr_languages: import("./schema.ts").Schema<string[]>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly max: import("./schema.ts").Schema<number>;
            readonly reusable: import("./schema.ts").Schema<boolean>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["selector", "label"]];
    };
    readonly wait: {
        readonly kind: "read";
        readonly summary: "Wait until an element appears, goes or has a value";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly selector: import("./schema.ts").Schema<string>;
            readonly label: import("./schema.ts").Schema<string>;
            readonly role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            readonly within: import("./schema.ts").Schema<string>;
            readonly ocr: import("./schema.ts").Schema<boolean>;
            readonly ocr_languages: import("./schema.ts").Schema<string[]>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly gone: import("./schema.ts").Schema<boolean>;
            readonly value: import("./schema.ts").Schema<string>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
            readonly reusable: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: readonly [readonly ["selector", "label"]];
    };
    readonly watch: {
        readonly kind: "read";
        readonly summary: "Start watching an app; then give the watch_id to get what has changed";
        readonly required: {};
        readonly optional: {
            readonly selector: import("./schema.ts").Schema<string>;
            readonly label: import("./schema.ts").Schema<string>;
            readonly role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            readonly within: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly offscreen: import("./schema.ts").Schema<boolean>;
            readonly watch_id: import("./schema.ts").Schema<string>;
            readonly stop: import("./schema.ts").Schema<boolean>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["app", "watch_id"]];
    };
    readonly read: {
        readonly kind: "read";
        readonly summary: "Read the whole text of an element or window, or a table's rows";
        readonly required: {};
        readonly optional: {
            readonly selector: import("./schema.ts").Schema<string>;
            readonly label: import("./schema.ts").Schema<string>;
            readonly role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            readonly within: import("./schema.ts").Schema<string>;
            readonly element: import("./schema.ts").Schema<string>;
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
            readonly ocr: import("./schema.ts").Schema<boolean>;
            readonly ocr_languages: import("./schema.ts").Schema<string[]>;
            readonly rows: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                from: import("./schema.ts").Schema<number>;
            }, {
                total: import("./schema.ts").Schema<number>;
            }>>;
            readonly selection: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"]];
    };
    readonly screenshot: {
        readonly kind: "read";
        readonly summary: "Capture one window";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly format: import("./schema.ts").Schema<"jpeg" | "png">;
            readonly quality: import("./schema.ts").Schema<number>;
            readonly max_side: import("./schema.ts").Schema<number>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
    };
    readonly menus: {
        readonly kind: "read";
        readonly summary: "List an app's menu tree";
        readonly required: {};
        readonly optional: {
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly path: import("./schema.ts").Schema<string[]>;
            readonly open: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly "clipboard-read": {
        readonly kind: "read";
        readonly summary: "Read the clipboard";
        readonly required: {};
        readonly optional: {
            readonly format: import("./schema.ts").Schema<"files" | "image" | "text">;
        };
    };
    readonly snapshot: {
        readonly kind: "read";
        readonly summary: "Return a snapshot as it was taken";
        readonly required: {
            readonly snapshot: import("./schema.ts").Schema<string>;
        };
        readonly optional: {};
    };
    readonly click: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            point: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            at: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            pixel: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            kind: import("./schema.ts").Schema<"double" | "middle" | "right" | "single" | "triple">;
            modifiers: import("./schema.ts").Schema<string[]>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly hover: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            point: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            at: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            pixel: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly scroll: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            direction: import("./schema.ts").Schema<"down" | "left" | "right" | "up">;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            point: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            at: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            pixel: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            amount: import("./schema.ts").Schema<number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly drag: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            from: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{}, {
                selector: import("./schema.ts").Schema<string>;
                label: import("./schema.ts").Schema<string>;
                role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
                within: import("./schema.ts").Schema<string>;
                element: import("./schema.ts").Schema<string>;
                point: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                at: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                pixel: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            }>>;
            to: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{}, {
                selector: import("./schema.ts").Schema<string>;
                label: import("./schema.ts").Schema<string>;
                role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
                within: import("./schema.ts").Schema<string>;
                element: import("./schema.ts").Schema<string>;
                point: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                at: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                pixel: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            }>>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            button: import("./schema.ts").Schema<"left" | "right">;
            duration_ms: import("./schema.ts").Schema<number>;
            to_app: import("./schema.ts").Schema<string>;
            to_window: import("./schema.ts").Schema<string | number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly type: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            secure: import("./schema.ts").Schema<boolean>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly insert: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            secure: import("./schema.ts").Schema<boolean>;
            method: import("./schema.ts").Schema<"keys" | "paste">;
            char_delay_ms: import("./schema.ts").Schema<number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly select: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            prefix: import("./schema.ts").Schema<string>;
            suffix: import("./schema.ts").Schema<string>;
            selection: import("./schema.ts").Schema<"cursor_after" | "cursor_before" | "text">;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly set: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            value: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly fill: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            fields: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                selector: import("./schema.ts").Schema<string>;
                value: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>[]>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            submit: import("./schema.ts").Schema<string>;
            within: import("./schema.ts").Schema<string>;
            secure: import("./schema.ts").Schema<boolean>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly perform: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            action: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly choose: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            path: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly key: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly snapshot: import("./schema.ts").Schema<string>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            chords: import("./schema.ts").Schema<string[]>;
            key: import("./schema.ts").Schema<"0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "a" | "b" | "backspace" | "c" | "d" | "delete" | "down" | "e" | "end" | "enter" | "escape" | "f" | "f1" | "f10" | "f11" | "f12" | "f2" | "f3" | "f4" | "f5" | "f6" | "f7" | "f8" | "f9" | "g" | "h" | "home" | "i" | "j" | "k" | "l" | "left" | "m" | "n" | "o" | "p" | "pagedown" | "pageup" | "q" | "r" | "right" | "s" | "space" | "t" | "tab" | "u" | "up" | "v" | "w" | "x" | "y" | "z">;
            modifiers: import("./schema.ts").Schema<("command" | "control" | "option" | "shift")[]>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["snapshot", "app"], ...(readonly string[])[]];
    };
    readonly menu: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            path: import("./schema.ts").Schema<string[]>;
        };
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly activate: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly quit: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly focus: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly minimize: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly restore: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly maximize: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly hide: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly close: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly move: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            position: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                x: import("./schema.ts").Schema<number>;
                y: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
        };
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly resize: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            size: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                width: import("./schema.ts").Schema<number>;
                height: import("./schema.ts").Schema<number>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
        };
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
                window_id: import("./schema.ts").Schema<number>;
                bounds: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                    x: import("./schema.ts").Schema<number>;
                    y: import("./schema.ts").Schema<number>;
                    width: import("./schema.ts").Schema<number>;
                    height: import("./schema.ts").Schema<number>;
                }, Record<never, import("./schema.ts").Schema<unknown>>>>;
                is_minimized: import("./schema.ts").Schema<boolean>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: readonly [readonly ["target", "app"]];
    };
    readonly launch: {
        readonly kind: "action";
        readonly summary: "Start an app and wait for its window";
        readonly required: {};
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly application: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                bundle_id: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly args: import("./schema.ts").Schema<string[]>;
            readonly background: import("./schema.ts").Schema<boolean>;
            readonly env: import("./schema.ts").Schema<string[]>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: readonly [readonly ["application", "app"]];
    };
    readonly open: {
        readonly kind: "action";
        readonly summary: "Open a file or URL in an allowed app";
        readonly required: {
            readonly item: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                url: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
        };
        readonly optional: {
            readonly observe: import("./schema.ts").Schema<boolean>;
            readonly once: import("./schema.ts").Schema<string>;
            readonly application: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                bundle_id: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            readonly app: import("./schema.ts").Schema<string>;
            readonly env: import("./schema.ts").Schema<string[]>;
            readonly timeout_ms: import("./schema.ts").Schema<number>;
        };
    };
    readonly "clipboard-write": {
        readonly kind: "action";
        readonly summary: "Put text, an image or files on the clipboard";
        readonly required: {};
        readonly optional: {
            readonly format: import("./schema.ts").Schema<"files" | "image">;
            readonly text: import("./schema.ts").Schema<string>;
            readonly path: import("./schema.ts").Schema<string>;
            readonly image: import("./schema.ts").Schema<string>;
            readonly paths: import("./schema.ts").Schema<string[]>;
            readonly once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: readonly [readonly ["text", "path", "image", "paths"]];
    };
    readonly pointed: {
        readonly kind: "user";
        readonly summary: "Describe the app's control that is under the pointer";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly offscreen: import("./schema.ts").Schema<boolean>;
        };
    };
    readonly record: {
        readonly kind: "user";
        readonly summary: "Start to record the user's input to these apps, or wait for a recording's next steps";
        readonly required: {};
        readonly optional: {
            readonly apps: import("./schema.ts").Schema<string[]>;
            readonly recording_id: import("./schema.ts").Schema<string>;
            readonly end: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: readonly [readonly ["apps", "recording_id"]];
    };
    readonly status: {
        readonly kind: "host";
        readonly summary: "Describe the host";
        readonly required: {};
        readonly optional: {};
    };
    readonly reload: {
        readonly kind: "host";
        readonly summary: "Take in rules that were added to the group files";
        readonly required: {};
        readonly optional: {};
    };
    readonly report: {
        readonly kind: "host";
        readonly summary: "Give an app's raw tree for a bug report";
        readonly required: {
            readonly app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            readonly show_text: import("./schema.ts").Schema<boolean>;
        };
    };
    readonly checks: {
        readonly kind: "host";
        readonly summary: "Check what the driver needs";
        readonly required: {};
        readonly optional: {};
    };
    readonly permission: {
        readonly kind: "host";
        readonly summary: "Ask the system for a permission";
        readonly required: {
            readonly permission: import("./schema.ts").Schema<"accessibility" | "eventSynthesizing" | "screenRecording">;
        };
        readonly optional: {};
    };
    readonly identify: {
        readonly kind: "host";
        readonly summary: "List the running and installed apps, or those that a name fits";
        readonly required: {};
        readonly optional: {
            readonly app: import("./schema.ts").Schema<string>;
        };
    };
    readonly log: {
        readonly kind: "host";
        readonly summary: "Read the journal of actions";
        readonly required: {};
        readonly optional: {
            readonly app: import("./schema.ts").Schema<string>;
            readonly since_ms: import("./schema.ts").Schema<number>;
            readonly limit: import("./schema.ts").Schema<number>;
            readonly once: import("./schema.ts").Schema<string>;
        };
    };
    readonly forget: {
        readonly kind: "host";
        readonly summary: "Free a once key, so that its action can be sent again";
        readonly required: {
            readonly once: import("./schema.ts").Schema<string>;
        };
        readonly optional: {};
    };
};
/** Groups of fields of which no request, and no end of a drag, has two. */
export declare const EXCLUSIVE_FIELDS: readonly [readonly ["element", "selector", "label", "point", "at", "pixel"], readonly ["within", "element", "point", "at", "pixel"], readonly ["application", "app"], readonly ["gone", "value"]];
/** A field, and the fields of which it needs one beside it. */
export declare const DEPENDENT_FIELDS: {
    readonly element: readonly ["snapshot"];
    readonly point: readonly ["snapshot"];
    readonly role: readonly ["label"];
    readonly window: readonly ["app", "pid"];
    readonly annotate: readonly ["screenshot"];
    readonly stop: readonly ["watch_id"];
    readonly end: readonly ["recording_id"];
};
