import { LIMITS } from "../../../protocol/limits.ts";
import type { Role } from "../../../protocol/vocabulary.ts";
import type { Accessible } from "./accessible.ts";
import { isToggleCell } from "./actions.ts";
import { hasArea, type Placed } from "./place.ts";
import { fewChildren, findShowing } from "./search.ts";
import { EMBEDDED_OBJECT, startOfText } from "./text.ts";
import { commonRoleOf, type NativeRole, roleSet } from "./vocabulary.ts";

/** What an object is and is called, in terms that hold for every toolkit. */
export interface Identity {
  role: Role;
  name: string;
  /** Text that it holds besides its name. */
  text?: string;
  /** Whatever lies below it only repeats or decorates it. */
  isLeaf: boolean;
}

/** A GTK4 widget with no label is named after its class. */
const CLASS_NAME = /^(Gtk|Adw)[A-Z]\w+$/;
const GTK4_ROLES: Record<string, Role> = {
  switch: "switch",
  "column header": "columnHeader",
  "row header": "rowHeader",
};

/** Chromium adds this to the name of a tab, and keeps changing it. */
const MEMORY_NOTE = / - (High m|M)emory usage - [\d.,]+ [KMG]B$/;
const BULLET = /^[•◦▪■] /;
const ENTRY_DEPTH = 5;

const LEAVES = roleSet(
  "separator",
  "progressBar",
  "slider",
  "spinButton",
  "scrollBar",
  "checkbox",
  "radioButton",
  "switch",
);
const CAPTIONED = roleSet("button", "link", "tab", "menuItem", "columnHeader", "cell");
// biome-ignore format: a table
const WEB_TEXT_HOLDERS: ReadonlySet<NativeRole> = new Set([
  "table cell", "column header", "row header", "paragraph", "heading", "section", "link", "label", "list item",
  "caption",
]);

export function identify(placed: Placed): Promise<Identity> {
  const role = commonRoleOf(placed.role);
  if (placed.web) return inWeb(placed, role);
  if (placed.object.toolkit === "gtk4") return inGtk4(placed, role);
  return placed.object.toolkit === "qt" ? inQt(placed, role) : inAtk(placed, role);
}

/** One call tells whether an element holds nothing but text, which saves several for each of its children. */
async function inWeb({ object, role: native, parent }: Placed, role: Role): Promise<Identity> {
  const mayBePlain = object.toolkit === "chromium" && WEB_TEXT_HOLDERS.has(native);
  const isNamedByText = native === "paragraph" || native === "label";
  const [name, text] = await Promise.all([
    mayBePlain && isNamedByText ? "" : object.name(),
    mayBePlain ? startOfText(object, LIMITS.valueLength + 1) : undefined,
  ]);
  if (text && !text.includes(EMBEDDED_OBJECT) && text.length <= LIMITS.valueLength) {
    const plain = role === "group" ? "staticText" : role;
    return {
      role: plain,
      name: name || (native === "list item" ? text.replace(BULLET, "") : text),
      text: name && name !== text.trim() && role === "group" ? text : undefined,
      isLeaf: true,
    };
  }
  if (native === "static" && parent?.role === "list item")
    return { role, name: name.replace(BULLET, ""), isLeaf: true };
  if (native === "label") return { role: "group", name: "", isLeaf: false };
  // Firefox keeps text in the element itself, with no child for it.
  if (object.toolkit !== "chromium" && WEB_TEXT_HOLDERS.has(native) && !name)
    return withOwnText(object, role);
  return { role, name, isLeaf: native === "static" || LEAVES.has(role) };
}

