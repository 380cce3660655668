import type { App } from "../../protocol/model.ts";
import { failedCheck } from "../../protocol/outcomes.ts";
import type { Check } from "../../protocol/results.ts";
import { identifyProcesses } from "../../system/xdg/process.ts";
import type { Driver, Listing } from "../driver.ts";
import { Bus, enableAccessibility, isAccessibilityEnabled } from "./atspi/bus.ts";
import { subscribe } from "./atspi/events.ts";
import { accessibility, Hints, isRunning } from "./atspi/index.ts";
import { ReadCache } from "./atspi/window-tree.ts";
import { launching } from "./launching.ts";
import { recognitionCheck, recognize } from "./tesseract.ts";
import { openX11 } from "./x11/index.ts";

/** Trees and their controls through AT-SPI; windows, input, pixels and the clipboard through X11. */
export async function openLinuxDriver(): Promise<Driver> {
  const x11 = await openX11();
  const bus = await Bus.open().catch(async (error: unknown) => {
    await x11.close();
    throw error;
  });
  const { wayland, windowStack, nudge, ...windowSystem } = x11;
  const hints = new Hints();
  const readsOf = (cacheNow: () => ReadCache) => ({
    ...accessibility(cacheNow, hints, nudge),
    apps: () => listApps(cacheNow()),
  });

  let latest: ReadCache | undefined;
  /** Reads that begin together, as those of the check before input do, share their answers. */
  function cacheOfThisInstant(): ReadCache {
    if (!latest) queueMicrotask(() => (latest = undefined));
    latest ??= new ReadCache(bus, x11);
    return latest;
  }

  const driver: Driver = {
    ...windowSystem,
    ...launching,
    ...readsOf(cacheOfThisInstant),
    platform: "linux",
    capabilities: {
      shortcutModifier: "control",
      menusGrabInput: true,
      menuBarWithoutWindow: false,
      pressMayTakeFocus: true,
      focusSurvivesBackground: true,
    },
    ended: Promise.race([x11.ended, bus.ended]),

    checks: async () =>
      (await Promise.all([x11.checks(), busCheck(bus), switchCheck(), recognitionCheck()])).flat(),
    async requestPermission(permission) {
      if (permission === "accessibility") await enableAccessibility();
    },
    async close() {
      bus.close();
      await x11.close();
    },

    readingAhead() {
      const cache = new ReadCache(bus, x11);
      return { ...driver, ...readsOf(() => cache) };
    },
    subscribe: (app, onChange) => subscribe(bus, app, onChange),
    recognize,
    isRunning: async (app) => isRunning(app),
  };
  return driver;
}

async function listApps(cache: ReadCache): Promise<Listing<App>> {
  const { display, wayland } = cache;
  const [members, owners, active] = await Promise.all([
    cache.members(),
    display.windowOwners(),
    display.activePid(),
  ]);
  const pids = new Set([...members.map(({ pid }) => pid), ...owners.keys()]);
  const items = identifyProcesses(pids).map((app) => ({
    ...app,
    aliases: [...new Set([...(app.aliases ?? []), ...(owners.get(app.pid) ?? [])])],
    // X11 does not know whether a native Wayland app is in front.
    ...((!wayland || owners.has(app.pid)) && { active: app.pid === active }),
  }));
  const warnings = wayland ? ["On Wayland, a native app with no accessibility tree is not listed."] : [];
  return { items, warnings };
}

async function busCheck(bus: Bus): Promise<Check> {
  const name = "accessibility bus";
  try {
    const { length } = await bus.members();
    return { name, ok: true, detail: `${length} ${length === 1 ? "app is" : "apps are"} on it` };
  } catch (error) {
    return failedCheck(name, error);
  }
}

async function switchCheck(): Promise<Check> {
  const name = "accessibility";
  try {
    if (await isAccessibilityEnabled()) return { name, ok: true, detail: "switched on" };
    return {
      name,
      ok: false,
      detail: "switched off, so Chromium, Electron, Firefox and Qt apps offer no tree",
      fix: "Run desktop setup, then restart those apps.",
      permission: "accessibility",
    };
  } catch (error) {
    return failedCheck(name, error);
  }
}
