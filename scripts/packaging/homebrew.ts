import { description, license, version } from "../../package.json" with { type: "json" };

export interface Download {
  url: string;
  sha256: string;
}

const HEADER = "# Written by scripts/release. The next release overwrites it.";
const RESOURCES = "#{appdir}/Desktop.app/Contents/Resources";

export function cask(release: {
  homepage: string;
  macos: Download;
  bundleId: string;
  manPages: string[];
}): string {
  return `${HEADER}
cask "desktop" do
  version "${version}"
  sha256 "${release.macos.sha256}"

  url "${release.macos.url}"
  name "Desktop"
  desc "${description}"
  homepage "${release.homepage}"

  depends_on macos: :sequoia

  app "Desktop.app"
  binary "#{appdir}/Desktop.app/Contents/MacOS/desktop"
${release.manPages.map((page) => `  manpage "#{appdir}/${page}"`).join("\n")}
  bash_completion "${RESOURCES}/completions/desktop.bash", target: "desktop"
  fish_completion "${RESOURCES}/completions/desktop.fish"
  zsh_completion "${RESOURCES}/completions/_desktop"

  uninstall signal: ["TERM", "${release.bundleId}"]

  zap trash: [
    "~/.agents/permissions/groups/desktop.yaml",
    "~/.config/desktop",
    "~/.local/state/desktop",
    "~/Library/Application Support/desktop",
  ]

  caveats <<~EOS
    To grant the permissions and choose the apps that it may drive, run:
      desktop setup
  EOS
end
`;
}

export function formula(release: { homepage: string; arm64: Download; x64: Download }): string {
  return `${HEADER}
class Desktop < Formula
  desc "${description}"
  homepage "${release.homepage}"
  url on_arch_conditional(
    arm:   "${release.arm64.url}",
    intel: "${release.x64.url}",
  )
  version "${version}"
  sha256 on_arch_conditional(
    arm:   "${release.arm64.sha256}",
    intel: "${release.x64.sha256}",
  )
  license "${license}"

  depends_on :linux

  def install
    bin.install "bin/desktop"
    man1.install Dir["share/man/man1/*.1"]
    bash_completion.install "share/bash-completion/completions/desktop"
    fish_completion.install "share/fish/vendor_completions.d/desktop.fish"
    zsh_completion.install "share/zsh/site-functions/_desktop"
    doc.install "share/doc/desktop/licenses"
  end

  def caveats
    <<~EOS
      To check your desktop and choose the apps that it may drive, run:
        desktop setup
    EOS
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/desktop --version")
  end
end
`;
}
