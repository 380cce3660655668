import { type Fields } from "./schema.ts";
type Group = readonly string[];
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
    oneOf: Group[];
}
/**
 * Every request that a host takes: its summary, its required fields, its optional fields, and its `oneOf`.
 * Validation, request types and the MCP tools come from here.
 */
export declare const OPERATIONS: {
    readonly apps: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            query: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly windows: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            pid: import("./schema.ts").Schema<number>;
            app: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly observe: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            window: import("./schema.ts").Schema<string | number>;
            find: import("./schema.ts").Schema<string>;
            within: import("./schema.ts").Schema<string>;
            interactive: import("./schema.ts").Schema<boolean>;
            depth: import("./schema.ts").Schema<number>;
            max: import("./schema.ts").Schema<number>;
            screenshot: import("./schema.ts").Schema<"jpeg" | "png">;
            max_side: import("./schema.ts").Schema<number>;
            annotate: import("./schema.ts").Schema<boolean>;
            pixels: import("./schema.ts").Schema<boolean>;
            diff: import("./schema.ts").Schema<string>;
            offscreen: import("./schema.ts").Schema<boolean>;
            keep: import("./schema.ts").Schema<boolean>;
            attributes: import("./schema.ts").Schema<boolean>;
            reusable: import("./schema.ts").Schema<boolean>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly inspect: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            pid: import("./schema.ts").Schema<number>;
            window: import("./schema.ts").Schema<number>;
        };
        readonly optional: {
            format: import("./schema.ts").Schema<"jpeg" | "png">;
            quality: import("./schema.ts").Schema<number>;
            max_side: import("./schema.ts").Schema<number>;
            mode: import("./schema.ts").Schema<"accessibility" | "pixels">;
        };
        readonly oneOf: Group[];
    };
    readonly find: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            window: import("./schema.ts").Schema<string | number>;
            max: import("./schema.ts").Schema<number>;
            reusable: import("./schema.ts").Schema<boolean>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly wait: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            window: import("./schema.ts").Schema<string | number>;
            gone: import("./schema.ts").Schema<boolean>;
            value: import("./schema.ts").Schema<string>;
            timeout_ms: import("./schema.ts").Schema<number>;
            reusable: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly watch: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            offscreen: import("./schema.ts").Schema<boolean>;
            watch_id: import("./schema.ts").Schema<string>;
            stop: import("./schema.ts").Schema<boolean>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly read: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            selector: import("./schema.ts").Schema<string>;
            label: import("./schema.ts").Schema<string>;
            role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
            within: import("./schema.ts").Schema<string>;
            element: import("./schema.ts").Schema<string>;
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
            ocr: import("./schema.ts").Schema<boolean>;
            ocr_languages: import("./schema.ts").Schema<string[]>;
            rows: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                from: import("./schema.ts").Schema<number>;
            }, {
                total: import("./schema.ts").Schema<number>;
            }>>;
            selection: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly screenshot: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            format: import("./schema.ts").Schema<"jpeg" | "png">;
            quality: import("./schema.ts").Schema<number>;
            max_side: import("./schema.ts").Schema<number>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly menus: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            path: import("./schema.ts").Schema<string[]>;
            open: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly "clipboard-read": {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            format: import("./schema.ts").Schema<"files" | "image" | "text">;
            whole_as: import("./schema.ts").Schema<"jpeg" | "png">;
        };
        readonly oneOf: Group[];
    };
    readonly snapshot: {
        readonly kind: "read";
        readonly summary: string;
        readonly required: {
            snapshot: import("./schema.ts").Schema<string>;
        };
        readonly optional: {};
        readonly oneOf: Group[];
    };
    readonly click: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly hover: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly scroll: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            direction: import("./schema.ts").Schema<"down" | "left" | "right" | "up">;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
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
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly type: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly insert: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            secure: import("./schema.ts").Schema<boolean>;
            method: import("./schema.ts").Schema<"keys" | "paste">;
            char_delay_ms: import("./schema.ts").Schema<number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly select: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            text: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly set: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            value: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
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
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            submit: import("./schema.ts").Schema<string>;
            within: import("./schema.ts").Schema<string>;
            secure: import("./schema.ts").Schema<boolean>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly perform: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            action: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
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
        readonly oneOf: Group[];
    };
    readonly choose: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            path: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly key: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            snapshot: import("./schema.ts").Schema<string>;
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
            timeout_ms: import("./schema.ts").Schema<number>;
        } & {
            chords: import("./schema.ts").Schema<string[]>;
            key: import("./schema.ts").Schema<"0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "a" | "b" | "backspace" | "c" | "d" | "delete" | "down" | "e" | "end" | "enter" | "escape" | "f" | "f1" | "f10" | "f11" | "f12" | "f2" | "f3" | "f4" | "f5" | "f6" | "f7" | "f8" | "f9" | "g" | "h" | "home" | "i" | "j" | "k" | "l" | "left" | "m" | "n" | "o" | "p" | "pagedown" | "pageup" | "q" | "r" | "right" | "s" | "space" | "t" | "tab" | "u" | "up" | "v" | "w" | "x" | "y" | "z">;
            modifiers: import("./schema.ts").Schema<("command" | "control" | "option" | "shift")[]>;
        } & {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly menu: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            path: import("./schema.ts").Schema<string[]>;
        };
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly activate: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly quit: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                pid: import("./schema.ts").Schema<number>;
                process_start_identity_decimal: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly focus: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly minimize: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly restore: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly maximize: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly hide: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly close: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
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
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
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
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            target: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
            app: import("./schema.ts").Schema<string>;
            window: import("./schema.ts").Schema<string | number>;
        };
        readonly oneOf: Group[];
    };
    readonly launch: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            application: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                bundle_id: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            args: import("./schema.ts").Schema<string[]>;
            background: import("./schema.ts").Schema<boolean>;
            env: import("./schema.ts").Schema<string[]>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly open: {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {
            item: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                url: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
        };
        readonly optional: {
            observe: import("./schema.ts").Schema<boolean>;
            once: import("./schema.ts").Schema<string>;
            application: import("./schema.ts").Schema<import("./schema.ts").Shape<{
                path: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
                bundle_id: import("./schema.ts").Schema<string>;
            }, Record<never, import("./schema.ts").Schema<unknown>>>>;
            app: import("./schema.ts").Schema<string>;
            env: import("./schema.ts").Schema<string[]>;
            timeout_ms: import("./schema.ts").Schema<number>;
        };
        readonly oneOf: Group[];
    };
    readonly "clipboard-write": {
        readonly kind: "action";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            format: import("./schema.ts").Schema<"files" | "image">;
            text: import("./schema.ts").Schema<string>;
            path: import("./schema.ts").Schema<string>;
            image: import("./schema.ts").Schema<string>;
            paths: import("./schema.ts").Schema<string[]>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly pointed: {
        readonly kind: "user";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            offscreen: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly record: {
        readonly kind: "user";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            apps: import("./schema.ts").Schema<string[]>;
            recording_id: import("./schema.ts").Schema<string>;
            end: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly status: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {};
        readonly optional: {};
        readonly oneOf: Group[];
    };
    readonly reload: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {};
        readonly optional: {};
        readonly oneOf: Group[];
    };
    readonly report: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly optional: {
            show_text: import("./schema.ts").Schema<boolean>;
        };
        readonly oneOf: Group[];
    };
    readonly checks: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {};
        readonly optional: {};
        readonly oneOf: Group[];
    };
    readonly permission: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {
            permission: import("./schema.ts").Schema<"accessibility" | "eventSynthesizing" | "screenRecording">;
        };
        readonly optional: {};
        readonly oneOf: Group[];
    };
    readonly identify: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            app: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly log: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {};
        readonly optional: {
            app: import("./schema.ts").Schema<string>;
            since_ms: import("./schema.ts").Schema<number>;
            limit: import("./schema.ts").Schema<number>;
            once: import("./schema.ts").Schema<string>;
        };
        readonly oneOf: Group[];
    };
    readonly forget: {
        readonly kind: "host";
        readonly summary: string;
        readonly required: {
            once: import("./schema.ts").Schema<string>;
        };
        readonly optional: {};
        readonly oneOf: Group[];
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
export {};
