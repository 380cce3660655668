import { existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumFlags } from "../../support/apps.ts";

/** No name is ever looked up, so Firefox reaches nothing but the tests' own server. */
const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.translations.enable": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "signon.rememberSignons": false,
  "security.sandbox.warn_unprivileged_namespaces": false,
};

function miniBrowser() {
  const places = readdirSync("/usr/lib").map((name) => join("/usr/lib", name, "webkit2gtk-4.1/MiniBrowser"));
  return places.find(existsSync) ?? "MiniBrowser";
}

/** For each engine: its id in the allow list, and the command that shows `url` with a profile of its own. */
export const ENGINES = {
  chromium: {
    id: "chromium",
    command: (url, profile) => ["chromium", ...chromiumFlags(profile), "--window-size=1100,760", url],
  },
  firefox: {
    id: "firefox-esr",
    command(url, profile) {
      const lines = Object.entries(FIREFOX_PREFERENCES).map(
        ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
      );
      writeFileSync(join(profile, "user.js"), lines.join(""));
      return ["firefox-esr", "--no-remote", "--profile", profile, "--width", "1100", "--height", "760", url];
    },
  },
  webkit: {
    id: "MiniBrowser",
    command: (url) => [miniBrowser(), "--geometry=1100x720", url],
  },
};

export function startEngine(desktop, engine, url) {
  const profile = mkdtempSync(desktop.path(`${engine}-`));
  const env = { GNOME_ACCESSIBILITY: "1", WEBKIT_DISABLE_COMPOSITING_MODE: "1", HOME: profile };
  return desktop.spawn(ENGINES[engine].command(url, profile), { env });
}
