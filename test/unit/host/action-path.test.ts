import { expect, setSystemTime, spyOn, test } from "bun:test";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { JournalFile } from "../../../cli/host/journal/file.ts";
import { tryLock } from "../../../cli/system/file-lock.ts";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const ended = (outcome, code) => ({ outcome, error: { code } });

/** Resolves once the host has made this call that many more times. */
function calls(driver, name, count) {
  const { promise, resolve } = Promise.withResolvers();
  let left = count;
  driver.intercept(name, (_, original) => original().finally(() => --left === 0 && resolve()));
  return promise;
}

test("a click on a snapshot presses once, and spends it", async () => {
  const { driver, ask } = start(button("Save"));
  const { snapshot_id: snapshot } = await ask("observe");
  expect(await ask("click", { snapshot, selector: "Save" })).toMatchObject({ outcome: "completed" });
  expect(await ask("click", { snapshot, selector: "Save" })).toMatchObject(
    ended("refused", "SNAPSHOT_STALE"),
  );
  expect(driver.received).toEqual(["press Save"]);
});

test("a window that opens before the press has left is not its effect", async () => {
  const { driver, ask } = start(button("Save"));
  driver.intercept("perform", async () => {
    driver.openWindow("Reminder", []);
    await calls(driver, "windows", 2);
    throw new NotSent("APP_UNRESPONSIVE", "It never left.");
  });
  expect(await ask("click", { selector: "Save", timeout_ms: 0 })).toMatchObject(
    ended("refused", "APP_UNRESPONSIVE"),
  );
});

test("a dialog that holds the reply back ends the press", async () => {
  const onPress = () => new Promise(() => driver.openWindow("Save As", [], { kind: "dialog", modal: true }));
  const { driver, ask } = start(button("Save", { onPress }));
  expect(await ask("click", { selector: "Save" })).toMatchObject({
    verified: true,
    opened: { window_title: "Save As" },
  });
});

test("a failure that may have followed the input is unknown, and is not tried again", async () => {
  const { driver, ask } = start(
    button("Save", { onPress: () => Promise.reject(new Error("The bus closed.")) }),
  );
  expect(await ask("click", { selector: "Save" })).toMatchObject({ outcome: "unknown" });
  expect(driver.received).toEqual(["press Save"]);
});

test("a cancel keeps the lane and the input lock while a change of focus is on its way", async () => {
  const { driver, window, ask } = start(button("Save"));
  window.focused = false;
  const focusing = driver.hold("commandWindow");
  const cancelled = ask("key", { chords: ["enter"] });
  await focusing.reached;
  cancelled.cancel();
  expect(await cancelled).toMatchObject(ended("refused", "CANCELLED"));
  expect(tryLock(driver.locks.input)).toBeUndefined();

  const next = ask("click", { selector: "Save" });
  await ask("observe");
  expect(driver.received).toEqual([]);
  focusing.release();
  await next;
  expect(driver.received).toEqual(["press Save"]);
});

test("a wheel that was turned to reach a row is input, so a failure after it is unknown", async () => {
  const row = control("listItem", "Row 90", {
    visibility: "scrolled",
    bounds: { x: 10, y: 900, width: 200, height: 20 },
  });
  const { driver, ask } = start(
    control("list", "Rows", { bounds: { x: 0, y: 0, width: 400, height: 400 } }, [row]),
  );
  driver.intercept("post", (_, original) => {
    row.name = "Row 12";
    return original();
  });
  expect(await ask("click", { selector: "Row 90" })).toMatchObject(ended("unknown", "TARGET_CHANGED"));
  expect(driver.received).toEqual(["wheel Rows"]);
});

test("a revoke or a cancel during the last check sends nothing", async () => {
  const { driver, ask, revoke } = start(button("Save"));
  const { snapshot_id: snapshot } = await ask("observe");
  for (const code of ["CANCELLED", "APP_NOT_ALLOWED"]) {
    const checking = driver.hold("describe");
    const click = ask("click", { snapshot, selector: "Save" });
    await checking.reached;
    if (code === "CANCELLED") click.cancel();
    else revoke();
    checking.release();
    expect(await click).toMatchObject(ended("refused", code));
  }
  expect(driver.received).toEqual([]);
});

test("waiting for a disabled control syncs the journal once", async () => {
  const save = button("Save", { enabled: false });
  const { driver, ask } = start(save);
  using saves = spyOn(JournalFile.prototype, "save");
  const click = ask("click", { selector: "Save" });
  await calls(driver, "tree", 4);
  save.enabled = true;
  expect(await click).toMatchObject({ outcome: "completed" });
  expect(saves.mock.calls.filter(([, { durable }]) => durable)).toHaveLength(1);
});