async function inAtk(placed: Placed, role: Role): Promise<Identity> {
  const { object, role: native, states, bounds } = placed;
  if (isFileChooserBox(placed)) return { role: "group", name: "", isLeaf: false };
  const name = await object.name();
  // Mousepad pads its items to make room for their shortcuts.
  if (role === "menuItem" || role === "menu") return { role, name: name.trim(), isLeaf: false };
  if (role === "tab" && object.toolkit === "chromium")
    return { role, name: name.replace(MEMORY_NOTE, ""), isLeaf: false };
  if (role === "cell" && !name && (await object.childCount()) > 0) return withRenderers(object);
  const isText = role === "staticText" || role === "heading" || native === "paragraph" || role === "cell";
  if (native === "paragraph" && states.has("editable")) return { role: "textField", name, isLeaf: false };
  if (isText && !name && object.toolkit === "gtk3") return withOwnText(object, role);
  if (role === "tab" && !name && !bounds && states.has("showing"))
    return { role: "group", name, isLeaf: false };
  if (native === "toggle button" && object.toolkit === "gtk3" && (await object.actionName(0)) === "toggle")
    return { role: "switch", name, isLeaf: true };
  if (role === "listItem" && !name && object.toolkit === "gtk3") return asEntry(object, role);
  if (native === "icon" && states.has("selectable")) return { role: "listItem", name, isLeaf: true };
  return { role, name, isLeaf: native === "static" || (LEAVES.has(role) && role !== "checkbox") };
}

/** GTK3's file chooser names its boxes for its own developers, and calls its main one a dialog. */
function isFileChooserBox({ role, parent }: Placed): boolean {
  if (role === "file chooser") return parent !== undefined;
  if (role !== "panel" && role !== "filler") return false;
  while (parent && parent.role !== "file chooser") parent = parent.parent;
  return parent !== undefined;
}

/** A GTK3 cell that is drawn in parts, such as an icon and a name, has each part as a child. */
async function withRenderers(cell: Accessible): Promise<Identity> {
  const parts = await fewChildren(cell);
  if ((await Promise.all(parts.map(isToggleCell))).includes(true))
    return { role: "cell", name: "", isLeaf: false };
  const names = new Set(await Promise.all(parts.map((part) => part.name())));
  const name = [...names].filter(Boolean).join(" ");
  return { role: "cell", name, isLeaf: name !== "" };
}

async function withOwnText(object: Accessible, role: Role): Promise<Identity> {
  const text = (await object.implements("Text")) ? await startOfText(object, LIMITS.valueLength + 1) : "";
  const name = text?.replaceAll(EMBEDDED_OBJECT, "") ?? "";
  return { role: role === "group" && name.trim() ? "staticText" : role, name, isLeaf: false };
}

/** An entry that holds one label and nothing to act on is named after that label. */
async function asEntry(object: Accessible, role: Role): Promise<Identity> {
  const [label, ...others] = await partsOf(object, ENTRY_DEPTH);
  const name = label && others.length === 0 && (await label.role()) === "label" ? await label.name() : "";
  return { role, name, isLeaf: name !== "" };
}

/** What lies in an object, past boxes and pictures. */
async function partsOf(object: Accessible, depth: number): Promise<Accessible[]> {
  const parts = (await fewChildren(object)).map(async (child) => {
    const [role, states] = await Promise.all([child.role(), child.states()]);
    if (!states?.has("visible") || role === "image" || role === "icon") return [];
    return depth > 1 && (role === "panel" || role === "filler") ? partsOf(child, depth - 1) : [child];
  });
  return (await Promise.all(parts)).flat();
}

async function inQt({ object, role: native, states, parent }: Placed, role: Role): Promise<Identity> {
  const name = await object.name();
  // Any QFrame calls itself a frame.
  if (native === "frame" && parent) return { role: "group", name, isLeaf: false };
  if (role === "menuItem" && (await object.childCount()) > 0) return { role: "menu", name, isLeaf: false };
  // These are named after the current tab, and repeat the title that opens them.
  if (role === "tabList" || native === "popup menu") return { role, name: "", isLeaf: false };
  if (native === "filler" && states.has("focusable") && (await hasScrollBars(object))) {
    return { role: "scrollArea", name, isLeaf: false };
  }
  const isLeaf =
    LEAVES.has(role) || role === "staticText" || (role === "textField" && states.has("multiLine"));
  return { role, name, isLeaf };
}

