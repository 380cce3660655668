import {
  application,
  appWindow,
  button,
  element,
  group,
  hides,
  menuBar,
  menuItem,
  shortcut,
  shows,
  staticText,
  textField,
} from "./elements.ts";

// Pids are above Linux's highest, so a test that signals one by mistake reaches no real process.
const PIDS = 5_000_000;

/** Browsers give every element of a page a DOM identifier and two more actions. */
export function inPage(node) {
  const actions = [...new Set([...(node.actions ?? []), "AXShowMenu", "AXScrollToVisible"])];
  return { AXDOMIdentifier: "", ...node, actions, children: node.children?.map(inPage) };
}

const signUpPage = () => [
  element("AXHeading", [120, 160, 400, 30], {
    AXTitle: "Example Domain",
    AXValue: 1,
    children: [staticText("Example Domain", [120, 160, 400, 30])],
  }),
  textField("", [120, 210, 240, 24], { id: "email", AXTitle: "Email" }),
  button("Sign up", [120, 250, 100, 24], { id: "sign-up", AXFocused: true }),
  button("Footer", [120, 1900, 100, 24], { id: "footer" }),
];

function viewport(page, more) {
  const area = inPage(
    element("AXWebArea", [100, 140, 900, 2000], { AXDescription: "Example", children: page }),
  );
  return element("AXScrollArea", [100, 140, 900, 560], { id: "viewport", children: [area], ...more });
}

/** The page shows only from the third read on. Its focused control is the button `sign-up`. */
export function safari({ page = signUpPage() } = {}) {
  const toolbar = element("AXToolbar", [100, 88, 900, 52], {
    children: [
      button("", [180, 100, 28, 28], { id: "back", AXDescription: "Go back", AXEnabled: false }),
      textField("example.com", [300, 100, 400, 28], { id: "address", AXDescription: "Address" }),
      button("", [710, 100, 28, 28], { id: "reload", AXDescription: "Reload" }),
    ],
  });
  const content = group([100, 140, 900, 560], [viewport(page, { lateReads: 2 })]);
  const window = appWindow("Example", 101, [100, 60, 900, 640], [toolbar, content], { id: "safari-window" });
  return application("Safari", "com.apple.Safari", PIDS + 1, [window, menuBar("Safari")], {
    opens: ["https"],
  });
}

/** Has no page until it is asked for one. Chrome applies the request while returning an error. */
export function chromium({ page = signUpPage(), electron = false } = {}) {
  const content = group(
    [100, 140, 900, 560],
    [viewport(page, { id: "page", absent: true, lateReads: 2, flattensOffscreen: true })],
  );
  const window = appWindow("Example", 401, [100, 60, 900, 640], [content], { id: "chromium-window" });
  const request = electron ? "AXManualAccessibility" : "AXEnhancedUserInterface";
  return application("Chromium", "org.chromium.Chromium", PIDS + 4, [window], {
    files: ["Contents/Frameworks/Chromium Framework.framework/Resources/chrome_100_percent.pak"],
    settable: ["AXFrontmost", "AXHidden", request],
    [request]: false,
    on: { [request]: { set: { page: { absent: false } }, ...(!electron && { error: -25208 }) } },
  });
}

export const panelService = () =>
  application("Open and Save Panel Service", "com.apple.appkit.xpc.openAndSavePanelService", PIDS + 3, [], {
    agent: true,
  });

/** File > Save… brings up `save-panel`, drawn by `panelService()`; File > Close brings up `close-sheet`. */
export function textEdit() {
  const { pid } = panelService();
  const savePanel = element("AXSheet", [450, 230, 400, 200], {
    id: "save-panel",
    AXDescription: "save",
    absent: true,
    windowId: 202,
    windowOwner: pid,
    children: [
      staticText("Save As:", [470, 250, 70, 22], { id: "save-label", pid }),
      textField("Untitled", [550, 250, 250, 22], {
        id: "save-name",
        pid,
        AXTitleUIElement: { ref: "save-label" },
        AXFocused: true,
      }),
      button("Cancel", [660, 390, 80, 24], { id: "save-cancel", pid, on: hides("save-panel") }),
      button("Save", [750, 390, 80, 24], { id: "save", pid, on: hides("save-panel") }),
    ],
  });
  const closeSheet = element("AXSheet", [500, 230, 300, 140], {
    id: "close-sheet",
    AXDescription: "alert",
    absent: true,
    windowId: 203,
    children: [
      staticText("Do you want to keep this new document?", [510, 250, 280, 40]),
      button("Delete", [520, 330, 80, 24], { id: "delete", on: hides("document-window") }),
      button("Cancel", [700, 330, 80, 24], { id: "close-cancel", on: hides("close-sheet") }),
    ],
  });
  const text = textField("", [350, 230, 600, 370], {
    id: "document",
    AXRole: "AXTextArea",
    AXFocused: true,
    actions: ["AXShowMenu"],
  });
  const content = [
    element("AXScrollArea", [350, 230, 600, 370], { children: [text] }),
    savePanel,
    closeSheet,
  ];
  const menus = menuBar("TextEdit", {
    File: [
      menuItem("Close", { id: "menu-close", ...shortcut("W"), on: shows("close-sheet") }),
      menuItem("Save…", { id: "menu-save", ...shortcut("S"), on: shows("save-panel") }),
    ],
  });
  const window = appWindow("Untitled", 201, [350, 200, 600, 400], content, { id: "document-window" });
  return application("TextEdit", "com.apple.TextEdit", PIDS + 2, [window, menus], { opens: ["txt"] });
}

export function systemSettings() {
  const window = appWindow(
    "Privacy & Security",
    501,
    [1020, 100, 400, 400],
    [button("Allow", [1100, 200, 80, 24], { id: "allow" })],
  );
  return application("System Settings", "com.apple.systempreferences", PIDS + 5, [window]);
}
