name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # On a runner of its own, so that LaunchServices never knows two apps with one id.
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - name: Build against the SDK, and test the Swift and the signed bundle
        run: scripts/test-macos
      - name: Build the parts for embedding from the installed package
        run: |
          package=$RUNNER_TEMP/$(npm pack --silent --pack-destination "$RUNNER_TEMP")
          mkdir "$RUNNER_TEMP/embedder" && cd "$RUNNER_TEMP/embedder"
          npm install --ignore-scripts "$package"
          npx desktop-tools-build --out parts --scratch scratch
          nm -gU parts/libDesktopTools.dylib | grep desktop_tools_start

  use:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # Git cannot clone a tap from a shallow checkout of a pull request.

      - name: Install through the tap, as a user does
        run: |
          git switch --create tapped
          brew tap local/desktop "$GITHUB_WORKSPACE"
          brew install local/desktop/desktop
          brew test local/desktop/desktop
          man -w desktop-observe

      # No one is there to click, and a hosted runner lets root write the permissions database.
      - name: Grant Desktop.app its permissions
        run: |
          app=$(realpath "$(brew --prefix)/opt/desktop/Desktop.app")
          id=$(plutil -extract CFBundleIdentifier raw "$app/Contents/Info.plist")
          codesign --display --requirements - "$app" 2>&1 | sed -n 's/^.*designated => //p' >"$RUNNER_TEMP/requirement"
          csreq -r "$RUNNER_TEMP/requirement" -b "$RUNNER_TEMP/requirement.bin"
          blob=$(xxd -p "$RUNNER_TEMP/requirement.bin" | tr -d '\n')
          for service in Accessibility ListenEvent PostEvent ScreenCapture; do
            sudo sqlite3 "/Library/Application Support/com.apple.TCC/TCC.db" \
              "INSERT OR REPLACE INTO access (service, client, client_type, auth_value, auth_reason, auth_version, csreq, flags)
               VALUES ('kTCCService$service', '$id', 0, 2, 4, 1, X'$blob', 0)"
          done
          # The alert that follows an app's first capture would take the focus.
          approvals="$HOME/Library/Group Containers/group.com.apple.replayd/ScreenCaptureApprovals.plist"
          mkdir -p "$(dirname "$approvals")"
          future="3024-01-01 00:00:00 +0000"
          # Versions of macOS differ in whether they know the app by its id or by its URL.
          for key in "$id" "file://$app/"; do
            defaults write "$approvals" "$key" -dict \
              kScreenCaptureApprovalLastAlerted -date "$future" \
              kScreenCaptureApprovalLastUsed -date "$future" \
              kScreenCapturePrivacyHintDate -date "$future"
          done

      - name: Drive TextEdit
        run: |
          desktop doctor
          desktop demo

      - name: Observe and capture TextEdit
        run: |
          echo "Seen by desktop" >"$RUNNER_TEMP/seen.txt"
          desktop allow com.apple.TextEdit
          desktop open "$RUNNER_TEMP/seen.txt" --app com.apple.TextEdit
          desktop wait textField --app TextEdit
          desktop observe TextEdit >"$RUNNER_TEMP/snap.json"
          grep -q "Seen by desktop" "$RUNNER_TEMP/snap.json"
          desktop click --snap "$RUNNER_TEMP/snap.json"
          desktop screenshot TextEdit -o "$RUNNER_TEMP/seen.png"
          sips --getProperty pixelWidth "$RUNNER_TEMP/seen.png"

      - name: Do whole jobs in Safari, Finder, TextEdit and Calculator
        run: |
          . scripts/setup.sh
          need_bun
          DESKTOP_REPORTS=$RUNNER_TEMP/reports bun test --timeout 120000 ./test/macos/jobs/

      - name: Keep the apps' raw trees, for scripts/replay-macos
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: reports-${{ matrix.runner }}
          path: ${{ runner.temp }}/reports

      - name: Show the app's log
        if: failure()
        run: cat "$HOME/Library/Application Support/desktop/host.sock.log"

      - name: Uninstall
        run: |
          desktop host stop
          brew uninstall desktop
