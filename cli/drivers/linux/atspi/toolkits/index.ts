import { Chromium } from "./chromium.ts";
import { Firefox } from "./firefox.ts";
import { Gtk3 } from "./gtk3.ts";
import { Gtk4 } from "./gtk4.ts";
import { Qt } from "./qt.ts";
import type { Toolkit } from "./toolkit.ts";
import { WebKit } from "./webkit.ts";

/** The rules for one app, by the toolkit name and version that it gives. */
export function toolkitOf(name: string | undefined, version = ""): Toolkit {
  // The process that holds WebKit's pages is the only one with no application object to ask.
  if (name === undefined) return new WebKit();
  if (name === "Gecko") return new Firefox();
  if (/^qt/i.test(name)) return new Qt();
  if (/^chrom/i.test(name)) return new Chromium();
  return /^gtk$/i.test(name) && Number.parseInt(version, 10) >= 4 ? new Gtk4() : new Gtk3();
}
