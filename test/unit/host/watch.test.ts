import { expect, test } from "bun:test";
import { DesktopError } from "../../../cli/protocol/errors.ts";
import { changeLine } from "../../../cli/tree/outline.ts";
import { until } from "../../support/until.ts";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();

/** `next` gives the next changes as lines without ids, or the error's code. */
async function watching({ ask }, fields = {}) {
  const { watch_id } = await ask("watch", fields);
  const poll = (more) => ask("watch", { app: undefined, watch_id, ...more });
  const next = async (more) => {
    const { changes, error } = await poll(more);
    return error?.code ?? changes.map((change) => changeLine(change).replace(/ e\d+/, ""));
  };
  return { poll, next };
}

test("each value is seen while a read of the whole window is under way, which then undoes none", async () => {
  const count = field("Count");
  const host = start(count);
  const { next } = await watching(host);
  const [read, released] = [Promise.withResolvers(), Promise.withResolvers()];
  host.driver.intercept("tree", async ({ priority }, original) => {
    const tree = await original();
    if (priority === "background") await (read.resolve() ?? released.promise);
    return tree;
  });
  host.driver.change(host.window.root, {});
  await read.promise;
  for (const value of ["1", "2", "3"]) {
    host.driver.change(count, { value });
    expect(await next()).toEqual([expect.stringContaining(`~ textField "Count" = "${value}"`)]);
  }
  released.resolve();
  expect(await next({ timeout_ms: 50 })).toEqual([]);
});

test("a part that grows keeps what follows it in place", async () => {
  const list = control("list", "Jobs");
  const stop = button("Stop");
  const host = start(list, control("toolbar", "Tools", {}, [stop]));
  const { next } = await watching(host, { selector: "toolbar" });
  host.driver.hold("windows");
  host.driver.change(list, { children: [control("listItem", "A"), control("listItem", "B")] });
  host.driver.change(stop, { enabled: false });
  expect(await next()).toEqual(['~ button "Stop" [disabled] (was enabled)']);
});

test("a window that opens and one that closes are changes", async () => {
  const host = start();
  const { next } = await watching(host);
  const dialog = host.driver.openWindow("Saved", [button("OK")]);
  host.driver.change(dialog.root, {});
  expect(await next()).toEqual(['+ window "Saved"', '+ button "OK"']);
  host.driver.closeWindow(dialog);
  host.driver.change(dialog.root, {});
  expect(await next()).toEqual(['- window "Saved"']);
});

test("a password, what is hidden and what stands for another app are not shown", async () => {
  const others = [
    field("PIN", { secure: true }),
    field("Hidden", { visibility: "hidden" }),
    field("Mail", { represents: { name: "Mail", bundleId: "org.example.mail" } }),
  ];
  const name = field("Name");
  const host = start(...others, name);
  const { next } = await watching(host);
  for (const node of [...others, name]) host.driver.change(node, { value: "x" });
  expect(await next()).toEqual(['~ textField "Name" = "x" (was value "")']);
  expect(await next({ timeout_ms: 50 })).toEqual([]);
});

test("an edit past the part of a text that is shown is a change", async () => {
  const notes = field("Notes", { value: `${"x".repeat(2000)}a` });
  const host = start(notes);
  const { next } = await watching(host);
  host.driver.change(notes, { value: `${"x".repeat(2000)}b` });
  expect(await next()).toHaveLength(1);
});

test("a revoke ends it, with what was waiting to be read", async () => {
  const name = field("Name");
  const host = start(name);
  const { next } = await watching(host);
  host.driver.change(name, { value: "secret" });
  host.revoke();
  expect(await next()).toBe("APP_NOT_ALLOWED");
  expect(host.driver.subscribers.size).toBe(0);
});

test("an app that ends takes its windows with it, and then the watch", async () => {
  const host = start();
  const { next } = await watching(host);
  host.driver.intercept("windows", () => Promise.reject(new DesktopError("APP_NOT_FOUND", "It has ended.")));
  host.driver.isRunning = async () => false;
  expect([await next(), await next()]).toEqual([['- window "Ledger"'], "APP_NOT_FOUND"]);
});

test.each(["stop", "cancel"])("a %s ends the subscription", async (how) => {
  const host = start();
  const { poll, next } = await watching(host);
  const polling = poll({ stop: how === "stop" });
  if (how === "cancel") polling.cancel();
  await polling;
  await until(() => host.driver.subscribers.size === 0, "no subscriber");
  expect(await next()).toBe("CANCELLED");
});

test("a misspelt role is an error, not a silent watch", async () => {
  const { ask, driver } = start();
  expect(await ask("watch", { selector: "progressbar" })).toMatchObject({
    error: { code: "INVALID_SELECTOR" },
  });
  expect(driver.subscribers.size).toBe(0);
});

test("an idle wait hardly looks, and still finds a change that came with no event", async () => {
  const name = field("Name");
  const { ask, driver } = start(name);
  let looks = 0;
  driver.intercept("windows", (_, original) => {
    if (++looks === 3) name.value = "Ada";
    return original();
  });
  expect(await ask("wait", { selector: "Name", value: "Ada" })).toMatchObject({ element_count: 1 });
  looks = 10;
  await ask("wait", { selector: "Never", timeout_ms: 450 });
  // One to begin with, one after subscribing, and one at the end, for which a timer may be early.
  expect(looks - 10).toBeLessThanOrEqual(4);
  expect(driver.subscribers.size).toBe(0);
});
