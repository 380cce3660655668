import { expect, test } from "bun:test";
import { outlineLine } from "../../../cli/tree/outline.ts";
import { safari } from "../../simulator/apple/safari.ts";
import { openSimulatedHost } from "../../simulator/host.ts";
import { textField } from "../../simulator/index.ts";
import { readCapture } from "../replay/captures.ts";
import { openReplay } from "../replay/replay.ts";

async function replayed(text) {
  await using mac = openReplay();
  return await mac.replay(readCapture(text));
}
const elementsOf = async (text) => (await replayed(text)).snapshots[0].ui_elements;
const lines = (elements) => elements.map((element) => outlineLine(element).replace(/^\S+ /, ""));

test("SwiftUI's rows, toggles and plain views get names and roles, and no stray values", async () => {
  const capture = `\ufeff# saved on Windows
AXOutline
  AXRow subrole=AXOutlineRow
    AXCell
      AXButton desc="Speed"
AXCheckBox subrole=AXToggle desc="Start at login" value=bool:true
AXDisclosureTriangle desc="More" value=bool:false
AXSplitter value=number
AXSlider desc="Size" value=number
  AXValueIndicator value=number
AXGenericElement desc="Volume" value="\u200e408"
`.replaceAll("\n", "\r\n");
  expect(lines(await elementsOf(capture))).toEqual([
    "tree",
    "row",
    'cell "Speed"',
    'button "Speed"',
    'checkbox "Start at login" [checked]',
    'button "More"',
    'slider "Size" = "1"',
    'staticText "Volume" = "408"',
  ]);
});

test("Chrome's options, checked menu items, nested tree items and pop-up buttons read as on Linux", async () => {
  const capture = `AXWebArea AXTitle='Page'
++AXPopUpButton AXTitle='Size' AXPopupValue='menu' AXValue='Small'
++++AXMenuItem AXValue='Small'
++AXList
++++AXMenuItem AXValue='Tea'
++AXMenu
++++AXMenuItem AXTitle='Bold' AXValue=1
++AXOutline
++++AXRow AXTitle='Europe' AXDisclosureLevel=0
++++++AXGroup
++++++++AXRow AXTitle='Rome' AXDisclosureLevel=1
++AXPopUpButton AXTitle='Actions' AXPopupValue='menu'`;
  const elements = await elementsOf(capture);
  expect(
    elements
      .filter(({ label }) => label)
      .map(({ role, label, value, is_checked, level }) => [role, label, value ?? is_checked ?? level]),
  ).toEqual([
    ["document", "Page", undefined],
    ["comboBox", "Size", "Small"],
    ["listItem", "Tea", undefined],
    ["menuItem", "Bold", true],
    ["treeItem", "Europe", 1],
    ["treeItem", "Rome", 2],
    ["button", "Actions", undefined],
  ]);
});

test("a window in AeroSpace's form is classed by its level", async () => {
  const line = (id, subrole) =>
    `AXUIElement(AxWindowId=${id}, title="", role="AXWindow", subrole="${subrole}")`;
  const main = line(7, "AXStandardWindow");
  const dump = {
    ...{
      AXRole: "AXWindow",
      AXSubrole: "AXUnknown",
      AXPosition: "{x:5.0 y:50.0}",
      AXSize: "{w:200.0 h:300.0}",
    },
    ...{ "Aero.axWindowId": "8", "Aero.windowLevel": 101 },
    "Aero.AXApp": { AXWindows: [line(8, "AXUnknown"), main], AXMainWindow: main, AXFocusedWindow: main },
  };
  const { windows, defaultId } = await replayed(`// A comment\n${JSON.stringify(dump)}`);
  expect([windows.map(({ kind }) => kind), defaultId]).toEqual([["popup", "main"], 8]);
});

test("a report replays as the app read, and holds the user's text only when asked", async () => {
  async function observeAndReport() {
    await using host = openSimulatedHost({ apps: [safari()], allow: ["com.apple.Safari"] });
    const password = textField("hunter2", [120, 300, 100, 20], { AXSubrole: "AXSecureTextField" });
    host.mac.change("example-page", { children: [...host.mac.get("example-page").children, password] });
    const report = async (show_text) =>
      JSON.stringify((await host.ask({ op: "report", app: "Safari", show_text })).report);
    return [
      (await host.ask({ op: "observe", app: "Safari" })).ui_elements,
      await report(true),
      await report(false),
    ];
  }
  const [seen, whole, masked] = await observeAndReport();
  expect(lines(await elementsOf(whole))).toEqual(lines(seen));
  expect(whole).not.toMatch(/hunter2|•/);
  expect(masked).not.toMatch(/example|Learn more|UUID/i);
  const replayedMasked = await elementsOf(masked);
  expect(replayedMasked.map(({ role }) => role)).toEqual(seen.map(({ role }) => role));
  expect(lines(replayedMasked)).toContain('button "Reload this page"');
});

test.each(["", "hello", "[]", '{"format":"desktop-report","version":2}'])(
  "%j is refused with its cause",
  (text) => {
    expect(() => readCapture(text)).toThrow(/^It is /);
  },
);
