name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # Debian has Chromium as a plain package. The Swift chroot mounts folders, which takes privileges.
    container:
      image: debian:12
      options: --init --privileged
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      # The upgrade test builds the last release from the history.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: GOBIN=/usr/local/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: .ci/run
