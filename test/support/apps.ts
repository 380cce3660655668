import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Launchers for real apps that need more than their name. Each resolves once a window is showing. */

export function launchChromium(desktop, url, flags = []) {
  return desktop.launch([
    "chromium",
    ...chromiumFlags(mkdtempSync(desktop.path("chromium-"))),
    ...flags,
    url,
  ]);
}

export function chromiumFlags(profile) {
  return [
    `--user-data-dir=${profile}`,
    "--force-renderer-accessibility",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    // Chromium's own sandbox refuses root; --test-type hides the bar that warns of its absence.
    ...(process.getuid() === 0 ? ["--no-sandbox", "--test-type"] : []),
  ];
}

/** Opens a new file that holds `text`, in a process of its own. The result's `file` is its path. */
export function launchMousepad(desktop, text = "") {
  return launchEditor(desktop, ["mousepad", "--disable-server"], text);
}

export function launchFeatherpad(desktop, text = "") {
  return launchEditor(desktop, ["featherpad", "--standalone"], text);
}

async function launchEditor(desktop, command, text) {
  const file = join(mkdtempSync(desktop.path("editor-")), "notes.txt");
  writeFileSync(file, text);
  return Object.assign(await desktop.launch([...command, file]), { file });
}
