# shellcheck shell=sh
# Sourced by the scripts that install what they need. They have changed to the root of the checkout or package.

BUN_VERSION=$(sed -n 's|.*"@oven/bun-linux-x64": "\(.*\)".*|\1|p' package.json)

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  else
    command -v sudo >/dev/null || die "there is no sudo; run this as root, then try again: $*"
    sudo "$@"
  fi
}

# Installs those of the Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "There is no apt-get here. Going on, in case you have the equivalents of: $*"
    return
  fi
  missing=
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  say "Installing with apt-get:$missing"
  as_root apt-get -qq -o DPkg::Lock::Timeout=300 update
  # shellcheck disable=SC2086
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 \
    install -y --no-install-recommends $missing >/dev/null
}

# What `desktop sandbox` needs, and the apps of `desktop demo`.
need_demo_packages() {
  need_packages xvfb dbus at-spi2-core openbox fonts-dejavu-core galculator mousepad
}

# Installs PACKAGE unless PROGRAM is there already, from wherever.
need_program() {
  command -v "$1" >/dev/null || need_packages "$2"
}

# Prints the path of the pinned Bun for a platform such as linux-aarch64, which it fetches into .tools.
bun_for() {
  folder=$PWD/.tools/bun-$BUN_VERSION-$1
  if [ ! -x "$folder/bin/bun" ]; then
    need_program npm npm
    say "Fetching Bun $BUN_VERSION for $1 from npm into .tools"
    mkdir -p "$folder.partial"
    (cd "$folder.partial" && npm pack --loglevel=error "@oven/bun-$1@$BUN_VERSION" >/dev/null && tar -xzf ./*.tgz) ||
      die "could not fetch Bun"
    mv "$folder.partial/package" "$folder"
    rm -r "$folder.partial"
  fi
  echo "$folder/bin/bun"
}

# This machine, as Bun's packages name it.
bun_platform() {
  echo "$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/x64/; s/arm64/aarch64/')"
}

# Prints the path of the Bun that npm installed with this package.
packaged_bun() {
  package=@oven/bun-$(bun_platform)
  folder=$PWD
  until [ -x "$folder/node_modules/$package/bin/bun" ]; do
    [ -n "$folder" ] || die "$package is missing. Install this package again, with its optional dependencies."
    folder=${folder%/*}
  done
  echo "$folder/node_modules/$package/bin/bun"
}

# Puts the pinned Bun first on the PATH.
need_bun() {
  [ "$(bun --version 2>/dev/null)" != "$BUN_VERSION" ] || return 0
  bun=$(bun_for "$(bun_platform)")
  ln -sf bun "${bun}x"
  PATH=${bun%/*}:$PATH
}

need_libraries() {
  need_bun
  [ -d node_modules ] || say "Installing the libraries of bun.lock into node_modules"
  bun install --frozen-lockfile --silent || die "bun install --frozen-lockfile failed"
}
