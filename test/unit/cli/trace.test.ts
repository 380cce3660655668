import { expect, test } from "bun:test";
import { renderPage } from "../../../cli/commands/trace/page.ts";
import { Trace } from "../../../cli/commands/trace/trace.ts";
import { LIMITS } from "../../../cli/protocol/limits.ts";

const bounds = { x: 0, y: 0, width: 10, height: 10 };
const field = (value) => ({ id: "e1", role: "textField", value, bounds, is_enabled: true });
const view = (value, more = {}) => ({
  app: "App",
  title: "Window",
  pid: 1,
  elements: [field(value)],
  ...more,
});

function traceOf(reports, exitCode = 0) {
  const trace = new Trace("script");
  for (const report of reports)
    trace.add(
      JSON.stringify({
        id: crypto.randomUUID(),
        startedAt: 0,
        request: { op: "apps" },
        ending: { ms: 1 },
        ...report,
      }),
    );
  return trace.finish(exitCode);
}

test("inserted text is shown only if its field showed it, which a terminal's password prompt does not", async () => {
  const insert = (before, after) => ({
    request: { op: "insert", text: "admin" },
    reply: { element: field() },
    before: view(before),
    after: view(after),
  });
  const { steps } = await traceOf([
    insert("admin$ ", "admin$ admin"),
    insert("admin's password:", "admin's password:"),
  ]);
  expect(steps.map(({ line }) => line)).toEqual(["insert text=admin", "insert text=•••"]);
});

test("a password is hidden in earlier steps, in addresses and in a title's picture", async () => {
  const picture = { data: "PIXELS", bounds, erased: [] };
  const page = renderPage(
    await traceOf([
      { after: view("x?p=open+sesame", { title: "open sesame", picture }) },
      { request: { op: "open", item: { url: "https://ada:other@example.com/" } } },
      { request: { op: "type", text: "open sesame", secure: true } },
    ]),
  );
  expect(page).not.toMatch(/sesame|ada:other|PIXELS/);
  expect(page).toContain("x?p=•••");
  expect(page).toContain("https://ada:•••@example.com/");
});

test("a control that is rebuilt is no change, and one that is relabelled is one", async () => {
  const control = (id, role, label, parent) => ({ id, role, label, parent, bounds, is_enabled: true });
  const before = [
    control("e1", "button", "Save", "e8"),
    control("e2", "staticText", "Ready"),
    control("e3", "link", "Old"),
  ];
  const after = [
    control("e4", "button", "Save", "e9"),
    control("e5", "staticText", "Saved"),
    control("e6", "tab", "New"),
  ];
  const [{ lists }] = (
    await traceOf([{ before: view("", { elements: before }), after: view("", { elements: after }) }])
  ).steps;
  expect(lists[0].lines).toEqual([
    '~ e5 staticText "Saved" (was label "Ready")',
    '+ e6 tab "New"',
    '- e3 link "Old"',
  ]);
});

test("it opens at the last failure of a failed run, and at the first of another", async () => {
  const failed = { ending: { ms: 1, outcome: "refused" } };
  const opensAt = async (exitCode) => (await traceOf([{}, failed, failed, {}], exitCode)).failed.number;
  expect([await opensAt(3), await opensAt(0)]).toEqual([3, 2]);
});

test("past its limits a trace keeps the newest steps and pictures", async () => {
  const many = await traceOf(Array(LIMITS.traceSteps + 2).fill({}));
  expect([many.steps.length, many.steps[0].number]).toEqual([LIMITS.traceSteps, 3]);
  expect(renderPage(many)).toContain("the first 2 left out");

  const picture = { data: "A".repeat(LIMITS.traceViewBytes * 0.4), bounds, erased: [] };
  const { steps } = await traceOf(["a", "b", "c"].map((value) => ({ after: view(value, { picture }) })));
  expect(steps.map(({ figures }) => Boolean(figures[0].view.picture))).toEqual([false, true, true]);
});
