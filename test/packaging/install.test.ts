import { afterAll, beforeAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { codeBlock } from "../support/markdown.ts";
import { BINARY, exec, ROOT, succeed } from "../support/processes.ts";

setDefaultTimeout(240_000);
const scratch = mkdtempSync("/tmp/install-test-");
const repository = join(scratch, "repository");
/** Has node, and no bun. */
const bare = { PATH: `${join(Bun.which("node"), "..")}:/usr/bin:/bin`, HOME: join(scratch, "home") };

const USES_LIBRARY = `
import { createDesktop } from "desktop-cli";
import { DESKTOP_KEYS } from "desktop-cli/protocol";

const key: (typeof DESKTOP_KEYS)[number] = DESKTOP_KEYS[0];
// @ts-expect-error The types are real, and not any.
const wrong: (typeof DESKTOP_KEYS)[number] = "no such key";
const result = await createDesktop()({ op: "apps" });
console.log(key, JSON.stringify(result));
`;

// A repository of the working tree, so that what is not yet committed is tested too.
beforeAll(async () => {
  const listed = await succeed(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
  });
  for (const file of listed.stdout.split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  const commit = "git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm tree";
  await succeed(["sh", "-c", `git init -q && git add . && ${commit}`], { cwd: repository });
});
afterAll(() => rmSync(scratch, { recursive: true }));

async function packed() {
  const { stdout } = await succeed(["npm", "pack", "--silent", "--pack-destination", scratch], {
    cwd: repository,
  });
  return join(scratch, stdout.trim());
}

/** Gives a PATH on which `uname` says Darwin, and `swift` wants every source file and makes empty products. */
function pretendMac(project) {
  const tools = join(project, "tools");
  const programs = {
    uname: '[ "$1" = -s ] && echo Darwin || exec /usr/bin/uname "$@"',
    swift: `diff -r -x .build native "${repository}/native" >&2
      cd "${tools}" && touch libDesktopTools.dylib desktop-tools-client DesktopRuntime && pwd`,
  };
  mkdirSync(tools);
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(tools, name), `#!/bin/sh -e\n${script}\n`, { mode: 0o755 });
  const cpu = process.arch === "x64" ? "x64" : "aarch64";
  symlinkSync(`bun-linux-${cpu}`, join(project, `node_modules/@oven/bun-darwin-${cpu}`));
  return `${tools}:${bare.PATH}`;
}

describe.each([
  ["npm pack's tarball", packed, ["node", "--test"]],
  ["a git URL", async () => `git+file://${repository}`, [process.execPath, "test"]],
])("installed from %s with install scripts off", (_, source, runner) => {
  const project = mkdtempSync(join(scratch, "a project-"));
  const desktop = join(project, "node_modules/.bin/desktop");
  const options = { cwd: project, env: bare };

  beforeAll(async () => {
    writeFileSync(join(project, "package.json"), '{"type": "module"}');
    const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    await succeed(["npm", "install", ...flags, await source()], { cwd: project });
  });

  test("a user who cannot write to the package gets a copy of their own", async () => {
    const installed = join(project, "node_modules/desktop-cli");
    const HOME = mkdtempSync(join(scratch, "user-"));
    const asNobody =
      process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
    await succeed(["chmod", "a+rx", scratch, project]);
    await succeed(["chmod", "a+rwx", HOME]);
    await succeed(["chmod", "a-w", installed]);
    const result = await exec([...asNobody, desktop, "--version"], { cwd: project, env: { ...bare, HOME } });
    await succeed(["chmod", "u+w", installed]);
    expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining(version) });
    expect(existsSync(join(installed, "dist"))).toBe(false);
  });

  test("first uses at once all work, and the demo runs", async () => {
    const firsts = await Promise.all([1, 2, 3].map(() => succeed([desktop, "--version"], options)));
    for (const { stdout } of firsts) expect(stdout).toContain(version);
    expect((await succeed([desktop, "demo"], options)).stdout).toContain("7 × 6 = 42");
  });

  test("desktop-tools-build needs macOS, and there builds the parts from the package alone", async () => {
    const out = join(project, "my parts");
    const build = [join(project, "node_modules/.bin/desktop-tools-build"), "--out", "my parts"];
    expect(await exec(build, options)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("needs macOS"),
    });
    expect((await exec([...build, "--frobnicate"], options)).code).toBe(2);
    expect(existsSync(out)).toBe(false);

    await Bun.write(join(out, "Licenses/their own"), "");
    const PATH = pretendMac(project);
    await succeed([...build, "--scratch", "scratch"], { cwd: project, env: { ...bare, PATH } });
    expect(readdirSync(out).sort()).toEqual([
      "Licenses",
      "desktop",
      "desktop-tools-client",
      "desktop.entitlements",
      "desktop_tools.h",
      "libDesktopTools.dylib",
    ]);
    const licensed = readdirSync(join(out, "Licenses")).map((folder) => folder.replace(/@[^@]+$/, ""));
    expect(licensed).toEqual(expect.arrayContaining(["desktop-tools", "bun", "yaml", "their own"]));
    expect((await succeed([join(out, "desktop"), "--version"], options)).stdout).toContain(version);
  });

  test("the library has types, and reaches a host from Node and from Bun", async () => {
    writeFileSync(join(project, "use.ts"), USES_LIBRARY);
    const strict = ["--strict", "--module", "nodenext", "--target", "es2022"];
    await succeed([join(ROOT, "node_modules/.bin/tsc"), ...strict, "use.ts"], options);
    for (const runtime of ["node", process.execPath]) {
      const withNoOtherDesktop = ["env", `PATH=${bare.PATH}`, runtime, "use.js"];
      const { stdout } = await succeed([desktop, "sandbox", ...withNoOtherDesktop], options);
      expect(stdout).toMatch(/^enter .*"apps":\[\]/);
    }
  });

  test("the manual's GUI test passes in a test runner", async () => {
    writeFileSync(join(project, "notes.test.mjs"), codeBlock("docs/testing.md", "startSandbox"));
    const { stdout, stderr } = await succeed([...runner, "./notes.test.mjs"], options);
    expect(stdout + stderr).toMatch(/pass 1$|^ 1 pass/m);
  });

  test("the library reaches the host of another installed desktop, also under npm run", async () => {
    const script = 'PATH="$PWD/node_modules/.bin:$PATH" node use.js';
    const { stdout } = await succeed([BINARY, "sandbox", "sh", "-c", script], options);
    expect(stdout).toMatch(/^enter .*"apps":\[\]/);
  });

  test("the host admits neither Node nor the Bun that compiled it", async () => {
    const script = 'require("net").connect(process.env.DESKTOP_SOCKET).pipe(process.stdout)';
    const bun = join(
      project,
      `node_modules/@oven/bun-linux-${process.arch === "x64" ? "x64" : "aarch64"}/bin/bun`,
    );
    for (const runtime of ["node", bun]) {
      const { json } = await succeed([desktop, "sandbox", runtime, "-e", script], options);
      expect(json.error.code).toBe("peer_denied");
    }
  });
});

test("the repository holds no executable in binary form", async () => {
  const files = (await succeed(["git", "ls-files", "-z"], { cwd: repository })).stdout
    .split("\0")
    .slice(0, -1);
  const magic = (file) => readFileSync(join(repository, file)).subarray(0, 4).toString("hex");
  expect(files.filter((file) => ["7f454c46", "cffaedfe", "cafebabe"].includes(magic(file)))).toEqual([]);
});