test("an element of an older, compressed snapshot keeps its id and parent", async () => {
  const { ask } = start(control("group", "Tools", {}, [button("Save")]));
  const { snapshot_id: snapshot, ui_elements } = await ask("observe");
  for (let newer = 0; newer < 6; newer++) await ask("observe");
  await new Promise(setImmediate);
  expect((await ask("click", { snapshot, selector: "Save" })).element).toEqual(ui_elements[1]);
});

test("the user's clipboard outlives a failure to give it back", async () => {
  const { driver, host, ask } = start(field("Note", { focused: true }));
  const own = { format: "text", text: "the user's own" };
  driver.clipboard = own;
  let isBroken = true;
  driver.intercept("writeClipboard", ({ transient }, original) =>
    isBroken && !transient ? Promise.reject(new Error("No owner.")) : original(),
  );
  const result = await ask("insert", { text: "pasted", method: "paste" });
  expect(result).toMatchObject({ outcome: "completed", clipboard_cleanup: "failed" });
  isBroken = false;
  await host.drain();
  expect(driver.clipboard).toEqual(own);
});

test("text goes in without the clipboard where keys are exact", async () => {
  const note = field("Note", { focused: true });
  const { driver, ask } = start(note);
  expect(await ask("insert", { text: "Zoë" })).toMatchObject({ delivery: "keyboard", verified: true });
  expect([note.value, driver.clipboard]).toEqual(["Zoë", null]);
});

test("keys that a busy app shows slowly are waited for", async () => {
  const name = field("Name", { focused: true });
  const { driver, ask } = start(name);
  driver.intercept("post", () => {
    for (const [index, key] of [..."abc"].entries()) setTimeout(() => (name.value += key), 800 * (index + 1));
  });
  expect(await ask("insert", { text: "abc", method: "keys" })).toMatchObject({ verified: true });
});

test("keys stop once the user has moved to another field", async () => {
  const [note, other] = [field("Note", { focused: true }), field("Other")];
  const { driver, ask } = start(note, other);
  driver.intercept("post", (_, original) => original().then(() => driver.focusNode(other)));
  expect(await ask("insert", { text: "x".repeat(1200), method: "keys" })).toMatchObject(
    ended("unknown", "TARGET_CHANGED"),
  );
  expect(other.value).toBe("");
});

test("a drag during which the user moves the pointer drops nothing", async () => {
  const { driver, ask } = start(button("Delete"), control("list", "Bin"));
  const drag = ask("drag", { from: { selector: "Delete" }, to: { selector: "Bin" } });
  await calls(driver, "post", 1);
  driver.state = { pointer: { x: 700, y: 500 } };
  expect(await drag).toMatchObject(ended("unknown", "TARGET_CHANGED"));
  expect(driver.received.at(-1)).toBe("release Ledger");
});

test("a drag that is cancelled lets go, and not on the button where it began", async () => {
  const { driver, ask } = start(button("Delete"), control("list", "Bin"));
  const drag = ask("drag", { from: { selector: "Delete" }, to: { selector: "Bin" } });
  await calls(driver, "post", 1);
  drag.cancel();
  expect(await drag).toMatchObject(ended("unknown", "CANCELLED"));
  await ask("perform", { selector: "Bin", action: "none" });
  expect(driver.received.at(-1)).toBe("release Ledger");
});

test("a drag whose button never went down lets go of nothing", async () => {
  const { driver, ask } = start(button("Delete"), control("list", "Bin"));
  driver.intercept("post", ([{ down }], original) =>
    down ? Promise.reject(new NotSent("TARGET_OBSCURED", "A mouse button is held down.")) : original(),
  );
  const drag = ask("drag", { from: { selector: "Delete" }, to: { selector: "Bin" } });
  expect(await drag).toMatchObject(ended("refused", "TARGET_OBSCURED"));
  expect(driver.received).toEqual([]);
});

test("a key whose reservation has lapsed, as over a machine's sleep, is still sent once", async () => {
  const { driver, ask } = start(button("Pay"));
  const { reached, release } = driver.hold("apps");
  const first = ask("click", { selector: "Pay", once: "invoice-7" });
  await reached;
  // Only the first is held up.
  delete driver.apps;
  setSystemTime(Date.now() + 60_000);
  const second = ask("click", { selector: "Pay", once: "invoice-7" });
  await second;
  release();
  await first.finally(() => setSystemTime());
  expect(driver.received).toEqual(["press Pay"]);
  expect([await first, await second]).toMatchObject([
    ended("refused", "INPUT_BUSY"),
    { outcome: "completed" },
  ]);
});
