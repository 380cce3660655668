import { LIMITS } from "../../protocol/limits.ts";
import type { App } from "../../protocol/model.ts";
import { textOf } from "./attributes.ts";
import { withoutState } from "./node.ts";
import { isSecure, isWeb } from "./roles.ts";
import type { Attributes, Call } from "./runtime.ts";

/** A report reads each element with several calls, and has to fit in one reply. */
const MAX_NODES = 5_000;

/** Text that the toolkit or the app's author wrote, whatever the element. */
const NEVER_MASKED = /^AX(Role|Subrole|RoleDescription|Orientation|PopupValue|SortDirection|MenuItem\w+)$/;
/** A control's label is the author's too. That of a link, tab, row, menu item or window is often the user's. */
const LABELS = /^AX(Title|Description|Help|PlaceholderValue)$/;
// biome-ignore format: a table
const LABELLED_BY_AUTHOR = [
  "AXButton", "AXCheckBox", "AXDisclosureTriangle", "AXSlider", "AXIncrementor", "AXTextField", "AXTextArea",
  "AXComboBox", "AXToolbar",
];

/** Keeps the length, the spaces and the invisible marks, which faults depend on. */
const masked = (text: string): string => text.replace(/\p{N}/gu, "0").replace(/[\p{L}\p{M}\p{S}]/gu, "x");

function forReport(attributes: Attributes, showText: boolean): Attributes {
  const keepsLabels = !isWeb(attributes) && LABELLED_BY_AUTHOR.includes(textOf(attributes.AXRole));
  const entries = Object.entries(attributes).flatMap(([name, value]): [string, unknown][] => {
    // Even the length of a password is left out.
    if (isSecure(attributes) && /^AX(Value|Selected|Number|Visible)/.test(name)) return [];
    if (showText || NEVER_MASKED.test(name) || (keepsLabels && LABELS.test(name))) return [[name, value]];
    if (name === "AXIdentifier") return [[name, withoutState(textOf(attributes.AXIdentifier))]];
    // Values up to 2 are states.
    if (name === "AXValue" && typeof value === "number")
      return [[name, [0, 1, 2].includes(value) ? value : 0]];
    return [[name, typeof value === "string" ? masked(value) : value]];
  });
  return Object.fromEntries(entries) as Attributes;
}

/** What the app says about its windows, before any of our translation. scripts/replay-macos reads it. */
export async function report(
  call: Call,
  { app, showText }: { app: App; showText: boolean },
): Promise<object> {
  const listing = await call("windows", { app });
  const depth = (id?: number): number => listing.onScreen.findIndex((each) => each.id === id) >>> 0;
  const roots = listing.windows
    .filter(({ parent }) => !parent)
    .toSorted((a, b) => depth(a.id) - depth(b.id))
    .map(({ ref }) => ref);
  const { nodes, cut } = await call("rawTree", {
    app,
    roots: [...roots, ...(listing.bar ? [listing.bar.ref] : [])],
    maxNodes: MAX_NODES,
    budgetMs: LIMITS.walkMs,
    maxLength: LIMITS.valueLength + 1,
  });
  const clean = <T extends { attributes: Attributes }>(each: T): T => ({
    ...each,
    attributes: forReport(each.attributes, showText),
  });
  return {
    format: "desktop-report",
    version: 1,
    app: { name: app.name, bundleId: app.bundleId },
    masked: !showText,
    cut,
    windows: { ...listing, windows: listing.windows.map(clean) },
    nodes: nodes.map(clean),
  };
}
