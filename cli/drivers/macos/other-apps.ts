import { fileURLToPath } from "node:url";
import type { Node, Process } from "../../protocol/model.ts";
import { type Driver, unsupported } from "../driver.ts";
import type { RunningApps } from "./apps.ts";
import { textOf, visible } from "./attributes.ts";
import type { Attributes, NativeNode, NativeTree } from "./runtime.ts";

type Identity = NonNullable<Node["represents"]>;

const DOCK = "com.apple.dock";
const NOTIFICATION_CENTER = "com.apple.notificationcenterui";
const FINDER: Identity = { name: "Finder", bundleId: "com.apple.finder" };

/** Read of the Dock and of Notification Center, besides the usual attributes. */
export const OWNER_ATTRIBUTES = ["AXURL", "AXStatusLabel", "AXDescription", "AXAttributedDescription"];

const isBanner = ({ AXSubrole }: Attributes): boolean =>
  /^AXNotificationCenter(Banner|Alert)/.test(textOf(AXSubrole));

/**
 * The Dock and Notification Center show other apps and act on them. Each icon and banner is marked with its
 * app, so that the host can apply that app's rule. What cannot be traced to one app is left out.
 */
export class OtherApps {
  constructor(
    private readonly running: RunningApps,
    private readonly installed: Pick<Driver, "installedApps" | "installedAppAt">,
  ) {}

  async areShownBy(app: Process): Promise<boolean> {
    const bundleId = (await this.running.detailsOf(app))?.bundleId;
    return bundleId === DOCK || bundleId === NOTIFICATION_CENTER;
  }

  /** For what cannot be limited to one icon or banner. */
  async assertShowsNone(app: Process, consequence: string): Promise<void> {
    if (!(await this.areShownBy(app))) return;
    const message = `${consequence}, because it also shows apps that may not be allowed.`;
    throw unsupported(message, "Observe it, then click or perform on one of its elements.");
  }

  /** The tree with only the icons and banners whose app is known, inside containers that say nothing. */
  async mark({ nodes, ancestors, cut }: NativeTree): Promise<NativeTree> {
    const above = ancestors.find(
      ({ attributes }) => attributes.AXRole === "AXDockItem" || isBanner(attributes),
    );
    const inherited = above && (await this.ownerOf(above.attributes));
    const owners: (Identity | undefined)[] = [];
    for (const { attributes, parent } of nodes) {
      const outer = parent < 0 ? inherited : owners[parent];
      owners.push(outer ?? (await this.ownerOf(attributes)));
    }
    const kept = owners.map(Boolean);
    for (let index = nodes.length - 1; index > 0; index--)
      if (kept[index]) kept[(nodes[index] as NativeNode).parent] = true;

    const marked: NativeNode[] = [];
    const newIndexes = new Map([[-1, -1]]);
    for (const [index, native] of nodes.entries()) {
      if (!kept[index] && index > 0) continue;
      const [represents, parent] = [owners[index], newIndexes.get(native.parent) ?? -1];
      const { AXRole, frame } = native.attributes;
      const blank = {
        attributes: { AXRole: AXRole === "AXWindow" ? AXRole : "AXGroup", frame },
        actions: [],
        label: undefined,
      };
      newIndexes.set(index, marked.push({ ...native, ...(represents ? { represents } : blank), parent }) - 1);
    }
    return { nodes: marked, ancestors, cut };
  }

  private async ownerOf(attributes: Attributes): Promise<Identity | undefined> {
    if (isBanner(attributes)) return this.senderOf(attributes);
    if (attributes.AXSubrole === "AXTrashDockItem") return FINDER;
    // A folder, a document or a minimized window does not say which app would open.
    const url = attributes.AXSubrole === "AXApplicationDockItem" ? textOf(attributes.AXURL) : "";
    const app = url.startsWith("file:///") && (await this.installed.installedAppAt(fileURLToPath(url)));
    return app ? { name: app.name, bundleId: app.bundleId } : undefined;
  }

  /** A banner's description starts with the name of its app. */
  private async senderOf({
    AXAttributedDescription,
    AXDescription,
  }: Attributes): Promise<Identity | undefined> {
    const description = visible(textOf(AXAttributedDescription) || textOf(AXDescription));
    const apps = [...this.running.last, ...(await this.installed.installedApps())];
    const [app, ...others] = apps.filter(({ name }) => description.startsWith(`${name}, `));
    const isCertain = app && others.every(({ bundleId }) => bundleId === app.bundleId);
    return isCertain ? { name: app.name, bundleId: app.bundleId } : undefined;
  }
}
