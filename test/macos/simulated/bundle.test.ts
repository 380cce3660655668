// What scripts/build-macos makes.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exec, ROOT, succeed } from "../../support/processes.ts";
import { BUILD, ID, openMac } from "../support/mac.ts";

const contents = join(BUILD, "Desktop.app/Contents");

test("no two paths differ only in letter case", () => {
  const paths = readdirSync(BUILD, { recursive: true });
  expect(paths).toContain("Desktop.app/Contents/MacOS/desktop");
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
});

test("each part has its identifier and the hardened runtime, and only the CLI has entitlements", () => {
  for (const [part, identifier] of [
    ["MacOS/DesktopRuntime", ID],
    ["MacOS/desktop-tools-client", `${ID}.client`],
    ["MacOS/desktop", `${ID}.cli`],
    ["Frameworks/libDesktopTools.dylib", `${ID}.library`],
  ]) {
    const signature = JSON.parse(readFileSync(join(contents, `${part}.signature`), "utf8"));
    expect(signature).toMatchObject({ identifier, team: "AAAAAAAAAA", options: "runtime", timestamp: true });
    expect("entitlements" in signature).toBe(part === "MacOS/desktop");
  }
});

test("the app has its id and no Dock icon, and the link and licences are there", () => {
  const info = readFileSync(join(contents, "Info.plist"), "utf8").replace(/\s+/g, "");
  expect(info).toContain(`<key>CFBundleIdentifier</key><string>${ID}</string>`);
  expect(info).toContain("<key>LSUIElement</key><true/>");
  expect(info).not.toContain("@");
  expect(realpathSync(join(BUILD, "desktop"))).toBe(join(contents, "MacOS/desktop"));
  expect(readdirSync(join(BUILD, "Licenses")).join()).toContain("yaml@");
  expect(existsSync(join(contents, "Resources/man/desktop.1"))).toBe(true);
});

test("with no identity, a universal build is signed ad hoc and runs the main line", async () => {
  await using mac = await openMac();
  // Both slices are for this machine, so that no other Bun is fetched.
  const bun = `#!/bin/bash\nexec ${process.execPath} "\${@/--target=bun-darwin-*/--target=bun}"\n`;
  writeFileSync(mac.path("bun"), bun, { mode: 0o755 });
  const env = { ...process.env, BUN: mac.path("bun"), PATH: `${ROOT}/test/macos/tools:${process.env.PATH}` };
  const build = [join(ROOT, "scripts/build-macos"), "--out", dirname(mac.app), "--universal"];
  expect((await succeed(build, { env })).stderr).toContain("signed ad hoc");
  // The hardened runtime would refuse to load a library that has no team.
  const signature = JSON.parse(
    readFileSync(join(mac.app, "Contents/MacOS/DesktopRuntime.signature"), "utf8"),
  );
  expect([signature.identity, signature.options]).toEqual(["-", undefined]);
  await mac.shell("desktop observe Safari > snap.json && desktop click --snap snap.json");
  expect(mac.presses()).toEqual(["sign-up"]);
});

test("no product code is behind #if, or names the simulation", async () => {
  const found = await exec(["grep", "-rnE", "^\\s*#if|Simulat", join(ROOT, "native/Sources")]);
  expect(found).toMatchObject({ code: 1, stdout: "" });
});

test.each([
  [["--frobnicate"], {}],
  [["--out"], {}],
  [[], { DESKTOP_BUNDLE_ID: "a/b" }],
])("build-macos refuses %j %j", async (args, env) => {
  const { code } = await exec([join(ROOT, "scripts/build-macos"), ...args], {
    env: { ...process.env, ...env },
  });
  expect(code).toBe(2);
});
