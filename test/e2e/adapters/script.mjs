// Uses only what desktop-tools has. It must end by itself.
import { createDesktop } from "desktop-cli";
import { isDesktopAction } from "desktop-cli/protocol";

const desktop = createDesktop();
const [{ pid }] = (await desktop({ op: "apps", query: "fixture" })).data.apps;
const [{ window_id: window }] = (await desktop({ op: "windows", pid })).data.windows;
const seen = await desktop({ op: "inspect", pid, window });
const { id: element } = seen.data.ui_elements.find(({ label }) => label === "Press me");
const click = { op: "click", snapshot: seen.data.snapshot_id, element };
const first = await desktop(click);
const second = await desktop(click);
console.log(JSON.stringify({ isAction: isDesktopAction(click), seen, first, second }));