/** Qt gives a scroll area no role. Each of its scroll bars sits in a container of its own. */
async function hasScrollBars(area: Accessible): Promise<boolean> {
  const inside = await (await fewChildren(area))[1]?.childAt(0);
  return (await inside?.role()) === "scroll bar";
}

async function inGtk4({ object, role: native, parent }: Placed, common: Role): Promise<Identity> {
  const isVague = native === "filler" || native === "check box";
  const [given, roleName] = await Promise.all([
    object.name(),
    isVague ? object.ask<string>("Accessible", "GetRoleName") : undefined,
  ]);
  let role = GTK4_ROLES[roleName ?? ""] ?? common;
  let name = CLASS_NAME.test(given) && role !== "staticText" ? "" : given;
  if (role === "button" && isWorkedByButton(parent)) return { role: "group", name, isLeaf: true };
  if (role === "list" && parent && commonRoleOf(parent.role) === "table")
    return { role: "group", name: "", isLeaf: false };
  if ((role === "listItem" || role === "cell") && !name) return asEntry(object, role);
  if (role === "tabList" && name === "Tab list") name = "";
  if (role === "menuItem" && (await object.related("controllerFor")).length > 0) role = "menu";
  if (CAPTIONED.has(role) || role === "menu" || role === "checkbox")
    name = await captionOf(object, role, name);
  const isLeaf =
    LEAVES.has(role) || role === "staticText" || (CAPTIONED.has(role) && role !== "cell" && name !== "");
  return { role, name, isLeaf };
}

/** A GTK4 drop-down or menu button stands for the button inside it. */
function isWorkedByButton(holder?: Placed): boolean {
  return holder?.role === "push button" || [holder?.role, holder?.parent?.role].includes("combo box");
}

/** GTK4 may leave a caption out of the name, say it twice, or keep the underscore of its mnemonic. */
async function captionOf(object: Accessible, role: Role, name: string): Promise<string> {
  const isSuspect =
    name === "" || name.includes("_") || (role === "tab" && name === "Tab") || /^(.+) \1$/.test(name);
  if (!isSuspect || role === "cell" || (await object.role()) === "menu") return name;
  const label = await firstLabel(object, 3);
  const caption = (await label?.name()) ?? "";
  const isSame = name.replaceAll("_", "").split(caption.replaceAll("_", "")).join("").trim() === "";
  if (!label || !(isSame || name === "Tab")) return name;
  return (caption.includes("_") && (await startOfText(label, LIMITS.valueLength + 1))) || caption;
}

async function firstLabel(object: Accessible, depth: number): Promise<Accessible | undefined> {
  for (const child of await fewChildren(object)) {
    const role = await child.role();
    if (role === "label") return child;
    const deeper =
      depth > 1 && (role === "panel" || role === "push button") && (await firstLabel(child, depth - 1));
    if (deeper) return deeper;
  }
  return undefined;
}

/** The option that a combo box shows. */
export async function chosenOption({ object, states, web }: Placed): Promise<string | undefined> {
  if (states.has("editable")) return startOfText(object, LIMITS.valueLength + 1);
  if (object.toolkit === "qt") return object.name();
  if (object.toolkit === "gtk4") {
    const shown = await findShowing([object], async (inner) => {
      const role = await inner.role();
      return (role === "label" || role === "text") && hasArea(await inner.extents());
    });
    return shown && startOfText(shown, LIMITS.valueLength + 1);
  }
  const field = web ? undefined : (await fewChildren(object))[1];
  if (field && (await field.role()) === "text") return startOfText(field, LIMITS.valueLength + 1);
  const chooser = web ? await object.childAt(0) : object;
  if (!(await chooser?.implements("Selection"))) return undefined;
  return (await chooser?.askFor("Selection", "GetSelectedChild", "i", 0))?.name();
}
