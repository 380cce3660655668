import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { dependencies, version } from "../../package.json";
import { codeBlock } from "../support/markdown.ts";
import { exec, ROOT, succeed } from "../support/processes.ts";

setDefaultTimeout(240_000);
const scratch = mkdtempSync("/tmp/release-test-");
const out = join(scratch, "out");
const release = (...args) => [join(ROOT, "scripts/release"), "--out", out, ...args];
const unpacked = (arch) => join(scratch, `desktop-${version}-linux-${arch}`);
const mac = join(scratch, "mac");
const manPages = readdirSync(join(ROOT, "man/macos")).sort();
// As on a branch, even when a tag is being tested.
const env = { ...process.env, GITHUB_REF_TYPE: undefined, GITHUB_SERVER_URL: undefined };

beforeAll(async () => {
  await succeed(release("linux"), { env });
  for (const archive of readdirSync(out))
    await succeed(["tar", "-xzf", join(out, archive)], { cwd: scratch });

  // Only a Mac can build the real app. This has the parts that the cask names, where build-macos puts them.
  const contents = join(mac, "Desktop.app/Contents");
  for (const part of ["man/macos", "completions"]) {
    cpSync(join(ROOT, part), join(contents, "Resources", part.split("/")[0]), { recursive: true });
  }
  const plist = readFileSync(join(ROOT, "native/Bundle/Info.plist"), "utf8");
  await Bun.write(join(contents, "Info.plist"), plist.replace("@BUNDLE_ID@", "org.example.desktop"));
  await Bun.write(join(contents, "MacOS/desktop"), "");
  await succeed(["zip", "-qr", join(out, `desktop-${version}-macos.zip`), "Desktop.app"], { cwd: mac });
  await succeed(release("index", "owner/repo"), { env });
});
afterAll(() => rmSync(scratch, { recursive: true }));

function expectDownload({ url: [url], sha256: [sha256] }, ending) {
  const name = `desktop-${version}-${ending}`;
  expect(url).toBe(`https://github.com/owner/repo/releases/download/v${version}/${name}`);
  expect(sha256).toBe(Bun.SHA256.hash(readFileSync(join(out, name)), "hex"));
}

test("installed as the manual says, the Linux archive runs the demo with neither Bun nor Node", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const options = { env: { PATH: `${HOME}/.local/bin:/usr/bin:/bin`, HOME }, cwd: HOME };
  for (const file of ["SHA256SUMS", `desktop-${version}-linux-${process.arch}.tar.gz`]) {
    cpSync(join(out, file), join(HOME, file));
  }
  const script = `${codeBlock("docs/install.md", "sha256sum")}desktop demo`;
  const { stdout } = await succeed(["sh", "-ec", script], options);
  expect(stdout).toContain("7 × 6 = 42");
});

test.each([
  ["x64", 62],
  ["arm64", 183],
])("the %s archive has an executable for that processor, and every licence", (arch, machine) => {
  expect(readFileSync(join(unpacked(arch), "bin/desktop")).readUInt16LE(18)).toBe(machine);
  const licensed = readdirSync(join(unpacked(arch), "share/doc/desktop/licenses"));
  const names = licensed.map((folder) => folder.replace(/@[^@]+$/, "").replace("+", "/"));
  expect(names).toEqual(
    expect.arrayContaining(["desktop-cli", "bun", "xml2js", ...Object.keys(dependencies)]),
  );
});

test("the checksums cover the three archives", async () => {
  const { stdout } = await succeed(["sha256sum", "--check", "SHA256SUMS"], { cwd: out });
  expect(stdout.match(/: OK$/gm)).toHaveLength(3);
});

test("the cask fetches the app, which has all that it links, and stops it by its own id", async () => {
  const loader = join(import.meta.dir, "cask-dsl.rb");
  const cask = (await succeed(["ruby", "-w", loader, join(out, "Casks/desktop-app.rb")])).json;
  expect(cask.token).toEqual(["desktop-app"]);
  expectDownload(cask, "macos.zip");
  const kinds = ["app", "binary", "manpage", "bash_completion", "fish_completion", "zsh_completion"];
  for (const path of kinds.flatMap((kind) => cask[kind])) {
    expect([path, existsSync(join(mac, path))]).toEqual([path, true]);
  }
  expect(cask.manpage.map((path) => basename(path))).toEqual(manPages);
  expect(cask.uninstall).toEqual([{ signal: ["TERM", "org.example.desktop"] }]);
  expect(cask.caveats[0]).toContain("desktop setup");
});

test("a missing archive, a bad repository name or a tag of another version is refused", async () => {
  const empty = join(scratch, "empty");
  mkdirSync(empty);
  const tagged = { ...env, GITHUB_REF_TYPE: "tag", GITHUB_REF_NAME: "v0.0.0-other" };
  for (const [command, options, says] of [
    [[join(ROOT, "scripts/release"), "--out", empty, "index", "owner/repo"], { env }, "all three archives"],
    [release("index", 'owner/#{system "x"}'), { env }, "OWNER/REPO"],
    [release("linux"), { env: tagged }, "v0.0.0-other"],
  ]) {
    expect(await exec(command, options)).toMatchObject({ code: 1, stderr: expect.stringContaining(says) });
  }
  expect(readdirSync(empty)).toEqual([]);
});
