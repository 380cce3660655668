// Builders for what macOS apps expose. A frame is [x, y, width, height] in screen points.

export const element = (AXRole, frame, more = {}) => ({ AXRole, frame, ...more });

export const group = (frame, children, more = {}) => element("AXGroup", frame, { children, ...more });

export const staticText = (AXValue, frame, more = {}) => element("AXStaticText", frame, { AXValue, ...more });

export const button = (AXTitle, frame, more = {}) =>
  element("AXButton", frame, { AXTitle, AXEnabled: true, actions: ["AXPress"], ...more });

export const textField = (AXValue, frame, more = {}) =>
  element("AXTextField", frame, {
    AXValue,
    AXEnabled: true,
    AXFocused: false,
    AXSelectedTextRange: [AXValue.length, 0],
    actions: ["AXConfirm", "AXShowMenu"],
    settable: ["AXValue", "AXFocused", "AXSelectedTextRange"],
    ...more,
  });

export function appWindow(AXTitle, windowId, frame, children, more = {}) {
  const close = button("", [frame[0] + 8, frame[1] + 6, 14, 16], { AXSubrole: "AXCloseButton" });
  return element("AXWindow", frame, {
    AXSubrole: "AXStandardWindow",
    AXTitle,
    AXModal: false,
    AXMinimized: false,
    windowId,
    actions: ["AXRaise"],
    settable: ["AXMain", "AXMinimized", "AXPosition", "AXSize"],
    children: [...children, close],
    ...more,
  });
}

/** `{ on: shows("sheet") }` makes a press bring up the element with that id. */
export const shows = (id, more = {}) => ({ AXPress: { set: { [id]: { absent: false } }, ...more } });
export const hides = (id) => ({ AXPress: { set: { [id]: { absent: true } } } });

export const menuItem = (AXTitle, more = {}) =>
  element("AXMenuItem", undefined, {
    AXTitle,
    AXEnabled: true,
    actions: ["AXCancel", "AXPress", "AXPick"],
    ...more,
  });

export const separator = () => menuItem("", { AXEnabled: false });

export const shortcut = (AXMenuItemCmdChar, AXMenuItemCmdModifiers = 0) => ({
  AXMenuItemCmdChar,
  AXMenuItemCmdModifiers,
});

let lastMenuWindow = 9000;
/** The pid that owns the menu bar's window. */
const WINDOW_SERVER = 5_000_000;

/** Closed until its owner is pressed; `x` and `y` are where it then opens. */
export function menu([x, y], items, more = {}) {
  const children = items.map((item, index) => ({ ...item, frame: [x, y + 22 * index, 200, 22] }));
  const windowId = ++lastMenuWindow;
  return element("AXMenu", [x, y, 200, 22 * items.length], {
    windowId,
    actions: ["AXCancel"],
    children,
    ...more,
  });
}

export const submenu = (title, items) => menuItem(title, { children: [menu([500, 60], items)] });

/** The Apple menu and the app's own, then `menus`, which maps titles to items. */
export function menuBar(app, menus = {}) {
  const all = {
    Apple: [menuItem("About This Mac"), menuItem("Shut Down…")],
    [app]: [
      menuItem(`About ${app}`),
      submenu("Services", [menuItem("New Terminal at Folder")]),
      separator(),
      menuItem(`Hide ${app}`, shortcut("H")),
    ],
    ...menus,
  };
  const children = Object.entries(all).map(([title, items], index) => ({
    ...menuItem(title, { children: [menu([70 * index, 24], items)] }),
    AXRole: "AXMenuBarItem",
    frame: [70 * index, 0, 70, 24],
  }));
  const serverWindow = { windowId: ++lastMenuWindow, windowOwner: WINDOW_SERVER, layer: 24 };
  return element("AXMenuBar", [0, 0, 1440, 24], { children, ...serverWindow });
}

export const application = (AXTitle, bundleId, pid, children, more = {}) => ({
  id: AXTitle,
  AXRole: "AXApplication",
  AXTitle,
  AXHidden: false,
  bundleId,
  pid,
  started: 1_700_000_000 + pid,
  settable: ["AXFrontmost", "AXHidden"],
  children,
  ...more,
});
