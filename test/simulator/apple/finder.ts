// Finder's list view as others have reported it. README.md in this folder names the sources in brackets.
import { readdirSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { application, appWindow, element, menuBar, staticText, textField } from "../elements.ts";

const LIST = [300, 140, 640, 400];
const ROW_HEIGHT = 20;
/** `AXOpen` returns an error after it has worked. [ad] */
const OPENS = { actions: ["AXOpen", "AXShowMenu"], on: { AXOpen: { error: -25205 } } };

const place = (index, x, width) => [x, LIST[1] + ROW_HEIGHT * index, width, ROW_HEIGHT];

const row = (id, frame, cells, more = {}) =>
  element("AXRow", frame, {
    id,
    AXSubrole: "AXOutlineRow",
    AXSelected: false,
    AXDisclosing: false,
    AXDisclosureLevel: 0,
    children: cells,
    ...more,
  });

/** Each cell claims the focus, and the first holds the name in a field. [SSFSKIM] */
function fileRow({ path, level, isFolder, isOpen }, index) {
  const triangle = element("AXDisclosureTriangle", place(index, 300, 14), {
    id: `triangle ${path}`,
    AXValue: Number(isOpen),
    actions: ["AXPress"],
  });
  const name = element("AXTextField", place(index, 330, 200), {
    id: `name ${path}`,
    AXValue: basename(path),
    actions: ["AXOpen", "AXConfirm"],
  });
  const cell = (column, children, more) =>
    element("AXCell", place(index, column ? 460 + 120 * column : 300, column ? 120 : 280), {
      id: `cell ${column} ${path}`,
      claimsFocus: true,
      children,
      ...more,
    });
  const facts = ["Today", "--", isFolder ? "Folder" : "Document"].map((text, column) =>
    cell(column + 1, [
      staticText(text, place(index, 580 + 120 * column, 120), { id: `text ${column} ${path}` }),
    ]),
  );
  const first = cell(0, isFolder ? [triangle, name] : [name], OPENS);
  const state = {
    AXDisclosureLevel: level,
    AXDisclosing: isOpen,
    settable: isFolder ? ["AXDisclosing"] : [],
  };
  return row(`row ${path}`, place(index, 300, 640), [first, ...facts], state);
}

/** It shows `folder`, which is real, and has `places` in its sidebar. */
export function finder({ folder, places = [], buildsRowsInMs = 60 }) {
  const expanded = new Set();
  let selected;
  const entriesOf = (parent, level) =>
    readdirSync(parent)
      .sort()
      .flatMap((name) => {
        const path = join(parent, name);
        const entry = { path, level, isFolder: statSync(path).isDirectory(), isOpen: expanded.has(path) };
        return [entry, ...(entry.isOpen ? entriesOf(path, level + 1) : [])];
      });
  function listing() {
    const children = entriesOf(folder, 0).map(fileRow);
    return { children, frame: LIST.with(3, Math.max(LIST[3], ROW_HEIGHT * children.length)) };
  }

  function script(mac, { id, what, value }) {
    const path = id.slice(id.indexOf("/"));
    if (id === "list" && what === "AXSelectedRows") selected = value[0].slice("row ".length);
    // The name is edited in a field of its own, which is in no window and has all but the extension selected.
    if (what === "enter" && id !== "editor" && selected) {
      const name = basename(selected);
      const { frame } = mac.get(`name ${selected}`);
      mac.change("editor", {
        absent: false,
        frame,
        AXValue: name,
        AXSelectedTextRange: [0, name.replace(/\.\w+$/, "").length],
      });
    }
    if (id === "editor" && what === "commit") renameSync(selected, join(selected, "..", value));
    if (id === "editor" && what === "enter") mac.change("editor", { absent: true });
    if (what === "AXDisclosing") expanded[value ? "add" : "delete"](path);
    // Selecting a row of the sidebar goes nowhere; opening its cell does. [ad]
    if (what === "AXOpen" && statSync(path).isDirectory()) {
      folder = path;
      mac.change("finder-window", { AXTitle: basename(folder) });
      for (const each of places) mac.change(`place ${each}`, { AXSelected: each === folder });
    }
    if (["commit", "AXDisclosing", "AXOpen"].includes(what)) mac.change("list", listing());
  }

  const sidebarRows = places.map((path, index) => {
    const frame = place(index, 100, 190);
    const cell = element("AXCell", frame, {
      id: `place cell ${path}`,
      children: [staticText(basename(path), frame)],
      ...OPENS,
    });
    return row(`place ${path}`, frame, [cell]);
  });
  const outline = (id, frame, more) =>
    element("AXScrollArea", frame, {
      children: [element("AXOutline", frame, { id, settable: ["AXSelectedRows", "AXFocused"], ...more })],
    });
  const content = [
    outline("sidebar", [100, 140, 190, 400], { AXDescription: "sidebar", children: sidebarRows }),
    // Rows out of view are built as they are first read. [cua]
    outline("list", LIST, {
      AXIdentifier: "ListView",
      AXDescription: "list view",
      AXFocused: true,
      buildsRowsInMs,
      ...listing(),
    }),
  ];
  const window = appWindow(basename(folder), 701, [100, 90, 840, 450], content, {
    id: "finder-window",
    AXIdentifier: "FinderWindow",
  });
  const editor = textField("", LIST, { id: "editor", absent: true, AXFocused: true });
  return application("Finder", "com.apple.finder", 5_000_007, [window, editor, menuBar("Finder")], {
    script,
  });
}
