import type { Node, Process, Ref } from "../../protocol/model.ts";
import type { Point } from "../../protocol/results.ts";
import type { Role } from "../../protocol/vocabulary.ts";
import { mentions } from "../../tree/labels.ts";
import type { FileDialog, InWindow, OnNode, Sought, TextContent, Tree, TreeQuery } from "../driver.ts";
import { keyOf, type RunningApps } from "./apps.ts";
import { readAttributes, refOf, textOf, visible } from "./attributes.ts";
import { isControl, NODE_ATTRIBUTES, translateNode } from "./node.ts";
import { type OtherApps, OWNER_ATTRIBUTES } from "./other-apps.ts";
import { FIELD_ROLES, isSecure } from "./roles.ts";
import { APP, type Attributes, type Call, FOCUS, HIT, type NativeTree, type WalkRequest } from "./runtime.ts";
import { type Branch, branchOf, cellsOf, flatten, placeBelow, rowOf } from "./tree.ts";
import { ALONE, type ReadAhead, SHOWING, walk } from "./walk.ts";

const NOTHING: NativeTree = { nodes: [], ancestors: [] };
/** The ref of an app's menu bar and its status items as one, followed by the refs of the two. */
const BOTH_BARS = "bars:";
/** Chromium answers a first hit test with the page, and has the real answer this much later. */
const HIT_TEST_MS = 30;
/** Go to Folder has been seen to ignore a Return that follows the path at once. */
const PANEL_LAG_MS = 500;
/** A page's search that finds this many elements saves nothing over a walk. */
const MOST_FOUND = 50;

const SEARCH_KEYS: Partial<Record<Role, string>> = {
  table: "AXTableSearchKey",
  heading: "AXHeadingSearchKey",
};

/** The root of a walk and its first children. */
const firstNodes = (maxNodes: number) => ({ ...ALONE, maxDepth: 1, maxNodes });

const partsOf = (ref: Ref): Ref[] =>
  cellsOf(ref) ?? (ref.startsWith(BOTH_BARS) ? ref.slice(BOTH_BARS.length).split(",") : [ref]);

/** `trees` are those of the ref's parts. A made-up row is gone once any of its cells is. */
function assemble(ref: Ref, trees: NativeTree[]): Branch | undefined {
  const branches = trees.flatMap((tree) => branchOf(tree) ?? []);
  const [first] = branches;
  if (!first || branches.length < trees.length) return undefined;
  if (cellsOf(ref)) return rowOf(branches);
  return { ...first, node: { ...first.node, ref }, children: branches.flatMap(({ children }) => children) };
}

function rowSearchFor({ roles, label }: Sought): WalkRequest["rowSearch"] {
  if (label) return { key: "AXAnyTypeSearchKey", text: label };
  const key = roles.length === 1 && SEARCH_KEYS[roles[0] as Role];
  return key ? { key } : undefined;
}

