import { Chromium } from "./chromium.ts";
import { Firefox } from "./firefox.ts";
import { Gtk3 } from "./gtk3.ts";
import { Gtk4 } from "./gtk4.ts";
import { LibreOffice } from "./libreoffice.ts";
import { Qt } from "./qt.ts";
import { Swing } from "./swing.ts";
import type { Toolkit } from "./toolkit.ts";
import { WebKit } from "./webkit.ts";

/** The rules for one app, by the name that it gives itself and the name and version of its toolkit. */
export function toolkitOf(appName: string | undefined, name = "", version = ""): Toolkit {
  // The process that holds WebKit's pages is the only one with no application object.
  if (appName === undefined) return new WebKit();
  if (appName === "soffice") return new LibreOffice();
  if (name === "Gecko") return new Firefox();
  if (name === "J2SE-access-bridge") return new Swing();
  if (/^qt/i.test(name)) return new Qt();
  if (/^chrom/i.test(name)) return new Chromium();
  return /^gtk$/i.test(name) && Number.parseInt(version, 10) >= 4 ? new Gtk4() : new Gtk3();
}
