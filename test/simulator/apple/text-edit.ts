// TextEdit and the Save panel as others have reported them. README.md in this folder names the sources in brackets.
import { existsSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { panelService } from "../apps.ts";
import {
  application,
  appWindow,
  button,
  element,
  hides,
  menuBar,
  menuItem,
  shortcut,
  shows,
  textField,
} from "../elements.ts";

const { pid } = panelService();

/** Another process draws it. Its name field has no description. Go to Folder is a sheet on it. [cua] */
function savePanel() {
  const path = textField("", [490, 270, 320, 22], {
    id: "path",
    pid,
    AXIdentifier: "PathTextField",
    AXFocused: true,
  });
  const goTo = element("AXSheet", [470, 250, 360, 120], {
    id: "go-to",
    absent: true,
    windowId: 204,
    windowOwner: pid,
    children: [path],
  });
  return element("AXSheet", [450, 230, 400, 200], {
    ...{
      id: "save-panel",
      AXIdentifier: "save-panel",
      AXDescription: "save",
      absent: true,
      windowId: 202,
      windowOwner: pid,
    },
    children: [
      textField("Untitled", [550, 250, 250, 22], {
        id: "save-name",
        pid,
        AXIdentifier: "saveAsNameTextField",
        AXFocused: true,
      }),
      button("Cancel", [660, 390, 80, 24], { pid, AXIdentifier: "CancelButton", on: hides("save-panel") }),
      button("Save", [750, 390, 80, 24], { id: "save", pid, AXIdentifier: "OKButton" }),
      goTo,
    ],
  });
}

/** The document holds what was typed or pasted. A written value, followed by Save, hangs the app. [sl] */
function edit(folder) {
  const typed = { document: "", "save-name": "Untitled", path: "" };
  let shown = "";
  return (mac, { id, what, value }) => {
    if (what === "edit") typed[id] = value;
    if (id === "document" && what === "AXValue") shown = value;
    if (what === "command+s") mac.change("save-panel", { absent: false });
    if (what === "command+shift+g" && id === "save-name") mac.change("go-to", { absent: false });
    if (id === "path" && what === "enter") {
      const isFolder = existsSync(typed.path) && statSync(typed.path).isDirectory();
      folder = isFolder ? typed.path : dirname(typed.path);
      if (!isFolder) typed["save-name"] = basename(typed.path);
      mac.change("save-name", { AXValue: typed["save-name"] });
      mac.change("go-to", { absent: true });
    }
    if ((id === "save" && what === "AXPress") || (id === "save-name" && what === "enter")) {
      if (shown !== typed.document) return mac.change("TextEdit", { hung: true });
      // A slash in the name field is part of the name, which the disk spells with a colon.
      const file = join(folder, typed["save-name"].replaceAll("/", ":"));
      writeFileSync(file, typed.document);
      mac.change("save-panel", { absent: true });
      mac.change("document-window", { AXTitle: basename(file), AXDocument: pathToFileURL(file).href });
    }
  };
}

/** It saves in `folder` unless it is sent elsewhere. Run it beside `panelService()`. */
export function textEdit({ folder }) {
  // The body has no title or description, and capitalises what is typed. [sl]
  const body = textField("", [350, 230, 600, 370], {
    ...{ id: "document", AXRole: "AXTextArea", AXIdentifier: "First Text View", AXFocused: true },
    ...{ actions: ["AXShowMenu"], capitalises: true },
  });
  const content = [element("AXScrollArea", [350, 230, 600, 370], { children: [body] }), savePanel()];
  // In the background the item is disabled, and a press on it reports success. [logic-pro-mcp]
  const save = menuItem("Save…", { ...shortcut("S"), needsFront: true, on: shows("save-panel") });
  const window = appWindow("Untitled", 201, [350, 200, 600, 400], content, { id: "document-window" });
  return application(
    "TextEdit",
    "com.apple.TextEdit",
    5_000_002,
    [window, menuBar("TextEdit", { File: [save] })],
    { script: edit(folder) },
  );
}
