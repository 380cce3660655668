name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: 1.5.0
      - run: bun install --frozen-lockfile

      - name: Build against the SDK, and test the Swift and the signed bundle
        run: scripts/test-macos

      # No one is there to click, and a hosted runner lets root write the permissions database.
      - name: Grant Desktop.app its permissions
        run: |
          id=$(plutil -extract CFBundleIdentifier raw dist/Desktop.app/Contents/Info.plist)
          codesign --display --requirements - dist/Desktop.app 2>&1 | sed -n 's/^.*designated => //p' >"$RUNNER_TEMP/requirement"
          csreq -r "$RUNNER_TEMP/requirement" -b "$RUNNER_TEMP/requirement.bin"
          blob=$(xxd -p "$RUNNER_TEMP/requirement.bin" | tr -d '\n')
          for service in Accessibility PostEvent ScreenCapture; do
            sudo sqlite3 "/Library/Application Support/com.apple.TCC/TCC.db" \
              "INSERT OR REPLACE INTO access (service, client, client_type, auth_value, auth_reason, auth_version, csreq, flags)
               VALUES ('kTCCService$service', '$id', 0, 2, 4, 1, X'$blob', 0)"
          done
          # The alert that follows an app's first capture would take the focus.
          approvals="$HOME/Library/Group Containers/group.com.apple.replayd/ScreenCaptureApprovals.plist"
          mkdir -p "$(dirname "$approvals")"
          defaults write "$approvals" "$id" -dict \
            kScreenCaptureApprovalLastAlerted -date "3024-01-01 00:00:00 +0000" \
            kScreenCaptureApprovalLastUsed -date "3024-01-01 00:00:00 +0000"

      - name: Drive TextEdit
        run: |
          dist/desktop doctor
          dist/desktop demo

      - name: Observe and capture TextEdit
        run: |
          echo "Seen by desktop" >"$RUNNER_TEMP/seen.txt"
          dist/desktop allow com.apple.TextEdit
          dist/desktop open "$RUNNER_TEMP/seen.txt" --app com.apple.TextEdit
          dist/desktop wait textField --app TextEdit
          dist/desktop observe TextEdit >"$RUNNER_TEMP/snap.json"
          grep -q "Seen by desktop" "$RUNNER_TEMP/snap.json"
          dist/desktop click --snap "$RUNNER_TEMP/snap.json"
          dist/desktop screenshot TextEdit -o "$RUNNER_TEMP/seen.png"
          sips --getProperty pixelWidth "$RUNNER_TEMP/seen.png"

      - name: Show the app's log
        if: failure()
        run: cat "$HOME/Library/Application Support/desktop/host.sock.log"
