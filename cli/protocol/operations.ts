import * as field from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { boolean, choice, described, type Fields, integer, list, object, string } from "./schema.ts";
import {
  CLIPBOARD_FORMATS,
  DESKTOP_BUTTONS,
  DESKTOP_CLICKS,
  DESKTOP_DIRECTIONS,
  DESKTOP_KEYS,
  DESKTOP_MODIFIERS,
  DESKTOP_SELECTIONS,
  PERMISSIONS,
} from "./vocabulary.ts";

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

const { app, text, window, where, control, place, query, actionOptions, ocrOptions, timeout_ms } = field;
const WHERE = ["snapshot", "app"] as const;
const TARGET = ["target", "app"] as const;
const CONTROL = ["element", "selector", "label"] as const;

const imageFormat = choice(["png", "jpeg"]);
const encoding = { format: imageFormat, quality: integer(1, 100), max_side: integer(16, 16_384) };
const secure = described("Needed for a password field", boolean);

function ofKind<const Kind extends Operation["kind"]>(kind: Kind) {
  return <R extends Fields, O extends Fields>(summary: string, required: R, optional: O, ...oneOf: Group[]) =>
    ({ kind, summary, required, optional, oneOf }) as const;
}

const [read, action, host, user] = [ofKind("read"), ofKind("action"), ofKind("host"), ofKind("user")];

/** An action inside one window. */
const input = <R extends Fields, O extends Fields>(
  summary: string,
  required: R,
  optional: O,
  ...oneOf: Group[]
) => action(summary, required, { ...where, ...optional, ...actionOptions }, WHERE, ...oneOf);

const onApp = <R extends Fields>(summary: string, required: R) =>
  action(summary, required, { target: field.appTarget, app, timeout_ms, ...actionOptions }, TARGET);

const onWindow = <R extends Fields>(summary: string, required: R) =>
  action(summary, required, { target: field.windowTarget, app, window, ...actionOptions }, TARGET);

/**
 * Every request that a host takes: its summary, its required fields, its optional fields, and its `oneOf`.
 * Validation, request types and the MCP tools come from here.
 */
