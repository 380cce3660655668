import { describe, expect, test } from "bun:test";
import { TOOLKITS } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import { ALL_FIXTURES, expectRefusal, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ALL_FIXTURES });
const MIXED = "ÀÉÑ ß ø 你好 👩‍💻";
const SCREEN_READER = `import pyatspi
pyatspi.Registry.registerEventListener(lambda event: None, "object:state-changed:focused")
print("listening")
pyatspi.Registry.start()`;

describe.each(TOOLKITS)("%s", (toolkit) => {
  const app = useFixture(desktop, toolkit);
  const holds = (control, value) =>
    until(async () => (await app.state())[control] === value, `${control} to be ${value}`);
  const clickIn = (snapshot, ...target) =>
    desktop.run(["click", ...target, "--snap", snapshot.file, "--json"]);

  if (toolkit === "chromium") {
    test("a click with no target is refused while only the page has the focus", async () => {
      expectRefusal(await clickIn(await app.snap()), "AMBIGUOUS_TARGET");
      expect(app.events({ event: "pointer" })).toEqual([]);
    });
  }

  test("a snapshot is spent by its one click", async () => {
    const snapshot = await app.snap("--find", 'button "Press me"');
    expect((await clickIn(snapshot)).json).toMatchObject({ outcome: "completed", delivery: "accessibility" });
    expectRefusal(await clickIn(snapshot), "SNAPSHOT_STALE");
    expect(await app.pressesSoFar()).toEqual(["Press me"]);
  });

  test("two quick clicks are two presses", async () => {
    await app.act("click", "Other");
    await app.act("click", "Other");
    expect(await app.pressesSoFar()).toEqual(["Other", "Other"]);
  });

  test("a button that was relabelled, replaced or disabled is refused", async () => {
    const snapshot = await app.snap();
    await app.command("relabel", { control: "Other", label: "Delete all" });
    // Chromium passes a page's changes on to its tree in batches, so until then nothing can know of them.
    if (toolkit === "chromium") await app.act("wait", "Delete all");
    expectRefusal(await clickIn(snapshot, "Other"), "SNAPSHOT_STALE");
    await app.command("swap", { control: "Other" });
    await app.command("relabel", { control: "Other", label: "Other" });
    if (toolkit === "chromium") await app.act("wait", "Other");
    expectRefusal(await clickIn(snapshot, "Other"), "SNAPSHOT_STALE");
    expectRefusal(await clickIn(snapshot, "Disabled"), "ELEMENT_DISABLED");
    expect(await app.pressesSoFar()).toEqual([]);
  });

  test("type replaces a value, and read gives it back", async () => {
    for (const [control, text] of [
      ["Name", MIXED],
      ["Notes", `${MIXED}\nsecond line`],
      ["Name", ""],
    ]) {
      expect(await app.act("type", `textField "${control}"`, text)).toMatchObject({ verified: true });
      await holds(control, text);
      expect((await app.act("read", `textField "${control}"`)).text).toBe(text);
    }
  });

  test("a click on a text view changes none of its lines", async () => {
    await app.command("setText", { control: "Notes", text: "one\ntwo\nthree" });
    await app.act("click", 'textField "Notes"');
    await app.saw({ event: "pointer", down: true });
    expect((await app.state()).Notes).toBe("one\ntwo\nthree");
  });

  test("select and insert edit the middle of a field", async () => {
    await app.act("type", 'textField "Name"', "😀 one two one");
    expectRefusal(await app.attempt("select", 'textField "Name"', "one"), "AMBIGUOUS_TARGET");
    await app.act("select", 'textField "Name"', "two");
    await app.act("insert", "你好😀");
    await holds("Name", "😀 one 你好😀 one");
    await app.act("select", 'textField "Name"', "one", "--suffix", " ", "--cursor", "after");
    await app.act("insert", "!");
    await holds("Name", "😀 one! 你好😀 one");
  });

  test("a password needs --secure, and shows nowhere", async () => {
    expectRefusal(await app.attempt("type", 'textField "Password"', "hunter2"), "SECURE_FIELD");
    const typed = await app.act("type", 'textField "Password"', "hunter2", "--secure", "--observe");
    await holds("Password", "hunter2");
    const outputs = [
      typed,
      await app.attempt("read", 'textField "Password"'),
      await app.act("read", "window"),
      await desktop.json(["log"]),
    ];
    expect(JSON.stringify(outputs)).not.toContain("hunter2");
  });

  test.each([
    ["checkbox", "Subscribe", "on", true],
    ["slider", "Volume", "60", 60],
    ["comboBox", "Colour", "Blue", "Blue"],
  ])("set gives a %s its value, and a second time sends nothing", async (role, control, text, value) => {
    expect(await app.act("set", `${role} "${control}"`, text)).toMatchObject({ verified: true });
    await holds(control, value);
    expect(await app.act("set", `${role} "${control}"`, text)).toMatchObject({
      outcome: "completed",
      delivery: "none",
    });
  });

  test("keys reach the focused field", async () => {
    await app.act("type", 'textField "Search"', "");
    await app.act("perform", 'textField "Search"', "focus");
    await app.act("key", "a", "shift+b", "left", "/");
    await holds("Search", "a/B");
  });

  test("a selector reaches a button that is scrolled out of view", async () => {
    expect((await app.snap()).named("Row 45")).toBeUndefined();
    await app.act("click", 'button "Open" [nth=45]');
    expect(await app.pressesSoFar()).toEqual(["Open Row 45"]);
    await app.act("hover", 'button "Open" [nth=1]');
  });

  test("a control in view is ambiguous when its twin is scrolled out of view", async () => {
    await app.command("relabel", { control: "Open Row 1", label: "Twin" });
    await app.act("hover", "Twin");
    await app.command("relabel", { control: "Open Row 40", label: "Twin" });
    await until(async () => (await desktop.json(["find", "Twin", "--app", app.name])).element_count === 2);
    expectRefusal(await app.attempt("click", "Twin"), "AMBIGUOUS_TARGET");
    for (const row of [1, 40]) await app.command("relabel", { control: `Open Row ${row}`, label: "Open" });
    await app.act("wait", "Twin", "--gone");
  });

  test("an id from before a row was inserted does not hit its neighbour", async () => {
    const first = await app.snap();
    const { id } = first.named("Open");
    await app.command("insertRow", { label: "Row 0" });
    const second = await until(async () => {
      const snapshot = await app.snap();
      return snapshot.named("Row 0") && snapshot;
    });
    const { code } = await clickIn(second, id);
    expect(await app.pressesSoFar()).toEqual(code === 0 ? ["Open Row 1"] : []);
  });

  test("a table reads as rows", async () => {
    const { rows } = await app.act("read", 'table "People"');
    expect([rows[0], rows[1], rows.at(-1)]).toEqual([
      ["Person", "Age"],
      ["Person 1", "21"],
      ["Person 50", "70"],
    ]);
  });

  test("a click reaches a cell that is scrolled out of view", async () => {
    for (const person of ["Person 37", "Person 1"]) {
      app.clear();
      await app.act("click", `cell "${person}"`, "--kind", toolkit === "chromium" ? "double" : "single");
      if (toolkit !== "chromium") await app.saw({ event: "value", control: "People", value: person });
      expect((await app.snap()).named(person)).toBeDefined();
    }
  });

  if (toolkit !== "chromium") {
    test("a click reaches a table's top row, which may have slid under the header", async () => {
      await app.act("click", 'cell "Person 30"');
      const { ui_elements } = await app.snap("--within", 'table "People"');
      const { label } = ui_elements.find(({ role }) => role === "cell");
      await app.act("click", `cell "${label}"`);
      await app.saw({ event: "value", control: "People", value: label });
    });
  }

  if (toolkit === "gtk3") {
    test("two quick clicks on a row select it, and only a double click opens it", async () => {
      await app.act("click", 'cell "Person 2"');
      await app.act("click", 'cell "Person 2"');
      await app.act("click", 'cell "Person 3"', "--kind", "double");
      await app.saw({ event: "activate", value: "Person 3" });
      expect(app.events({ event: "activate" })).toHaveLength(1);
    });
  }

  test("a page that is no longer chosen is out of the outline and out of reach", async () => {
    const before = await app.snap();
    await app.act("set", toolkit === "chromium" ? "document > tabList" : "tabList", "Advanced");
    await app.act("wait", "Tucked away");
    expect((await app.snap()).named("Shown")).toBeUndefined();
    expectRefusal(await clickIn(before, before.named("Shown").id), "SNAPSHOT_STALE");
    await app.act("click", 'tab "General"');
    expect(await app.pressesSoFar()).toEqual([]);
  });

  test("each kind of click arrives as its button", async () => {
    const downs = () => app.events({ event: "pointer", down: true }).map(({ button }) => button);
    for (const [kind, buttons] of [
      ["double", [1, 1]],
      ["triple", [1, 1, 1]],
      ["middle", [2]],
    ]) {
      app.clear();
      await app.act("click", "Drop target", "--kind", kind);
      await until(() => Bun.deepEquals(downs(), buttons), `a ${kind} click`);
    }
  });

  test("scroll, hover and drag arrive", async () => {
    await app.act("scroll", "down", 'table "People"', "--amount", "1");
    await app.saw({ event: "wheel" });
    await app.act("hover", "Press me");
    await app.saw({ event: "hover", control: "Press me" });
    await app.act("drag", "Drag source", "Drop target");
    await app.saw({ event: "drop", text: "payload" });
  });

  test("a modal dialog is opened, filled and closed", async () => {
    await app.act("click", "Open dialog");
    await app.act("type", 'dialog "Confirm" > textField "Reason"', "because");
    if (toolkit !== "chromium") {
      expect((await app.snap()).window_title).toBe("Confirm");
      expectRefusal(await app.attempt("click", "Press me", "--timeout", "0s"), "TARGET_BLOCKED");
    }
    await app.act("click", 'dialog "Confirm" > button "OK"');
    await app.saw({ event: "dialog", answer: "OK", text: "because" });
    await app.act("wait", 'dialog "Confirm"', "--gone");
    expect(await app.pressesSoFar()).not.toContain("Press me");
  });

  if (toolkit === "gtk3") {
    test("a key in a dialog that a press opened does not freeze an app that a screen reader follows, even once the host has stopped", async () => {
      const reader = desktop.spawn(["/usr/bin/python3", "-uc", SCREEN_READER]);
      await until(() => reader.lines.length > 0, "the screen reader to listen");
      await app.act("click", "Open dialog");
      await app.act("wait", 'dialog "Confirm"');
      await app.act("key", "tab");
      await desktop.json(["host", "stop"]);
      await app.act("key", "escape");
      await app.saw({ event: "dialog", answer: "Cancel" });
      await reader.stop();
    });
  }

  if (toolkit === "chromium") {
    test("an id from a page that was left is stale", async () => {
      const snapshot = await app.snap();
      await app.act("click", 'link "Next page"');
      await app.act("wait", 'link "Next page"', "--gone");
      expectRefusal(await clickIn(snapshot, snapshot.named("Press me").id), "SNAPSHOT_STALE");
    });
    return;
  }

  test("the result names the dialog that a click opened", async () => {
    const { opened } = await app.act("click", "Open dialog");
    await app.act("key", "escape");
    await app.saw({ event: "dialog", answer: "Cancel" });
    expect(opened).toMatchObject({ window_title: "Confirm", is_modal: true });
  });

  if (toolkit === "gtk3") {
    test("and does so while the window manager is slow to show it", async () => {
      const manager = Number((await desktop.exec(["xprop", "-root", "_OPENBOX_PID"])).stdout.split("=")[1]);
      process.kill(manager, "SIGSTOP");
      const click = app.act("click", "Open dialog");
      await Promise.race([click, Bun.sleep(300)]).finally(() => process.kill(manager, "SIGCONT"));
      const { opened } = await click;
      await app.act("click", "Cancel");
      await app.saw({ event: "dialog", answer: "Cancel" });
      expect(opened).toMatchObject({ window_title: "Confirm" });
    });
  }

  test("menus are listed and invoked", async () => {
    const { menus } = await desktop.json(["menus", app.name]);
    expect(menus).toContainEqual(
      expect.objectContaining({ path: ["File", "Recent", "Second"], kind: "item" }),
    );
    const chosen = await desktop.json(["menu", app.name, "file", "Recent", "Second"]);
    await app.saw({ event: "menu", control: "Second" });
    // Nothing in the app shows that this item ran.
    expect(chosen.verified).toBe(false);
    const disabled = await desktop.run([
      "menu",
      app.name,
      "Edit",
      "Unavailable",
      "--timeout",
      "0s",
      "--json",
    ]);
    expectRefusal(disabled, "ELEMENT_DISABLED");
  });
});
