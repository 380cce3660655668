import type { Capture, Driver, GreyImage, InWindow } from "../../drivers/driver.ts";
import type { Node, Ref, TreeNode } from "../../protocol/model.ts";
import type { Rect } from "../../protocol/results.ts";
import { contains, linesAmong, pointIn } from "../../tree/geometry.ts";
import { fullLabelOf, isControl, isEntry } from "../../tree/items.ts";
import type { DrawnText, TextReader } from "./reader.ts";
import { fingerprintOf, grown } from "./strips.ts";

/** What a request says about reading pixels. A snapshot passes it on to the requests that name it. */
export interface OcrSettings {
  /** Also read the pixels of a window that has a tree. */
  ocr?: boolean;
  ocr_languages?: string[];
}

/** What names a text: its place in pixels, and its words. If others read the same, also those of its line. */
type Identity = [x: number, y: number, text: string, line?: string];

/** A text as it was last read, with the pixels that it and its surroundings had. */
interface ReadText {
  identity: Identity;
  drawn: DrawnText;
  area: Rect;
  picture: GreyImage;
}

const PREFIX = "ocr:";
/** How often a text whose pixels change while it is read is read again. */
const REREADS = 3;

export const isDrawn = (ref: Ref): boolean => ref.startsWith(PREFIX);

/** The text that windows draw, as nodes. Each request has its own. */
export class WindowText {
  /** Whether this request has read pixels. Apps send no events when those change. */
  hasLooked = false;
  private readonly known = new Map<Ref, ReadText>();
  private prepared?: Promise<void>;

  constructor(
    private readonly driver: Pick<Driver, "capture">,
    private readonly reader: TextReader,
    readonly settings: OcrSettings,
    /** Waits until the engine has loaded. */
    private readonly prepare: () => Promise<void> | undefined,
  ) {}

  /** In reading order. */
  async nodes(where: InWindow): Promise<Node[]> {
    this.hasLooked = true;
    this.prepared ??= this.prepare();
    await this.prepared;
    const capture = await this.driver.capture(where);
    return (await this.look(capture)).map((read) => {
      const ref = PREFIX + JSON.stringify(read.identity);
      this.known.set(ref, read);
      return nodeOf(ref, read.drawn, capture);
    });
  }

  /**
   * Each text, or null where its place no longer shows it. Reading takes time, so the answer always rests
   * on a last comparison of its pixels with those that were read.
   */
  async describe(where: InWindow, refs: Ref[]): Promise<(Node | null)[]> {
    for (let rereads = 0, wanted = refs; ; rereads++) {
      const capture = await this.driver.capture(where);
      const picture = await this.reader.pictureOf(capture);
      const changed = wanted.filter((ref) => !looksTheSame(this.known.get(ref), picture));
      for (const ref of changed) this.known.delete(ref);
      if (changed.length > 0 && rereads < REREADS) {
        const byText = Map.groupBy(await this.look(capture), ({ drawn }) => drawn.text);
        for (const ref of changed) {
          const [x, y, text, line] = JSON.parse(ref.slice(PREFIX.length)) as Identity;
          const same = byText
            .get(text)
            ?.find(({ drawn, identity }) => contains(drawn.box, { x, y }) && identity[3] === line);
          if (same) this.known.set(ref, same);
        }
        wanted = refs.filter((ref) => this.known.has(ref));
        if (changed.some((ref) => this.known.has(ref))) continue;
      }
      return refs.map((ref) => {
        const read = this.known.get(ref);
        return read ? nodeOf(ref, read.drawn, capture) : null;
      });
    }
  }

