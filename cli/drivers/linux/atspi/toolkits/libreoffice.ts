import type { Node, Visibility } from "../../../../protocol/model.ts";
import type { Rect } from "../../../../protocol/results.ts";
import type { Role } from "../../../../protocol/vocabulary.ts";
import type { Accessible } from "../accessible.ts";
import { ancestry, findShowing, hasArea, onScreen, type Placed } from "../place.ts";
import { EMBEDDED } from "../text.ts";
import type { NativeRole } from "../vocabulary.ts";
import { Gtk3 } from "./gtk3.ts";
import { withRole } from "./toolkit.ts";

/** Paragraphs out of view are found one after another, for this long. */
const FLOW_MS = 5_000;

/** LibreOffice draws its documents itself, among GTK 3's widgets. Its sheets are read by `Sheet`. */
export class LibreOffice extends Gtk3 {
  private readonly flows = new WeakMap<Accessible, Promise<{ parts: Accessible[]; isWhole: boolean }>>();

  /** LibreOffice's own widgets leave the menu bar's height out. The GTK widgets among them do not. */
  override transformsBelow(parent: Placed, role: NativeRole, extents?: Rect) {
    const { transform, outerTransform, bounds: outer } = parent;
    if (!extents || !outer) return parent;
    const { x, y, width, height } = onScreen(extents, outerTransform ?? transform);
    if (width !== outer.width || height !== outer.height) return parent;
    if (outerTransform) return x === outer.x && y === outer.y ? { transform: outerTransform } : parent;
    if (role !== "root pane" || y === outer.y) return parent;
    return { transform: { ...transform, y: transform.y + outer.y - y }, outerTransform: transform };
  }

  /** A root pane names a frame of LibreOffice's own as its parent, and skips the GTK boxes that say where it is. */
  override async parentOf(object: Accessible, window: Accessible): Promise<Accessible | undefined> {
    const holds = async (box: Accessible) => (await box.fewChildren()).includes(object);
    const holder = (await object.role()) === "root pane" ? await findShowing([window], holds) : undefined;
    return holder ?? super.parentOf(object, window);
  }

  override visibilityOf(placed: Placed, parent: Placed): Visibility {
    // It keeps a second menu bar, of no height.
    if (placed.role === "menu bar" && !hasArea(placed.bounds)) return "hidden";
    const isOutOfView =
      placed.role === "paragraph" && parent.role === "document text" && !placed.states.has("showing");
    return isOutOfView ? "scrolled" : super.visibilityOf(placed, parent);
  }

  override async mayBeSeen(child: Accessible, parent: Placed): Promise<boolean> {
    return parent.role === "document text" || super.mayBeSeen(child, parent);
  }

  override async ownChildren(
    placed: Placed,
    role: Role,
    reach: Visibility,
  ): Promise<Accessible[] | undefined> {
    const isWanted = placed.role === "document text" && reach !== "showing";
    return isWanted ? (await this.flowOf(placed.object)).parts : super.ownChildren(placed, role, reach);
  }

  override async hasUnmadeRows({ object, role }: Placed): Promise<boolean> {
    return role === "document text" && this.flows.has(object) && !(await this.flowOf(object)).isWhole;
  }

  /** A document has no text of its own, only paragraphs. */
  override async ownText(object: Accessible, length?: number): Promise<string | undefined> {
    if ((await object.role()) !== "document text") return super.ownText(object, length);
    return EMBEDDED.repeat((await this.flowOf(object)).parts.length);
  }

  override async embeddedAt(object: Accessible, index: number): Promise<Accessible | undefined> {
    return this.flows.has(object)
      ? (await this.flowOf(object)).parts[index]
      : super.embeddedAt(object, index);
  }

  override async refine(node: Node, placed: Placed): Promise<void> {
    if (node.editable && placed.role === "paragraph") node.rewritesTyping = true;
    await super.refine(node, placed);
  }

  /** The editor of a Calc cell shows such a change, and drops it when the cell is entered. */
  override canEditText(field: Placed): boolean {
    return ![...ancestry(field)].some(({ role }) => role === "document spreadsheet");
  }

  /** A text document's children are only what is in view. Each paragraph leads to the next and the one before. */
  private flowOf(document: Accessible): Promise<{ parts: Accessible[]; isWhole: boolean }> {
    const find = async () => {
      const end = performance.now() + FLOW_MS;
      const inView = await document.children();
      const paragraphs = await withRole(inView, "paragraph");
      const follow = async (start: Accessible | undefined, relation: "flowsFrom" | "flowsTo") => {
        const found = new Set<Accessible>();
        let [next] = (await start?.related(relation)) ?? [];
        for (; next && !found.has(next) && performance.now() < end; [next] = await next.related(relation))
          found.add(next);
        return { found: [...found], isWhole: start !== undefined && !next };
      };
      const [before, after] = await Promise.all([
        follow(paragraphs[0], "flowsFrom"),
        follow(paragraphs.at(-1), "flowsTo"),
      ]);
      return {
        parts: [...before.found.reverse(), ...inView, ...after.found],
        isWhole: before.isWhole && after.isWhole,
      };
    };
    return this.flows.getOrInsertComputed(document, find);
  }
}
