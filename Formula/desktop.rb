require "json"

# Builds the commit that the tap has checked out, so it needs no release, tag or signing secret.
class Desktop < Formula
  ROOT = Pathname(__FILE__).realpath.parent.parent.freeze
  # Each rebuild costs a Mac user the app's permissions, so only commits to these make a new revision.
  SOURCES = %w[Formula bun.lock cli completions man native/Bundle native/Package.swift native/Sources
               package.json scripts/build-macos scripts/compile].freeze
  # npm fetches the pinned Bun. The build sandbox cannot read one that lies in a home folder.
  NPM = which("npm", ORIGINAL_PATHS.reject { |path| path.to_s.start_with?("#{Dir.home}/") }).freeze

  # Homebrew's build sandbox denies ~/.gitconfig, which Git takes as fatal.
  def self.git(*args)
    Utils.safe_popen_read({ "GIT_CONFIG_GLOBAL" => File::NULL }, "git", "-C", ROOT.to_s, *args).chomp
  end

  desc "Drive desktop apps from a shell, a script or an agent"
  license "MIT"

  if (ROOT/"package.json").exist?
    url "file://#{ROOT}", using: :git, revision: git("rev-parse", "HEAD")
    version JSON.parse((ROOT/"package.json").read).fetch("version")
    revision git("rev-list", "--count", "--full-history", "HEAD", "--", *SOURCES).to_i
  else
    # Homebrew also loads the copy of this file that it keeps in the installed folder, VERSION_REVISION.
    installed = PkgVersion.parse(ROOT.basename.to_s)
    url "file://#{ROOT}"
    version installed.version.to_s
    revision installed.revision
  end

  depends_on "node" => :build unless NPM

  on_macos do
    depends_on macos: :sequoia
  end

  # For Bun, and for the libraries, which it checks against the hashes in bun.lock.
  allow_network_access! :build
  # The library is loaded by its path, and its header may have no room for a longer name.
  preserve_rpath

  def install
    ENV.append_path "PATH", NPM.parent if NPM
    bun = Utils.safe_popen_read("sh", "-ec", '. scripts/setup.sh; bun_for "$(bun_platform)"').chomp
    ENV.prepend_path "PATH", File.dirname(bun)
    system "bun", "install", "--frozen-lockfile", "--production", "--omit=optional", "--ignore-scripts"

    if OS.mac?
      ENV["DESKTOP_SIGN_IDENTITY"] = "-"
      system "scripts/build-macos", "--out", "dist"
      prefix.install "dist/Desktop.app"
      libexec.install "native/Bundle/sign", "native/Bundle/desktop.entitlements"
      bin.install_symlink prefix/"Desktop.app/Contents/MacOS/desktop"
      man1.install_symlink prefix.glob("Desktop.app/Contents/Resources/man/*.1")
    else
      system "scripts/compile", bin/"desktop"
      system "scripts/licenses", doc/"licenses"
      man1.install Dir["man/*.1"]
    end
    bash_completion.install "completions/desktop.bash" => "desktop"
    fish_completion.install "completions/desktop.fish"
    zsh_completion.install "completions/_desktop"
  end

  # After `install`, Homebrew may rewrite an executable's library paths, which breaks the app's signature.
  post_install_steps do
    on_macos do
      run "sign", args: ["{{prefix}}/Desktop.app", "-"], base: :libexec
    end
  end

  def caveats
    text = <<~EOS
      To check your desktop and choose the apps that it may drive, run:
        desktop setup
    EOS
    on_macos do
      text += <<~EOS
        The app is signed ad hoc, so macOS forgets its permissions at each upgrade,
        even where System Settings shows them as on. To grant them again, run:
          desktop doctor --repair; desktop setup
      EOS
    end
    text
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/desktop --version")
    system "codesign", "--verify", "--strict", "--deep", prefix/"Desktop.app" if OS.mac?
  end
end