  private async look(capture: Capture): Promise<ReadText[]> {
    const picture = await this.reader.pictureOf(capture);
    const texts = await this.reader.read(picture, this.settings.ocr_languages ?? []);
    const twins = Map.groupBy(texts, ({ text }) => text);
    return linesAmong(texts, ({ box }) => box).flatMap((line) => {
      const lineText = Bun.hash(line.map(({ text }) => text).join("\t")).toString(36);
      return line.map((drawn): ReadText => {
        const { text, box } = drawn;
        const { x, y } = pointIn(box);
        // Only the rest of its line tells one "Delete" from the next.
        const wholeLine = { ...box, x: 0, width: picture.width };
        if (twins.get(text)?.length !== 1)
          return { identity: [x, y, text, lineText], drawn, picture, area: wholeLine };
        // With room for a word that may be added, as "Save" becomes "Save all".
        return { identity: [x, y, text], drawn, picture, area: grown(box, box.height, 0) };
      });
    });
  }
}

function looksTheSame(read: ReadText | undefined, now: GreyImage): boolean {
  if (!read) return false;
  const { picture, area } = read;
  return picture === now || fingerprintOf(picture, area) === fingerprintOf(now, area);
}

function nodeOf(ref: Ref, { text, box, doubtful }: DrawnText, { bounds, width }: Capture): Node {
  const inPoints = (pixels: number): number => Math.round((pixels * bounds.width) / width);
  return {
    ref,
    role: "staticText",
    nativeRole: "",
    name: text,
    ocr: doubtful ? "doubtful" : "sure",
    bounds: {
      x: bounds.x + inPoints(box.x),
      y: bounds.y + inPoints(box.y),
      width: Math.max(inPoints(box.width), 1),
      height: Math.max(inPoints(box.height), 1),
    },
    visibility: "showing",
    enabled: true,
  };
}

/** Enough of a text to know it by. An app may cut its end off, and an engine may misread one of the ends. */
const COMPARED = 12;

const lettersOf = (text = ""): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Puts each drawn text inside the innermost node at its place, unless the tree says it already. No part is then unread. */
export function withDrawnText(nodes: TreeNode[], drawn: Node[]): TreeNode[] {
  const children = Map.groupBy(nodes.entries(), ([, { parent }]) => parent);
  const showing = [...nodes.entries()].filter(
    ([, { visibility, bounds }]) => visibility === "showing" && bounds,
  );
  const added = Map.groupBy(drawn, (text) => {
    const at = text.bounds && pointIn(text.bounds);
    const around = showing.filter(([, { bounds }]) => at && bounds && contains(bounds, at));
    const isSaid = around.some(
      ([index, node]) =>
        node.secure || says(node, text.name) || (index > 0 && !children.has(index) && showsItsOwnText(node)),
    );
    if (isSaid || around[0]?.[0] !== 0) return -1;
    const areaOf = ([, { bounds }]: [number, Node]): number => (bounds?.width ?? 0) * (bounds?.height ?? 0);
    return around.reduce((a, b) => (areaOf(b) <= areaOf(a) ? b : a))[0];
  });

  const merged: TreeNode[] = [];
  const add = ([index, node]: [number, Node], parent: number): void => {
    const newIndex = merged.push({ ...node, unread: undefined, parent }) - 1;
    for (const child of children.get(index) ?? []) add(child, newIndex);
    for (const text of added.get(index) ?? []) merged.push({ ...text, parent: newIndex });
  };
  for (const root of children.get(-1) ?? []) add(root, -1);
  return merged;
}

/** The name of a window, a page or a canvas is not what is drawn on it. */
function says(node: Node, text: string): boolean {
  if (["window", "dialog", "document", "canvas", "image"].includes(node.role)) return false;
  const [own, read] = [lettersOf(`${fullLabelOf(node)}${node.value ?? ""}`), lettersOf(text)];
  return read !== "" && (own.includes(read.slice(0, COMPARED)) || own.includes(read.slice(-COMPARED)));
}

/** What else is read on such a node is a misreading of that text, or an icon. */
function showsItsOwnText(node: Node): boolean {
  const isTextual =
    isControl(node) ||
    isEntry(node) ||
    ["staticText", "heading", "terminal", "statusBar"].includes(node.role);
  return isTextual && Boolean(fullLabelOf(node) || node.value || node.editable);
}
