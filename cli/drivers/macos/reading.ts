import type { Node, Process, Ref } from "../../protocol/model.ts";
import type { Driver, InWindow, Tree, TreeQuery } from "../driver.ts";
import type { RunningApps } from "./apps.ts";
import { readAttributes, refOf, textOf } from "./attributes.ts";
import { type Branch, branchOf, flatten } from "./branches.ts";
import type { ReadAhead } from "./read-ahead.ts";
import { FIELD_ROLES, isSecure } from "./roles.ts";
import { cellsOf, rowOf } from "./rows.ts";
import { APP, type Call, type NativeTree } from "./runtime.ts";
import { SHOWING, walk } from "./walk.ts";

type Reading = Pick<Driver, "tree" | "describe" | "focusedNode" | "menuBar" | "text">;

const NOTHING: NativeTree = { nodes: [], ancestors: [] };

const partsOf = (ref: Ref): Ref[] => cellsOf(ref) ?? [ref];

/** `trees` are those of the ref's parts. A made-up row is gone once any of its cells is. */
function assemble(ref: Ref, trees: NativeTree[]): Branch | undefined {
  const branches = trees.flatMap((tree) => branchOf(tree) ?? []);
  if (branches.length < trees.length) return undefined;
  return cellsOf(ref) ? rowOf(branches) : branches[0];
}

export function reading(call: Call, apps: RunningApps, ahead?: ReadAhead): Reading {
  async function tree(query: TreeQuery): Promise<Tree> {
    const { app, root, window } = query;
    const read = (): Promise<NativeTree[]> => walk(call, app, partsOf(root), query);
    const readWindow = async (): Promise<NativeTree> =>
      (await ahead?.tree(query)) ?? (await read())[0] ?? NOTHING;
    const trees =
      root === window.ref ? [await (await apps.webContentOf(app)).awaited(query, readWindow)] : await read();
    const branch = assemble(root, trees);
    if (!branch) return { nodes: [] };
    const { nodes, cut } = flatten(branch, query);
    return { nodes, cut: trees.find((each) => each.cut)?.cut ?? cut };
  }

  async function describe({ app, refs }: { app: Process; refs: Ref[] }): Promise<(Node | null)[]> {
    const trees = await walk(call, app, refs.flatMap(partsOf));
    return refs.map((ref) => assemble(ref, trees.splice(0, partsOf(ref).length))?.node ?? null);
  }

  async function focusedNode({ app, window }: InWindow): Promise<Node | null> {
    const ref = refOf(
      (await readAttributes(call, { app, ref: APP }, "AXFocusedUIElement")).AXFocusedUIElement,
    );
    // With no control focused, an app names the window.
    if (ref === window.ref) return null;
    const [focused = NOTHING] = ref ? await walk(call, app, [ref]) : [];
    if (focused.ancestors.some((ancestor) => ancestor.ref === window.ref))
      return branchOf(focused)?.node ?? null;
    // The app names only its key window's control, and none at all inside a web view.
    const [all = NOTHING] = await walk(call, app, [window.ref], SHOWING);
    const found = all.nodes.findLast(({ attributes, parent }) => attributes.AXFocused === 1 && parent >= 0);
    return found ? ((await describe({ app, refs: [found.ref] }))[0] ?? null) : null;
  }

  return {
    tree,
    describe,
    focusedNode,
    menuBar: async ({ app }) =>
      refOf((await readAttributes(call, { app, ref: APP }, "AXMenuBar")).AXMenuBar) ?? null,

    async text({ app, ref, maxLength }) {
      const names = ["AXRole", "AXSubrole", "AXValue", "AXSelectedTextRange"];
      // The limit holds for the roles too, which must arrive whole.
      const found = await call("read", {
        app,
        ref,
        attributes: names,
        maxLength: Math.max(maxLength + 1, 64),
      });
      if (!found || isSecure(found) || ![...FIELD_ROLES, "AXStaticText"].includes(textOf(found.AXRole)))
        return null;
      const { AXValue: value = "", AXSelectedTextRange: range } = found;
      const text = typeof value === "number" ? String(value) : textOf(value);
      const hasSelection = typeof range === "object" && "location" in range && range.location >= 0;
      return {
        text: text.slice(0, maxLength),
        selection: hasSelection ? range : undefined,
        cut: text.length > maxLength || undefined,
      };
    },
  };
}