export const OPERATIONS = {
  apps: read("List running apps and whether each is allowed", {}, { query: field.nonblank(256) }),
  windows: read("List an app's windows", {}, { pid: field.pid, app }, ["pid", "app"]),
  observe: read(
    "Take a snapshot of what one window shows",
    { app },
    {
      window,
      find: described("Keep only this selector's matches", field.selector),
      within: field.within,
      interactive: described("Controls only", boolean),
      depth: integer(1, LIMITS.treeDepth),
      max: integer(1, LIMITS.treeNodes),
      screenshot: imageFormat,
      max_side: encoding.max_side,
      annotate: described("Draw element ids on the screenshot", boolean),
      pixels: described("A screenshot and no elements", boolean),
      diff: described("Add what changed since this snapshot_id", field.snapshot),
      offscreen: described("Also what is scrolled out of view", boolean),
      ...ocrOptions,
      keep: described("When false, the host keeps no snapshot to act on", boolean),
      attributes: described("Add each element's native attributes", boolean),
      reusable: described("Actions do not spend it; each still checks its element again", boolean),
      timeout_ms,
    },
  ),
  inspect: read(
    "Take a snapshot of one window, with attributes and a PNG at one pixel per point",
    { pid: field.pid, window: field.windowId },
    { mode: choice(["accessibility", "pixels"]), ...encoding },
  ),
  find: read(
    "List every match, also those scrolled out of view",
    { app },
    { window, ...query, ...ocrOptions, max: integer(1, LIMITS.treeNodes), reusable: boolean, timeout_ms },
    ["selector", "label"],
  ),
  wait: read(
    "Wait until an element appears, goes or has a value",
    { app },
    { window, ...query, ...ocrOptions, gone: boolean, value: text(0), timeout_ms, reusable: boolean },
    ["selector", "label"],
  ),
  watch: read(
    "Start watching an app; then give the watch_id to get what has changed",
    {},
    { app, window, ...query, offscreen: boolean, watch_id: string(1, 256), stop: boolean, timeout_ms },
    ["app", "watch_id"],
  ),
  read: read(
    "Read the whole text of an element or window, or a table's rows",
    {},
    {
      ...where,
      ...control,
      ...ocrOptions,
      rows: field.rowCursor,
      selection: described("Only what is selected", boolean),
    },
    WHERE,
  ),
  screenshot: read("Capture one window", { app }, { window, ...encoding }),
  menus: read(
    "List an app's menu tree",
    {},
    {
      target: field.appTarget,
      app,
      path: field.menuPath,
      open: described("When false, menus that fill only as they open are left closed", boolean),
    },
    TARGET,
  ),
  "clipboard-read": read(
    "Read the clipboard",
    {},
    {
      format: choice(CLIPBOARD_FORMATS),
      whole_as: described(
        "Gives an image at its full size, in this format, where it would be a preview",
        imageFormat,
      ),
    },
  ),
  snapshot: read("Return a snapshot as it was taken", { snapshot: field.snapshot }, {}),

  click: input(
    "Click an element or a point",
    {},
    {
      ...place,
      ...ocrOptions,
      kind: choice(DESKTOP_CLICKS),
      modifiers: described("Keys to hold: shift, mod", list(string(1, 16), 1, 4)),
    },
  ),
  hover: input("Move the pointer over an element or a point", {}, { ...place, ...ocrOptions }),
  scroll: input(
    "Turn the wheel over an element or a point",
    { direction: choice(DESKTOP_DIRECTIONS) },
    { ...place, ...ocrOptions, amount: integer(1, 20) },
  ),
  drag: input(
    "Drag from one element or point to another",
    { from: field.dragEnd, to: field.dragEnd },
    {
      ...ocrOptions,
      button: choice(DESKTOP_BUTTONS),
      duration_ms: integer(1, 10_000),
      to_app: app,
      to_window: window,
    },
  ),
  type: input("Replace a field's value", { text: text(0) }, { ...control, secure }),
  insert: input(
    "Insert text at the caret",
    { text: text(1) },
    { secure, method: choice(["paste", "keys"]), char_delay_ms: integer(0, 250) },
  ),
  select: input(
    "Select text in a field",
    { text: text(1) },
    { ...control, prefix: string(0, 2048), suffix: string(0, 2048), selection: choice(DESKTOP_SELECTIONS) },
  ),
  set: input(
    "Set a checkbox to on or off, a slider to a number, a list to an option, or a row to expanded, collapsed, selected or unselected",
    { value: text(0) },
    control,
  ),
  fill: input(
    "Set several controls, read them all back, then press submit",
    {
      fields: list(object({ selector: field.selector, value: text(0) }), 1, LIMITS.formFields),
    },
    { submit: described("A selector", field.selector), within: field.within, secure },
  ),
  perform: input("Run an action that the element lists, or focus", { action: field.nonblank(256) }, control),
  choose: input("Choose a file in the app's Open or Save dialog", { path: field.filePath }, {}),
  key: input(
    "Press key chords",
    {},
    {
      chords: described("For example: mod+s, enter", list(string(1, 64), 1, LIMITS.chords)),
      key: choice(DESKTOP_KEYS),
      modifiers: list(choice(DESKTOP_MODIFIERS), 0, 4, { uniqueItems: true }),
    },
    ["chords", "key"],
  ),

  menu: onApp("Choose a menu item by its titles", { path: field.menuPath }),
  activate: onApp("Bring an app to the front", {}),
  quit: onApp("Ask an app to quit", {}),
  focus: onWindow("Bring a window to the front", {}),
  minimize: onWindow("Minimize a window", {}),
  restore: onWindow("Restore a minimized or maximized window", {}),
  maximize: onWindow("Make a window fill the screen", {}),
  hide: onWindow("Hide all of an app's windows", {}),
  close: onWindow("Ask a window to close", {}),
  move: onWindow("Move a window", { position: field.position }),
  resize: onWindow("Resize a window", { size: field.size }),
  launch: action(
    "Start an app and wait for its window",
    {},
    {
      application: field.application,
      app,
      args: field.args,
      background: boolean,
      env: field.env,
      timeout_ms,
      ...actionOptions,
    },
    ["application", "app"],
  ),
  open: action(
    "Open a file or URL in an allowed app",
    { item: field.item },
    { application: field.application, app, env: field.env, timeout_ms, ...actionOptions },
  ),
  "clipboard-write": action(
    "Put text, an image or files on the clipboard",
    {},
    {
      format: choice(["image", "files"]),
      text: text(0),
      path: field.filePath,
      image: described("Base64", string(1, LIMITS.requestBytes)),
      paths: list(field.filePath, 1, 32),
      once: actionOptions.once,
    },
    ["text", "path", "image", "paths"],
  ),

  pointed: user(
    "Describe the app's control that is under the pointer",
    { app },
    {
      offscreen: described("The selector also tells it from what is scrolled out of view", boolean),
    },
  ),
  record: user(
    "Start to record the user's input to these apps, or wait for a recording's next steps",
    {},
    { apps: list(app, 1, LIMITS.recordedApps), recording_id: string(1, 256), end: boolean },
    ["apps", "recording_id"],
  ),

  status: host("Describe the host", {}, {}),
  reload: host("Take in rules that were added to the group files", {}, {}),
  report: host("Give an app's raw tree for a bug report", { app }, { show_text: boolean }),
  checks: host("Check what the driver needs", {}, {}),
  permission: host("Ask the system for a permission", { permission: choice(PERMISSIONS) }, {}),
  identify: host("List the running and installed apps, or those that a name fits", {}, { app }),
  log: host(
    "Read the journal of actions",
    {},
    {
      app,
      since_ms: integer(0, Number.MAX_SAFE_INTEGER),
      limit: integer(1, 100_000),
      once: actionOptions.once,
    },
  ),
  forget: host("Free a once key, so that its action can be sent again", { once: actionOptions.once }, {}),
} as const satisfies Record<string, Operation>;

/** Groups of fields of which no request, and no end of a drag, has two. */
export const EXCLUSIVE_FIELDS = [
  [...CONTROL, "point", "at", "pixel"],
  ["within", "element", "point", "at", "pixel"],
  ["application", "app"],
  ["gone", "value"],
] as const;

/** A field, and the fields of which it needs one beside it. */
export const DEPENDENT_FIELDS = {
  element: ["snapshot"],
  point: ["snapshot"],
  role: ["label"],
  window: ["app", "pid"],
  annotate: ["screenshot"],
  stop: ["watch_id"],
  end: ["recording_id"],
} as const;
