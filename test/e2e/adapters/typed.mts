import {
  createDesktop,
  type DesktopClient,
  type DesktopClientResult,
  type DesktopConfig,
  expect,
  startSandbox,
} from "desktop-cli";
import { DESKTOP_KEYS, type DesktopKey, type DesktopRequest, type DesktopResult } from "desktop-cli/protocol";

const config: DesktopConfig = { client: "/a", socket: "/b", name: "c" };
const desktop: DesktopClient = createDesktop(config);

const { data } = await desktop({ op: "find", app: "Notes", selector: "button" });
const label: string | undefined = data.ui_elements[0]?.label;
const key: DesktopKey = DESKTOP_KEYS[0];
const { action } = (await desktop({ op: "key", snapshot: data.snapshot_id, key, once: label })).data;
export const outcome: "completed" | "refused" | "unknown" = action.outcome;
export const any = (request: DesktopRequest): Promise<DesktopClientResult & DesktopResult> =>
  desktop(request);

await using sandbox = await startSandbox({ allow: ["Notes"] });
const notes = await sandbox.launch("Notes", { args: ["a.txt"] });
await expect(notes.getByRole("button", { name: /^Save/ })).not.toBeEnabled({ timeout: 1 });

// @ts-expect-error: no such role
notes.getByRole("buton");
// @ts-expect-error: it takes a locator
expect("text");
// @ts-expect-error: no such kind
await desktop({ op: "click", app: "Notes", kind: "quadruple" });
// @ts-expect-error: text is missing
await desktop({ op: "type", app: "Notes", selector: "Name" });
// @ts-expect-error: a listing has no elements
(await desktop({ op: "apps" })).data.ui_elements;
