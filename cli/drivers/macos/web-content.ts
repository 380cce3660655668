import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Process, Ref } from "../../protocol/model.ts";
import type { TreeQuery } from "../driver.ts";
import { readAttributes } from "./attributes.ts";
import { APP, type Call, type NativeApp, type NativeTree } from "./runtime.ts";

const CHROMIUM_MS = 4_000;
const SAFARI_MS = 1_500;
/** Any app may hold a web view, whose page follows the first read within milliseconds. */
const WEB_VIEW_MS = 150;
const POLL_MS = 30;
const REMEMBERED_BLANKS = 256;

/** Chrome, Edge, Brave, Electron and CEF all ship this file in their framework. */
function isChromium(bundlePath: string): boolean {
  const frameworks = join(bundlePath, "Contents", "Frameworks");
  if (!bundlePath || !existsSync(frameworks)) return false;
  return readdirSync(frameworks).some((name) =>
    existsSync(join(frameworks, name, "Resources", "chrome_100_percent.pak")),
  );
}

/** Where a page will be: an empty web area, or an empty container that fills much of the window. */
function blanksIn({ nodes }: NativeTree): Ref[] {
  const area = ({ width = 0, height = 0 } = {}): number => width * height;
  const large = area(nodes[0]?.attributes.frame) / 4;
  const hasPage = nodes.some(({ attributes }) => attributes.AXRole === "AXWebArea");
  const roles = hasPage ? ["AXWebArea"] : ["AXGroup", "AXScrollArea"];
  return nodes
    .filter(
      ({ childCount, attributes }) =>
        childCount === 0 && roles.includes(String(attributes.AXRole)) && area(attributes.frame) > large,
    )
    .map(({ ref }) => ref);
}

/** One app's web content, which browsers build only once something asks for it. */
export class WebContent {
  private readonly isChromium: boolean;
  private readonly waitMs: number;
  /** Places that stayed empty, and are not waited for again. */
  private blanks: Ref[] = [];
  /** Until when Chromium's first page is awaited. */
  private pageDueBy?: number;

  constructor(
    private readonly call: Call,
    private readonly app: Process,
    { bundlePath = "", bundleId = "" }: Partial<NativeApp> = {},
  ) {
    this.isChromium = isChromium(bundlePath);
    this.waitMs = this.isChromium || bundleId.startsWith("com.apple.Safari") ? SAFARI_MS : WEB_VIEW_MS;
  }

  /** Reads a window, again and again while a page is on its way. */
  async awaited(query: TreeQuery, read: () => Promise<NativeTree>): Promise<NativeTree> {
    if (this.isChromium) this.pageDueBy ??= (await this.askChromium()) ? performance.now() + CHROMIUM_MS : 0;
    const start = performance.now();
    for (;;) {
      const tree = await read();
      if (tree.cut || query.window.kind === "popup") return tree;
      const blanks = blanksIn(tree).filter((ref) => !this.blanks.includes(ref));
      const hasPage = tree.nodes.some(({ attributes }) => attributes.AXRole === "AXWebArea");
      const dueBy = Math.max(
        hasPage ? 0 : (this.pageDueBy ?? 0),
        blanks.length > 0 ? start + this.waitMs : 0,
      );
      if (performance.now() >= Math.min(dueBy, start + query.budgetMs)) {
        this.blanks = [...this.blanks, ...blanks].slice(-REMEMBERED_BLANKS);
        return tree;
      }
      await Bun.sleep(POLL_MS);
    }
  }

  /** Chrome refuses the first switch, and obeys the second while returning an error. */
  private async askChromium(): Promise<boolean> {
    const on = { app: this.app, ref: APP };
    const switchOn = (attribute: string): Promise<boolean> =>
      this.call("set", { ...on, attribute, value: { flag: { is: true } }, unchecked: true }).then(
        () => true,
        () => false,
      );
    // This read also fails, with the right error, for an app that cannot be asked at all.
    const isEnhanced = async (): Promise<boolean> =>
      (await readAttributes(this.call, on, "AXEnhancedUserInterface")).AXEnhancedUserInterface === 1;
    if ((await isEnhanced()) || (await switchOn("AXManualAccessibility"))) return true;
    await switchOn("AXEnhancedUserInterface");
    return isEnhanced();
  }
}
