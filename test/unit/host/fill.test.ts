import { expect, test } from "bun:test";
import { NotSent } from "../../../cli/drivers/driver.ts";
import { Journal } from "../../../cli/host/journal/journal.ts";
import { until } from "../../support/until.ts";
import { button, control, field, useMemoryHost } from "./memory-driver.ts";

const start = useMemoryHost();
const RECORD = { Payee: "Ada", Amount: "12.50", Paid: "true" };
const NO_APP = { app: undefined };

function ledger(...more) {
  const flip = (node) => Object.assign(node, { checked: !node.checked });
  const form = {
    payee: field("Payee"),
    amount: control("spinButton", "Amount", { value: "0", range: { min: 0, max: 100 } }),
    paid: control("checkbox", "Paid", { checked: false, actions: ["press"], onPress: flip }),
    add: button("Add", {
      onPress: () => saved.push([form.payee.value, form.amount.value, form.paid.checked]),
    }),
  };
  const saved = [];
  const host = start(...Object.values(form), ...more);
  const fill = (record = RECORD, options = {}) => {
    const fields = Object.entries(record).map(([selector, value]) => ({ selector, value }));
    return host.ask("fill", { fields, submit: "Add", once: "row-7", timeout_ms: 0, ...options });
  };
  const outcomes = async () =>
    (await host.ask("log", { ...NO_APP, once: "row-7" })).entries.map(({ outcome }) => outcome);
  return { ...host, ...form, saved, fill, outcomes };
}

test("a record is submitted once, and a rerun asks the app nothing", async () => {
  const { driver, saved, fill } = ledger();
  expect(await fill()).toMatchObject({ outcome: "completed", submitted: true, field_count: 3 });
  driver.intercept("apps", () => Promise.reject(new Error("The app was looked for.")));
  expect(await fill()).toMatchObject({ outcome: "completed", replayed: true });
  expect(await fill({ ...RECORD, Payee: "Grace" })).toMatchObject({ error: { code: "ONCE_KEY_CONFLICT" } });
  expect(saved).toEqual([["Ada", "12.5", true]]);
});

test.each([
  [{ Amuont: "1" }, {}, "ELEMENT_NOT_FOUND"],
  [{}, { submit: "Ad" }, "ELEMENT_NOT_FOUND"],
  [{ Amount: "101" }, {}, "INVALID_REQUEST"],
  [{ Paid: "maybe" }, {}, "INVALID_REQUEST"],
  [{ Colour: "Gren" }, {}, "TEXT_NOT_FOUND"],
  [{ PIN: "1234" }, {}, "SECURE_FIELD"],
  [{ 'textField "Payee"': "Grace" }, {}, "INVALID_REQUEST"],
  [{ Note: "x" }, {}, "AMBIGUOUS_TARGET"],
  [{ id: "8" }, {}, "ELEMENT_NOT_FOUND"],
])("a record with %j %j is refused with nothing changed", async (more, options, code) => {
  const colours = ["Red", "Green"].map((name) => control("menuItem", name, { visibility: "hidden" }));
  const others = [control("comboBox", "Colour", { value: "Red" }, colours), field("PIN", { secure: true })];
  const { driver, fill } = ledger(...others, field("Note"), field("Note"));
  expect(await fill({ ...RECORD, ...more }, options)).toMatchObject({ outcome: "refused", error: { code } });
  expect(driver.received).toEqual([]);
});

test("the id that the key is made of is a field only where the form has one", async () => {
  const id = field("ID", { visibility: "hidden" });
  const { fill } = ledger(id);
  expect(await fill({ id: "7", ...RECORD })).toMatchObject({ outcome: "completed", field_count: 3 });
  id.visibility = "showing";
  await fill({ id: "8", ...RECORD }, { once: "8" });
  expect(id.value).toBe("8");
});

test("a value that a later one has changed stops the submit, and leaves the key free", async () => {
  const { paid, payee, saved, fill, outcomes } = ledger();
  paid.onPress = () => Object.assign(paid, { checked: true }) && Object.assign(payee, { value: "Bank" });
  const failed = await fill();
  expect(failed).toMatchObject({
    outcome: "unknown",
    submitted: false,
    error: { code: "EFFECT_UNVERIFIED" },
  });
  expect(failed.error.message).toContain('"Payee"');
  expect([saved, await outcomes()]).toEqual([[], []]);
  expect(await fill()).toMatchObject({ outcome: "completed" });
  expect(saved).toEqual([["Ada", "12.5", true]]);
});

test("a long number whose last digits have changed stops the submit", async () => {
  const { paid, payee, saved, fill } = ledger();
  paid.onPress = () => {
    paid.checked = true;
    payee.value = "6759649826438453000";
  };
  expect(await fill({ Payee: "6759649826438453123", Paid: "true" })).toMatchObject({ submitted: false });
  expect(saved).toEqual([]);
});

test("a submit that the fields enable is waited for", async () => {
  const { add, payee, saved, fill } = ledger();
  add.enabled = false;
  payee.onText = () => void setTimeout(() => Object.assign(add, { enabled: true }), 20);
  await fill();
  expect(saved).toHaveLength(1);
});

test("a submit that never left leaves the key free", async () => {
  const { driver, add, saved, fill } = ledger();
  let isBusy = true;
  driver.intercept("perform", (request, original) =>
    isBusy && request.ref === add.ref ? Promise.reject(new NotSent("APP_UNRESPONSIVE", "Busy.")) : original(),
  );
  expect(await fill()).toMatchObject({ outcome: "unknown", submitted: false });
  isBusy = false;
  await fill();
  expect(saved).toHaveLength(1);
});

test.each(["setText", "setNumber", "perform"])("a cancel during %s is made good by a rerun", async (call) => {
  const { driver, saved, fill } = ledger();
  const { reached, release } = driver.hold(call);
  const first = fill();
  await reached;
  first.cancel();
  release();
  expect(await first).toMatchObject({ outcome: "unknown", submitted: false });
  expect(await fill()).toMatchObject({ outcome: "completed" });
  expect(saved).toEqual([["Ada", "12.5", true]]);
});

test("a cancel during the submit leaves the record in doubt, by name, until the app answers", async () => {
  const { driver, saved, fill, outcomes } = ledger();
  const { reached, release } = driver.hold("perform");
  const first = fill({ Payee: "Ada" });
  await reached;
  first.cancel();
  expect(await first).toMatchObject({ outcome: "unknown", submitted: true });
  const rerun = await fill({ Payee: "Ada" });
  expect(rerun).toMatchObject({ outcome: "unknown", replayed: true });
  expect(rerun.error.message).toContain('"row-7"');
  release();
  await until(async () => (await outcomes())[0] === "completed", "the true outcome");
  expect(saved).toHaveLength(1);
});

test.each([
  ["setText", false],
  ["perform", true],
])("if the host died during %s, the disk would hold the key: %p", async (call, isHeld) => {
  const { driver, fill } = ledger();
  const { reached, release } = driver.hold(call);
  const filling = fill({ Payee: "Ada" });
  await reached;
  const next = new Journal();
  const entries = next.entries({ app: null, since: 0, limit: 9, once: "row-7" });
  next.close();
  release();
  await filling;
  expect(entries.map(({ outcome }) => outcome)).toEqual(isHeld ? ["unknown"] : []);
});
