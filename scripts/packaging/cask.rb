# Written by scripts/release from scripts/packaging/cask.rb. Each release overwrites it.
# Its name is not the formula's, so that each `brew` command means one of the two.
cask "desktop-app" do
  version "@VERSION@"
  sha256 "@SHA256@"

  url "@HOMEPAGE@/releases/download/v@VERSION@/desktop-@VERSION@-macos.zip"
  name "Desktop"
  desc "Drive desktop apps from a shell, a script or an agent"
  homepage "@HOMEPAGE@"

  depends_on macos: :sequoia

  resources = "#{appdir}/Desktop.app/Contents/Resources"
  app "Desktop.app"
  binary "#{appdir}/Desktop.app/Contents/MacOS/desktop"
  %w[@MAN_PAGES@].each { |page| manpage "#{resources}/man/#{page}" }
  bash_completion "#{resources}/completions/desktop.bash", target: "desktop"
  fish_completion "#{resources}/completions/desktop.fish"
  zsh_completion "#{resources}/completions/_desktop"

  uninstall signal: ["TERM", "@BUNDLE_ID@"]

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
