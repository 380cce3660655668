import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { safari, simulate } from "../../simulator/index.ts";
import { exec, start, succeed } from "../../support/processes.ts";

/** What scripts/build-macos made for test/macos/with-bundle. */
export const BUILD = process.env.DESKTOP_MAC_BUILD;
if (!BUILD) throw new Error("These tests need a build. Run: scripts/test-macos");
export const ID = "org.example.desktop";
export const OUR_TEAM = "Developer ID Application: Example (AAAAAAAAAA)";
export const OTHER_TEAM = "Developer ID Application: Other (BBBBBBBBBB)";
export const AD_HOC = "-";

export function sign(path, identity, identifier) {
  return succeed(["codesign", "--force", "--sign", identity, "--identifier", identifier, path]);
}

/** Hard links make this instant, and the stand-in for codesign never writes through one. */
export async function copyApp(to, identity = OUR_TEAM) {
  mkdirSync(dirname(to), { recursive: true });
  await succeed(["cp", "-al", join(BUILD, "Desktop.app"), to]);
  if (identity === OUR_TEAM) return to;
  await sign(join(to, "Contents/MacOS/desktop-tools-client"), identity, `${ID}.client`);
  await sign(join(to, "Contents/MacOS/desktop"), identity, `${ID}.cli`);
  await sign(to, identity, ID);
  return to;
}

/** A simulated Mac with Desktop.app installed and `desktop` linked onto the PATH. Use with `await using`. */
export async function openMac({ allow = ["com.apple.Safari"], identity = OUR_TEAM, ...desktop } = {}) {
  const simulation = simulate({ apps: [safari()], folder: mkdtempSync("/tmp/mac-"), ...desktop });
  const path = (...names) => join(simulation.folder, ...names);
  const app = await copyApp(path("My Apps/Desktop.app"), identity);
  mkdirSync(path("bin"));
  symlinkSync(join(app, "Contents/MacOS/desktop"), path("bin/desktop"));
  const groups = path(".agents/permissions/groups");
  mkdirSync(groups, { recursive: true });
  writeFileSync(join(groups, "test.yaml"), JSON.stringify({ allow: allow.map((id) => `Computer(${id})`) }));
  writeFileSync(path("tools.log"), "");

  const env = {
    ...simulation.env,
    HOME: simulation.folder,
    PATH: `${path("bin")}:${process.env.PATH}`,
    LANG: "C.UTF-8",
    DESKTOP_TOOL_LOG: path("tools.log"),
  };
  const inside = (options) => ({ cwd: simulation.folder, ...options, env: { ...env, ...options?.env } });
  const socket = path("Library/Application Support/desktop/host.sock");
  const client = join(app, "Contents/MacOS/desktop-tools-client");
  const mac = {
    ...simulation,
    ...{ path, app, env, socket, client, groups },
    start: (args, options?) => start([path("bin/desktop"), ...args], inside(options)),
    run: (args, options?) => mac.start(args, options).done,
    json: async (args) => (await succeed([path("bin/desktop"), ...args, "--json"], inside())).json,
    shell: (script) => exec(["bash", "-eo", "pipefail", "-c", script], inside()),
    verb: (args, request?) =>
      exec([client, socket, ...args.map(String)], {
        stdin: typeof request === "object" ? JSON.stringify(request) : request,
      }),
    presses: () => simulation.events({ event: "action", action: "AXPress" }).map(({ id }) => id),
    /** The calls of `open` and `tccutil`. */
    tools: () => readFileSync(path("tools.log"), "utf8").split("\n").slice(0, -1),
    appPid: () => Number(readFileSync(`${socket}.pid`, "utf8")),
    async [Symbol.asyncDispose]() {
      await succeed([join(BUILD, "desktop"), "host", "stop"], inside());
      simulation.remove();
    },
  };
  return mac;
}

/** Puts a host into the bundle that only greets with `hello`, and notes every frame in the file it gives. */
export async function installGreeter(mac, hello) {
  const [host, heard] = [join(mac.app, "Contents/Frameworks/desktop"), mac.path("heard")];
  const script = `#!${process.execPath}
    console.log('{"ready":true}');
    for await (const line of console) {
      require("fs").appendFileSync(${JSON.stringify(heard)}, line + "\\n");
      const { channel, open, drain } = JSON.parse(line || '{"drain":true}');
      if (open) console.log(JSON.stringify({ channel, line: ${JSON.stringify(JSON.stringify({ hello }))} }));
      if (drain) process.exit();
    }`;
  writeFileSync(host, script, { mode: 0o755 });
  await sign(host, OUR_TEAM, `${ID}.cli`);
  return { heard: () => readFileSync(heard, "utf8"), remove: () => rmSync(host) };
}

/** A press that the app answers only after `mac.change("desktop", { released: true })`. */
export const SLOW_PRESS = { on: { AXPress: { answersWhen: { desktop: { released: true } } } } };
