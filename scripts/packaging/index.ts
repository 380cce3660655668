// Writes SHA256SUMS, Casks/desktop.rb and Formula/desktop.rb beside the archives that they describe.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json" with { type: "json" };
import { cask, type Download, formula } from "./homebrew.ts";

const [folder = "", repository = ""] = process.argv.slice(2);
if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) fail(`"${repository}" is not of the form OWNER/REPO.`);
const homepage = `${process.env.GITHUB_SERVER_URL ?? "https://github.com"}/${repository}`;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

async function download(ending: string): Promise<Download & { name: string }> {
  const name = `desktop-${version}-${ending}`;
  if (!existsSync(join(folder, name)))
    fail(`${name} is not in ${folder}. A release needs all three archives.`);
  const sha256 = Bun.SHA256.hash(await Bun.file(join(folder, name)).bytes(), "hex");
  return { name, sha256, url: `${homepage}/releases/download/v${version}/${name}` };
}

const arm64 = await download("linux-arm64.tar.gz");
const x64 = await download("linux-x64.tar.gz");
const macos = await download("macos.zip");

const zip = join(folder, macos.name);
const plist = await Bun.$`unzip -p ${zip} Desktop.app/Contents/Info.plist`.text();
const bundleId =
  /<key>CFBundleIdentifier<\/key>\s*<string>([\w.-]+)</.exec(plist)?.[1] ?? fail(`${zip} has no bundle id.`);
const entries = (await Bun.$`unzip -Z1 ${zip}`.text()).split("\n");
const manPages = entries.filter((entry) => /\/Resources\/man\/[\w-]+\.1$/.test(entry)).sort();

const sums = [arm64, x64, macos].map(({ sha256, name }) => `${sha256}  ${name}\n`);
await Bun.write(join(folder, "SHA256SUMS"), sums.join(""));
await Bun.write(join(folder, "Casks/desktop.rb"), cask({ homepage, macos, bundleId, manPages }));
await Bun.write(join(folder, "Formula/desktop.rb"), formula({ homepage, arm64, x64 }));
