export declare const nonblank: (most: number) => import("./schema.ts").Schema<string>;
/** What is typed, set, sought or copied. */
export declare const text: (least: 0 | 1) => import("./schema.ts").Schema<string>;
export declare const pid: import("./schema.ts").Schema<number>;
export declare const windowId: import("./schema.ts").Schema<number>;
export declare const app: import("./schema.ts").Schema<string>;
export declare const window: import("./schema.ts").Schema<string | number>;
export declare const snapshot: import("./schema.ts").Schema<string>;
export declare const selector: import("./schema.ts").Schema<string>;
export declare const timeout_ms: import("./schema.ts").Schema<number>;
export declare const menuPath: import("./schema.ts").Schema<string[]>;
export declare const filePath: import("./schema.ts").Schema<string>;
export declare const position: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    x: import("./schema.ts").Schema<number>;
    y: import("./schema.ts").Schema<number>;
}, Record<never, import("./schema.ts").Schema<unknown>>>>;
export declare const size: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    width: import("./schema.ts").Schema<number>;
    height: import("./schema.ts").Schema<number>;
}, Record<never, import("./schema.ts").Schema<unknown>>>>;
export declare const appTarget: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    pid: import("./schema.ts").Schema<number>;
    process_start_identity_decimal: import("./schema.ts").Schema<string>;
}, Record<never, import("./schema.ts").Schema<unknown>>>>;
export declare const windowTarget: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
export declare const application: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    path: import("./schema.ts").Schema<string>;
}, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
    bundle_id: import("./schema.ts").Schema<string>;
}, Record<never, import("./schema.ts").Schema<unknown>>>>;
export declare const item: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    path: import("./schema.ts").Schema<string>;
}, Record<never, import("./schema.ts").Schema<unknown>>> | import("./schema.ts").Shape<{
    url: import("./schema.ts").Schema<string>;
}, Record<never, import("./schema.ts").Schema<unknown>>>>;
/** Words for the command line of an app that is launched. */
export declare const args: import("./schema.ts").Schema<string[]>;
/** The caller's environment, for an app that it starts. */
export declare const env: import("./schema.ts").Schema<string[]>;
export declare const rowCursor: import("./schema.ts").Schema<import("./schema.ts").Shape<{
    from: import("./schema.ts").Schema<number>;
}, {
    total: import("./schema.ts").Schema<number>;
}>>;
export declare const within: import("./schema.ts").Schema<string>;
/** Finds elements: by selector, or by a label that is never parsed. */
export declare const query: {
    selector: import("./schema.ts").Schema<string>;
    label: import("./schema.ts").Schema<string>;
    role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
    within: import("./schema.ts").Schema<string>;
};
/** Names one element. */
export declare const control: {
    selector: import("./schema.ts").Schema<string>;
    label: import("./schema.ts").Schema<string>;
    role: import("./schema.ts").Schema<"alert" | "button" | "canvas" | "cell" | "checkbox" | "columnHeader" | "comboBox" | "dialog" | "document" | "group" | "heading" | "image" | "link" | "list" | "listItem" | "menu" | "menuBar" | "menuItem" | "other" | "progressBar" | "radioButton" | "row" | "rowHeader" | "scrollArea" | "scrollBar" | "separator" | "slider" | "spinButton" | "staticText" | "statusBar" | "switch" | "tab" | "tabList" | "table" | "terminal" | "textField" | "toolbar" | "tooltip" | "tree" | "treeItem" | "window">;
    within: import("./schema.ts").Schema<string>;
    element: import("./schema.ts").Schema<string>;
};
/** Names one element or one point. */
export declare const place: {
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
};
export declare const dragEnd: import("./schema.ts").Schema<import("./schema.ts").Shape<{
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
/** The window to act in: a snapshot's, or an app's as it is now. */
export declare const where: {
    snapshot: import("./schema.ts").Schema<string>;
    app: import("./schema.ts").Schema<string>;
    window: import("./schema.ts").Schema<string | number>;
    timeout_ms: import("./schema.ts").Schema<number>;
};
/** Taken by the requests that can use text that was read from pixels. */
export declare const ocrOptions: {
    ocr: import("./schema.ts").Schema<boolean>;
    ocr_languages: import("./schema.ts").Schema<string[]>;
};
/** Taken by every action. */
export declare const actionOptions: {
    observe: import("./schema.ts").Schema<boolean>;
    once: import("./schema.ts").Schema<string>;
};
/** Taken by every request: ids that narrow the allow list. They never widen it. */
export declare const narrowing: {
    only_apps: import("./schema.ts").Schema<string[]>;
};
