import { expect, test } from "bun:test";
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startFixture } from "../../fixtures/fixture.ts";
import { ROOT, until, useDesktop } from "../../support/desktop.ts";
import { expectRefusal, useFixture } from "./fixtures.ts";

const desktop = useDesktop({ allow: ["fixture-gtk3"] });
const app = useFixture(desktop, "gtk3", { title: "Secret title" });
const group = (name) => join(desktop.env.DESKTOP_HOME, ".agents/permissions/groups", name);

/** Tries every way of reading or driving an app, and expects each to fail with `code` and say nothing of it. */
async function expectAllRefused(name, code, hint, snapshot?) {
  const picture = desktop.path("picture.png");
  const commands = [
    ...[["windows"], ["observe"], ["menus"], ["activate"], ["quit"], ["window", "close"]].map((verb) => [
      ...verb,
      name,
    ]),
    ["screenshot", name, "-o", picture],
    ["observe", name, "--screenshot", picture],
    ["menu", name, "File", "New"],
    ...[
      ["find", "button"],
      ["wait", "button"],
      ["read", "window"],
      ["click", "Press me"],
      ["click", "--at", "300,300"],
      ["key", "a"],
      ["type", "Name", "x"],
      ["insert", "x"],
    ].map((args) => [...args, "--app", name]),
    ...(snapshot
      ? [
          ["click", "Press me"],
          ["read", "window"],
        ].map((args) => [...args, "--snap", snapshot.file])
      : []),
  ];
  for (const command of commands) {
    const result = await desktop.run([...command, "--json"]);
    expect({ command, code: result.code, error: result.json.error }).toMatchObject({
      code: 3,
      error: { code, hint: expect.stringContaining(hint) },
    });
    expect(result.stdout).not.toContain("Secret title");
  }
  expect(existsSync(picture)).toBe(false);
}

async function expectNothingArrived() {
  expect(await app.pressesSoFar()).toEqual([]);
  expect(app.events().filter(({ event }) => ["key", "pointer", "menu", "text"].includes(event))).toEqual([]);
}

test("with no rule nothing is read, captured or sent, also by an earlier snapshot", async () => {
  const snapshot = await app.snap();
  await desktop.json(["revoke", "fixture-gtk3"]);
  await expectAllRefused(app.name, "APP_NOT_ALLOWED", "desktop allow fixture-gtk3", snapshot);
  const listed = await desktop.json(["apps"]);
  expect(listed.apps).toMatchObject([{ bundle_id: "fixture-gtk3", allowed: false }]);
  expect(JSON.stringify(listed)).not.toContain("Secret title");
  await desktop.json(["allow", "fixture-gtk3"]);
  await expectNothingArrived();
});

test.each([
  ["a broken group file", "allow: [\n", "POLICY_UNREADABLE", "Correct or remove"],
  [
    "a denial in another group",
    'deny:\r\n  - "Computer(FIXTURE-GTK3)"\r\n',
    "APP_NOT_ALLOWED",
    "remove that rule",
  ],
])("%s holds from the next request, and is named", async (_, text, code, hint) => {
  writeFileSync(group("other.yaml"), text);
  await expectAllRefused(app.name, code, hint);
  expect((await app.attempt("click", "Press me")).json.error.message).toContain("other.yaml");
  rmSync(group("other.yaml"));
  await expectNothingArrived();
});

test("a removal stops an action that is still waiting for its target", async () => {
  const click = desktop.start(["click", "Disabled", "--app", app.name, "--timeout", "30s", "--json"]);
  await app.act("wait", "Disabled");
  await desktop.json(["revoke", "fixture-gtk3"]);
  await app.command("enable", { control: "Disabled" });
  expectRefusal(await click.done, "APP_NOT_ALLOWED");
  await desktop.json(["allow", "fixture-gtk3"]);
  await expectNothingArrived();
});

test("an excluded app stays out of reach, whatever the rules say", async () => {
  cpSync(join(ROOT, "test/fixtures"), desktop.path("copy"), { recursive: true });
  cpSync(desktop.path("copy/fixture-gtk3"), desktop.path("copy/pinentry-gtk"));
  const log = desktop.path("pinentry.log");
  const prompt = await desktop.launch([
    desktop.path("copy/pinentry-gtk"),
    "--log",
    log,
    "--title",
    "Secret title",
  ]);
  writeFileSync(group("floor.yaml"), 'allow:\n  - "Computer(pinentry-gtk)"\n');
  await desktop.json(["host", "reload"]);
  await until(async () => (await desktop.json(["apps", "pinentry"])).apps.length > 0);
  await expectAllRefused(String(prompt.pid), "TARGET_EXCLUDED", "by hand");
  expect(await Bun.file(log).text()).not.toMatch(/"(press|key|pointer|menu|text)"/);
  await prompt.stop();
});

test("the clipboard is off until it is allowed", async () => {
  expectRefusal(await desktop.run(["clipboard", "write", "x", "--json"]), "CLIPBOARD_NOT_ALLOWED");
  expect((await desktop.run(["clipboard", "read", "--json"])).json.error.code).toBe("CLIPBOARD_NOT_ALLOWED");
});

test("a drag is checked at both ends", async () => {
  const other = await startFixture("qt", { env: desktop.env });
  await until(async () => (await desktop.json(["apps", "fixture-qt"])).apps.length > 0);
  expectRefusal(
    await app.attempt("drag", "Drag source", "Drop target", "--to-app", String(other.pid)),
    "APP_NOT_ALLOWED",
  );
  await other.stop();
  await expectNothingArrived();
});
