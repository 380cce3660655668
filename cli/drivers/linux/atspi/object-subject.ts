import type { Node, Visibility } from "../../../protocol/model.ts";
import { intersection, pointIn } from "../../../tree/geometry.ts";
import type { Accessible } from "./accessible.ts";
import { offScreen } from "./frame.ts";
import { Grid, isGrid } from "./grid.ts";
import { type Identity, identify } from "./identity.ts";
import { type Detail, nodeOf } from "./node.ts";
import { type Placed, place } from "./place.ts";
import { isSheet, Sheet } from "./sheet.ts";
import { sight } from "./sighting.ts";
import { type Children, isWithin, NO_CHILDREN, type Scope, type Subject } from "./subject.ts";
import { range, visibleRun } from "./visible-run.ts";
import { commonRoleOf } from "./vocabulary.ts";
import { wake } from "./wake.ts";

/** From this many children on, only those in view are looked at, and they are fetched one by one. */
const LONG_LIST = 64;
/** A list may pin its first entry, and a page adds its dialogs last. */
const ALWAYS_LOOKED_AT = 3;
/** How many forks below a web container that is out of view are searched for something that shows. */
const OVERFLOW_DEPTH = 2;
const GTK4_MADE_ROWS = 200;

export class ObjectSubject implements Subject {
  readonly ref: string;
  readonly visibility: Visibility;
  private identity?: Promise<Identity>;

  constructor(
    readonly placed: Placed,
    private readonly forksOutOfView = 0,
  ) {
    this.ref = placed.object.ref;
    this.visibility = placed.visibility;
  }

  async node(detail: Detail): Promise<Node> {
    return nodeOf(this.placed, await this.identify(), detail);
  }

  async children(scope: Scope): Promise<Children> {
    const { placed } = this;
    const { object } = placed;
    const { isLeaf, role } = await this.identify();
    if (isLeaf) return NO_CHILDREN;
    if (object.toolkit === "gtk4" && role === "menu" && placed.role === "menu item") {
      return scope.reach === "hidden"
        ? this.listOf(await object.related("controllerFor"), scope)
        : NO_CHILDREN;
    }
    if (scope.reach !== "hidden" && isClosedMenu(placed)) return NO_CHILDREN;
    if (isSheet(placed)) return new Sheet(placed).rows(scope);
    if (await isGrid(placed)) return (await Grid.of(placed, (cell) => new ObjectSubject(cell))).rows(scope);
    const count = await object.childCount();
    if (count <= 0) return NO_CHILDREN;
    if (count >= LONG_LIST) return this.longList(count, scope);
    let children = await object.children();
    if (children.length === 0 && object.toolkit === "chromium" && !placed.parent)
      children = await wake(object);
    // A GTK3 grid lists the last child first, and gives no position for those that are out of view.
    const isGtkGrid =
      placed.role === "panel" && (placed.states.has("horizontal") || placed.states.has("vertical"));
    return this.listOf(object.toolkit === "gtk3" && isGtkGrid ? children.toReversed() : children, scope);
  }

  private identify(): Promise<Identity> {
    this.identity ??= identify(this.placed);
    return this.identity;
  }

  private listOf(children: Accessible[], scope: Scope): Children {
    const count = children.length;
    return {
      count,
      at: (index) => this.admit(children[index], scope, count),
      unordered: isUnordered(this.placed),
    };
  }

  private async longList(count: number, scope: Scope): Promise<Children> {
    const { placed } = this;
    const fetched = new Map<number, Promise<Accessible | undefined>>();
    const childAt = (index: number) => {
      if (!fetched.has(index)) fetched.set(index, placed.object.childAt(index));
      return fetched.get(index);
    };
    const look = async (index: number) => sight(await childAt(index), placed);
    const canSkip = scope.reach === "showing" && !placed.states.has("horizontal");
    const run = canSkip ? await visibleRun(count, look, () => this.childInView(count)) : undefined;
    const ends = [...range(0, ALWAYS_LOOKED_AT), ...range(count - ALWAYS_LOOKED_AT, count)];
    const indices = run && [...new Set([...ends, ...run])].sort((a, b) => a - b);
    return {
      count: indices?.length ?? count,
      at: async (position) => this.admit(await childAt(indices?.[position] ?? position), scope, count),
      clipped: (indices && indices.length < count) || (await hasUnmadeRows(placed, count)),
      unordered: isUnordered(placed),
    };
  }

  private async childInView(count: number): Promise<number | undefined> {
    const { object, bounds, clip, frame } = this.placed;
    const inView = bounds && intersection(bounds, clip);
    if (!inView) return undefined;
    const middle = pointIn(inView);
    const { x, y } = offScreen(middle, frame);
    const hit = await object.at(x, y);
    if (hit && (await hit.parent()) === object) return hit.index();
    return Math.floor((count * (middle.y - bounds.y)) / bounds.height);
  }

  private async admit(child: Accessible | undefined, { reach, detail }: Scope, siblings: number) {
    if (!child) return undefined;
    // Most of a Chromium or GTK3 window is invisible, which one call can tell.
    const isOneCallEnough =
      reach !== "hidden" && !this.placed.web && child.toolkit !== "gtk4" && child.toolkit !== "qt";
    if (isOneCallEnough && !(await mayBeSeen(child, this.placed))) return undefined;
    const placed = await place(child, this.placed, detail === "full");
    if (!placed) return undefined;
    if (isWithin(reach, placed.visibility)) return new ObjectSubject(placed);
    if (placed.visibility === "hidden") return undefined;
    // A page's element can be out of view while what overflows it, or is fixed within it, shows.
    const forks = this.forksOutOfView + Number(siblings > 1);
    const mayOverflow = placed.web && commonRoleOf(placed.role) === "group" && placed.role !== "paragraph";
    return mayOverflow && forks <= OVERFLOW_DEPTH ? new ObjectSubject(placed, forks) : "scrolled";
  }
}

/** A GTK4 list view makes widgets only for the rows around its view. Unlike a list box, it has actions. */
async function hasUnmadeRows({ object, role }: Placed, count: number): Promise<boolean> {
  if (object.toolkit !== "gtk4" || role !== "list" || count < GTK4_MADE_ROWS) return false;
  return ((await object.get<number>("Action", "NActions")) ?? 0) > 0;
}

async function mayBeSeen(child: Accessible, parent: Placed): Promise<boolean> {
  const states = await child.states();
  return Boolean(
    states?.has("showing") || (states?.has("visible") && (parent.scrolls || child.toolkit === "chromium")),
  );
}

/** A GTK3 menu's title is selected for as long as it is open. */
function isClosedMenu({ object, role, states, parent }: Placed): boolean {
  const isTitle = object.toolkit === "gtk3" && role === "menu" && states.has("selectable");
  return isTitle && parent !== undefined && !states.has("selected");
}

/** Pages, lists and GTK boxes are in order. Other containers list children as they were added. */
function isUnordered({ web, role, object, visibility }: Placed): boolean {
  if (web || visibility === "hidden") return false;
  if (object.toolkit === "gtk3" && role === "filler") return false;
  return ["group", "window", "dialog", "scrollArea", "alert", "statusBar"].includes(commonRoleOf(role));
}
