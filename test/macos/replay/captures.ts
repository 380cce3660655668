// Reads captures of real Macs as apps for the simulated desktop. docs/macos.md lists the formats.
import { appWindow } from "../../simulator/elements.ts";

const WINDOW = [0, 25, 1440, 875];
/** For a capture without frames: a place that is in view. */
const SOMEWHERE = [20, 60, 100, 20];
const LEVELS = { normalWindow: 0, alwaysOnTopWindow: 3 };

/** Gives `{ name, bundleId, attributes, windows }`, and `windowId` where the capture is of one window alone. */
export function readCapture(source) {
  const text = source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  if (/^(#.*\n|\s)*AX\w+/.test(text)) return fromRoots(indentedRoots(text), /^\+\+|^AXWebArea/m.test(text));
  let data;
  try {
    data = Bun.JSON5.parse(text);
  } catch (error) {
    throw new Error(`It is neither an indented tree nor JSON: ${error.message}`);
  }
  if (data?.format === "desktop-report") return fromReport(data);
  if (data?.["Aero.axWindowId"] !== undefined) return fromAeroSpace(data);
  if (typeof data?.role === "string") return fromRoots([fromGuirilla(data)]);
  throw new Error("It is JSON, but no report of `desktop doctor`, AeroSpace window or GUIrilla tree.");
}

/** A part of a window is given a window to be in. */
function fromRoots(roots, isPage = false) {
  const app = roots[0].AXRole === "AXApplication" ? roots[0] : { children: roots };
  let lastId = 0;
  function complete(thing) {
    const isWindow = thing.AXRole === "AXWindow" || thing.AXRole === "AXSheet";
    const isLarge = isWindow || thing.AXRole === "AXWebArea" || thing.AXRole === "AXScrollArea";
    const isField = /^AX(Text(Field|Area)|ComboBox)$/.test(thing.AXRole);
    return {
      ...{ frame: isLarge ? WINDOW : SOMEWHERE, settable: isField ? ["AXValue"] : [], open: true },
      ...(isWindow && { windowId: ++lastId }),
      ...(isPage && { AXDOMIdentifier: "" }),
      ...thing,
      children: thing.children.map(complete),
    };
  }
  const things = app.children.filter(({ AXRole }) => AXRole !== "AXMenuBar").map(complete);
  const parts = things.filter(({ AXRole }) => AXRole !== "AXWindow");
  const made = { ...appWindow("Capture", ++lastId, WINDOW, []), children: parts };
  const windows = [...things.filter((thing) => !parts.includes(thing)), ...(parts.length > 0 ? [made] : [])];
  return { name: app.AXTitle, windows };
}

const SHORT_NAMES = {
  subrole: "AXSubrole",
  id: "AXIdentifier",
  title: "AXTitle",
  desc: "AXDescription",
  help: "AXHelp",
  enabled: "AXEnabled",
  value: "AXValue",
  selected: "AXSelected",
};
/** Rapid-MLX keeps only the kind of a value. */
const KINDS = { empty: "", number: 1, "bool:true": 1, "bool:false": 0, true: 1, false: 0 };

/** Rapid-MLX indents by spaces, and Chromium by plus signs. */
function indentedRoots(text) {
  const top = { depth: -1, thing: { children: [] } };
  const open = [top];
  for (const [, indent, AXRole, rest] of text.matchAll(/^([ +]*)(AX\w+)(.*)$/gm)) {
    const thing = { AXRole, children: [] };
    for (const [, key, double, single, bare] of rest.matchAll(
      /(\w+)=(?:"((?:\\.|[^"])*)"|'(.*?)'(?= \w+=|$)|(\{.*?\}|\[.*?\]|\S+))/g,
    )) {
      const name = SHORT_NAMES[key] ?? key;
      const value =
        double?.replace(/\\(.)/g, "$1") ??
        single ??
        KINDS[bare] ??
        (Number.isNaN(Number(bare)) ? bare : Number(bare));
      // Lists and references to other elements are spelled in ways that cannot be followed.
      if (name.startsWith("AX") && !/^[[{:]/.test(bare ?? "")) thing[name] = value;
    }
    while (open.at(-1).depth >= indent.length) open.pop();
    open.at(-1).thing.children.push(thing);
    open.push({ depth: indent.length, thing });
  }
  return top.thing.children;
}

function fromGuirilla({ role, name, description, value, enabled, absolute_position, size, children }) {
  const frame = `${absolute_position};${size}`.split(";").map(Number);
  return {
    AXRole: role,
    AXSubrole: role === "AXWindow" ? "AXStandardWindow" : undefined,
    AXTitle: !name || name.startsWith("empty-name-") ? undefined : name.replaceAll("_", " "),
    AXDescription: description ?? undefined,
    AXValue: typeof value === "object" ? undefined : value,
    AXEnabled: enabled,
    ...(frame.length === 4 && frame.every(Number.isFinite) && { frame }),
    children: (children ?? []).map(fromGuirilla),
  };
}

/** One window in full, and a line about each of the app's others. */
function fromAeroSpace(dump) {
  const app = dump["Aero.AXApp"] ?? {};
  const windowId = Number(dump["Aero.axWindowId"]);
  const idIn = (line) => Number(/AxWindowId=(\d+)/.exec(line ?? "")?.[1]);
  const link = (line) => (idIn(line) ? { ref: `window-${idIn(line)}` } : null);
  const numbersIn = (boxed) =>
    [...(boxed ?? "").matchAll(/\b[xywh]:(-?[\d.]+)/g)].map(([, number]) => Number(number));
  const plain = (element) =>
    Object.fromEntries(
      Object.entries(element).filter(
        ([name, value]) =>
          name.startsWith("AX") && typeof value !== "object" && !/^<?AX(Value|UIElement)/.test(value),
      ),
    );

  const frame = [...numbersIn(dump.AXPosition), ...numbersIn(dump.AXSize)];
  const level = dump["Aero.windowLevel"];
  const captured = {
    ...plain(dump),
    ...{
      id: `window-${windowId}`,
      windowId,
      frame: frame.length === 4 ? frame : WINDOW,
      layer: LEVELS[level] ?? (Number(level) || 0),
    },
    children: Object.values(dump).flatMap((part) =>
      part?.AXRole === "AXButton" ? { ...plain(part), frame: [...frame.slice(0, 2), 14, 16] } : [],
    ),
  };
  const listed = (app.AXWindows ?? []).filter(idIn).map((line) => {
    const [AXTitle, AXRole, AXSubrole] = ["title", "role", "subrole"].map(
      (name) => new RegExp(` ${name}="(.*?)"(,|\\)$)`, "s").exec(line)?.[1],
    );
    const id = idIn(line);
    const other = {
      id: `window-${id}`,
      windowId: id,
      frame: WINDOW,
      AXTitle,
      AXRole,
      AXSubrole,
      AXMain: id === idIn(app.AXMainWindow),
    };
    return id === windowId ? captured : other;
  });
  // A window that had closed by the time of the capture has no attributes.
  const windows = [...new Set([...listed, captured])].filter(({ AXRole }) => AXRole);
  const attributes = { AXMainWindow: link(app.AXMainWindow), AXFocusedWindow: link(app.AXFocusedWindow) };
  return {
    name: app.AXTitle,
    bundleId: dump["Aero.App.appBundleId"] ?? undefined,
    attributes,
    windows,
    windowId,
    isInFront: app.AXFrontmost === 1,
  };
}

function fromReport({ version, app, windows: listing, nodes }) {
  if (version !== 1) throw new Error(`It is a report of version ${version}, and only version 1 is known.`);
  const convert = (attributes) =>
    Object.fromEntries(
      Object.entries(attributes).map(([name, value]) => {
        if (name === "frame") return [name, [value.x, value.y, value.width, value.height]];
        return [name, value?.location === undefined ? value : [value.location, value.length]];
      }),
    );
  const windows = [];
  const things = nodes.map(({ ref, attributes: { AXParent: _, ...attributes }, actions, settable }) => {
    const window = listing.windows.find((each) => each.ref === ref);
    const server = [...listing.onScreen, ...listing.offScreen].find(({ id }) => id === window?.id);
    const inServer = window && { windowId: window.id ?? 1_000_000 + Number(ref), layer: server?.layer };
    const extras = ref === listing.bar?.ref;
    return {
      ...convert(attributes),
      id: ref,
      actions,
      settable,
      ...inServer,
      extras,
      open: attributes.frame?.width > 0,
      children: [],
    };
  });
  for (const [index, { parent }] of nodes.entries())
    (things[parent]?.children ?? windows).push(things[index]);
  const { AXMainWindow = null, AXFocusedWindow = null, AXHidden } = listing.app;
  const attributes = { AXMainWindow, AXFocusedWindow, AXHidden };
  return {
    name: app.name,
    bundleId: app.bundleId,
    attributes,
    windows,
    isInFront: listing.app.AXFrontmost === 1,
  };
}