/** The driver's reads of what is inside a window. */
export function reading(call: Call, apps: RunningApps, otherApps: OtherApps) {
  /** Reads of single elements that began in this turn of the event loop, which others of the same turn share. */
  const justAsked = new Map<string, Promise<NativeTree[]>>();
  /** The field whose text was read last. */
  let lastField: { ref: Ref; attributes: Attributes } | undefined;

  async function readTree(query: TreeQuery, ahead?: ReadAhead): Promise<Tree> {
    const { app, root, window, holding, slice } = query;
    const more = { slice, rowSearch: holding && rowSearchFor(holding) };
    const read = (): Promise<NativeTree[]> => treesOf(app, partsOf(root), query, more);
    const readWindow = async (): Promise<NativeTree> => {
      const early = await ahead?.tree(query);
      return (early ? await withTrueFocus(app, [early]) : await read())[0] ?? NOTHING;
    };
    const mayHoldPage = root === window.ref && !(await otherApps.areShownBy(app));
    const trees = mayHoldPage
      ? [await (await apps.webContentOf(app)).awaited(query, readWindow)]
      : await read();
    const branch = assemble(root, trees);
    if (!branch) return { nodes: [] };
    const { nodes, cut } = flatten(branch, query);
    // A page's search misses a placeholder, and text that is spread over several elements.
    const isSought = ({ role, name }: Node): boolean =>
      Boolean(holding?.roles.includes(role)) && mentions(name, holding?.label ?? "");
    if (trees[0]?.narrowed && !nodes.some(isSought)) return readTree({ ...query, holding: undefined });
    // Where a table's children are its cells, a slice of them would end inside a row.
    if (slice && branch.children.some(({ node }) => cellsOf(node.ref)))
      return readTree({ ...query, slice: undefined });
    const childCount = slice && trees[0]?.nodes[0]?.childCount;
    return { nodes, cut: trees.find((each) => each.cut)?.cut ?? cut, childCount };
  }

  async function describe({ app, refs }: { app: Process; refs: Ref[] }): Promise<(Node | null)[]> {
    const trees = [...(await alone(app, refs.flatMap(partsOf)))];
    return refs.map((ref) => assemble(ref, trees.splice(0, partsOf(ref).length))?.node ?? null);
  }

  async function focusedNode({ app, window }: InWindow): Promise<Node | null> {
    if (await otherApps.areShownBy(app)) return null;
    const [focused = NOTHING] = await treesOf(app, [FOCUS]);
    // With no control focused, an app names the window.
    if (focused.nodes[0]?.ref === window.ref) return null;
    // The field in which Finder edits a name hangs from the app, and lies over the key window.
    const isLoose =
      focused.ancestors.at(-1)?.attributes.AXRole === "AXApplication" &&
      FIELD_ROLES.includes(textOf(focused.nodes[0]?.attributes.AXRole));
    if (isLoose || focused.ancestors.some(({ ref }) => ref === window.ref))
      return branchOf(focused)?.node ?? null;
    // The app names only its key window's control, and none at all inside a web view.
    const [all = NOTHING] = await treesOf(app, [window.ref], SHOWING);
    const found = all.nodes.findLast(({ attributes, parent }) => attributes.AXFocused === 1 && parent >= 0);
    return found ? ((await describe({ app, refs: [found.ref] }))[0] ?? null) : null;
  }

  /** Only a page can search itself. */
  async function countControls({ app, ref, label }: OnNode & { label: string }): Promise<number | undefined> {
    const [area] = await treesOf(app, [ref], firstNodes(4), { ancestorAttributes: undefined });
    const page = area?.nodes.find(({ attributes }) => attributes.AXRole === "AXWebArea");
    const refs = page && (await call("search", { app, ref: page.ref, text: label, limit: MOST_FOUND }));
    if (!refs || refs.length >= MOST_FOUND) return undefined;
    const found = (await treesOf(app, refs)).flatMap((tree) => {
      const node = branchOf(tree)?.node;
      return node?.name === label ? { node, tree } : [];
    });
    const controls = found.filter(({ node }) => isControl(node.role)).map(({ node }) => node.ref);
    // Text outside a control may be the label of one, which the search would not have found.
    const isExplained = found.every(({ node, tree }) =>
      [node, ...tree.ancestors].some((each) => controls.includes(each.ref)),
    );
    return isExplained ? controls.length : undefined;
  }

  async function hitTest({ app, window, at }: InWindow & { at: Point }): Promise<Node[]> {
    const ask = async (): Promise<NativeTree> =>
      (await treesOf(app, [HIT], ALONE, { at, ancestorAttributes: NODE_ATTRIBUTES }))[0] ?? NOTHING;
    let hit = await ask();
    if (hit.nodes[0]?.attributes.AXRole === "AXWebArea") hit = await Bun.sleep(HIT_TEST_MS).then(ask);
    const innermost = branchOf(hit)?.node;
    const top = hit.ancestors.findIndex(({ ref }) => ref === window.ref);
    if (!innermost || top < 0) return innermost?.ref === window.ref ? [innermost] : [];
    const above = hit.ancestors.map((ancestor, index) =>
      translateNode(
        { ...ancestor, parent: -1, visibility: 0, childCount: 1 },
        placeBelow(hit.ancestors.slice(0, index)),
      ),
    );
    return [innermost, ...above.slice(top).reverse()];
  }

  /** While a modal dialog is up, browsers on macOS list nothing else in the page, though the rest still answers. */
  async function blockingDialog({ app, ref }: OnNode): Promise<Node | null> {
    const [{ ancestors } = NOTHING] = await alone(app, partsOf(ref));
    const page = ancestors.findLast(({ attributes }) => attributes.AXRole === "AXWebArea");
    if (!page) return null;
    const [tree] = await treesOf(app, [page.ref], firstNodes(2), { ancestorAttributes: undefined });
    const [holder, only] = tree?.nodes ?? [];
    if (holder?.childCount !== 1 || !only || [{ ref }, ...ancestors].some((each) => each.ref === only.ref))
      return null;
    const node = translateNode(only, placeBelow([holder]));
    return node.role === "dialog" ? { ...node, modal: true } : null;
  }

  /** The parts of AppKit's panels have the same identifiers in every language. */
  async function fileDialog({ app, window }: InWindow): Promise<FileDialog | null> {
    const leafRoles = ["AXOutline", "AXTable", "AXBrowser", "AXList"];
    const [{ nodes } = NOTHING] = await treesOf(app, [window.ref], SHOWING, { leafRoles });
    const part = (id: string): Ref | undefined =>
      nodes.find(({ attributes }) => attributes.AXIdentifier === id)?.ref;
    const [accept, nameField] = [part("OKButton"), part("saveAsNameTextField")];
    if (!accept || !(nameField || part("open-panel"))) return null;
    const mode = nameField ? "save" : "open";
    return { mode, accept, nameField, pathChord: "cmd+shift+g", lagMs: PANEL_LAG_MS };
  }

  /** The menus of the app's status items follow its own. */
  async function menuBar({ app }: InWindow): Promise<Ref | null> {
    const bars = await readAttributes(call, { app, ref: APP }, "AXMenuBar", "AXExtrasMenuBar");
    const [own, extras] = [refOf(bars.AXMenuBar), refOf(bars.AXExtrasMenuBar)];
    return own && extras ? `${BOTH_BARS}${own},${extras}` : (own ?? extras ?? null);
  }

  async function text({ app, ref, maxLength }: OnNode & { maxLength: number }): Promise<TextContent | null> {
    const attributes = ["AXRole", "AXSubrole", "AXValue", "AXSelectedTextRange", "AXPosition", "AXSize"];
    // The limit holds for the roles too, which must arrive whole.
    const read = (target: Ref): Promise<Attributes | null> =>
      call("read", { app, ref: target, attributes, maxLength: Math.max(maxLength + 1, 64) });
    const found = (await read(ref)) ?? (await successorOf(app, ref, read));
    if (!found || isSecure(found)) return null;
    const isField = FIELD_ROLES.includes(textOf(found.AXRole));
    if (!isField && found.AXRole !== "AXStaticText") return null;
    if (isField) lastField = { ref, attributes: { AXRole: found.AXRole, frame: found.frame } };
    const { AXValue: value = "", AXSelectedTextRange: range } = found;
    const text = typeof value === "number" ? String(value) : textOf(value);
    const hasSelection = typeof range === "object" && "location" in range && range.location >= 0;
    const start = text.slice(0, maxLength);
    const shown = isField ? start : visible(start);
    return {
      text: shown,
      selection: hasSelection && shown === start ? range : undefined,
      cut: text.length > maxLength || undefined,
    };
  }

  /** Some apps replace a field as it is edited. The new one has the focus, the same role and the same corner. */
  async function successorOf(
    app: Process,
    ref: Ref,
    read: (ref: Ref) => Promise<Attributes | null>,
  ): Promise<Attributes | null> {
    const old = lastField?.ref === ref ? lastField.attributes : undefined;
    const focus = old && (await focusOf(app));
    const now = focus ? await read(focus) : null;
    if (!old?.frame || !now?.frame || now.AXRole !== old.AXRole) return null;
    return Math.hypot(now.frame.x - old.frame.x, now.frame.y - old.frame.y) < 4 ? now : null;
  }

  async function focusOf(app: Process): Promise<Ref | undefined> {
    return refOf((await readAttributes(call, { app, ref: APP }, "AXFocusedUIElement")).AXFocusedUIElement);
  }

  function alone(app: Process, refs: Ref[]): Promise<NativeTree[]> {
    const key = `${keyOf(app)} ${refs}`;
    queueMicrotask(() => justAsked.delete(key));
    return justAsked.getOrInsertComputed(key, () => treesOf(app, refs));
  }

  async function treesOf(
    app: Process,
    roots: Ref[],
    extent = ALONE,
    more: Partial<WalkRequest> = {},
  ): Promise<NativeTree[]> {
    if (!(await otherApps.areShownBy(app)))
      return withTrueFocus(app, await walk(call, app, roots, extent, more));
    const attributes = [...NODE_ATTRIBUTES, ...OWNER_ATTRIBUTES];
    const trees = await walk(call, app, roots, extent, {
      ...more,
      attributes,
      ancestorAttributes: attributes,
    });
    return Promise.all(trees.map((tree) => otherApps.mark(tree)));
  }

  /** Every cell of Finder's list claims the focus, so for cells the app is asked which element has it. */
  async function withTrueFocus(app: Process, trees: NativeTree[]): Promise<NativeTree[]> {
    const claims = trees.flatMap(({ nodes }) =>
      nodes.filter(({ attributes }) => attributes.AXRole === "AXCell" && attributes.AXFocused === 1),
    );
    const focus = claims.length > 0 && (await focusOf(app));
    for (const { ref, attributes } of claims) attributes.AXFocused = Number(ref === focus);
    return trees;
  }

  const reads = { describe, focusedNode, countControls, hitTest, blockingDialog, fileDialog, menuBar, text };
  return { ...reads, tree: readTree };
}
