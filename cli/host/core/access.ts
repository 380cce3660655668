import type { Driver } from "../../drivers/driver.ts";
import type { AllowList, Policy } from "../../policy/allow-list.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { App, InstalledApp, Process } from "../../protocol/model.ts";
import type { AppTarget } from "../../protocol/results.ts";
import { isAlive, statusOf } from "../../system/processes.ts";
import { type Identity, named } from "../../tree/app-names.ts";
import { nearest } from "../../tree/labels.ts";
import { quote } from "../../tree/spelling.ts";
import type { WindowText } from "../ocr/window-text.ts";
import { LastingError } from "./job.ts";

/** What may be asked of the driver without a rule: nothing that reads or drives an app. */
// biome-ignore format: a table
export type UnrestrictedDriver = Pick<Driver,
  | "capabilities" | "apps" | "isRunning" | "installedApps" | "installedAppAt" | "handlerFor"
  | "checks" | "requestPermission"
>;

/** The driver without the calls that change anything. Only `runAction` hands those out. */
// biome-ignore format: a table
export type ReadingDriver = Omit<Driver,
  | "launch" | "quit" | "commandWindow" | "perform" | "setText" | "insertText" | "commitEdit" | "setNumber"
  | "setSelection" | "choose" | "setSelected" | "focusNode" | "scrollIntoView" | "post" | "writeClipboard"
>;

/** An app that the policy lets through, with the means to read it. */
export interface Allowed<T extends Identity = App> {
  app: T;
  driver: ReadingDriver;
  /** Reads the text in its windows' pixels. */
  drawn: WindowText;
  /** Whether another app is allowed too. */
  allows(other: Identity): boolean;
  /** How long the caller is willing to wait. */
  timeoutMs?: number;
  /** The latest titles that this host has seen on the app's windows. */
  seenTitles: Set<string>;
  /** Names the helper processes that show windows for this app, if there are any. */
  helperNote?: string;
}

export interface AppNaming {
  app?: string;
  pid?: number;
  target?: AppTarget;
}

/** By id, the allowed apps that a host has met. With these, an app that has quit is not taken for a misspelt name. */
export type SeenApps = Map<string, Identity & Pick<Allowed, "seenTitles">>;

export const targetOf = ({ pid, started }: Process): AppTarget => ({
  pid,
  process_start_identity_decimal: started,
});
export const keyOf = ({ pid, started }: Process): string => `${pid}:${started}`;

const nameIn = ({ app, pid, target }: AppNaming): string => String(app ?? pid ?? target?.pid);

/** The one gate between a request and the apps. */
export class Access {
  private found: Allowed[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly allowList: AllowList,
    private readonly seen: SeenApps,
    private readonly drawn: WindowText,
    private readonly request: { only_apps?: string[]; timeout_ms?: number } = {},
  ) {}

  get unrestricted(): UnrestrictedDriver {
    return this.driver;
  }

  policy(): Policy {
    return this.allowList.now(this.request.only_apps);
  }

  admit<T extends Identity>(app: T): Allowed<T> {
    const driver = this.driverFor([app]);
    const seenTitles = this.seen.get(app.bundleId)?.seenTitles ?? new Set();
    this.seen.set(app.bundleId, { ...app, seenTitles });
    const allows = (other: Identity): boolean => !this.policy().refusal(other);
    return { app, driver, drawn: this.drawn, allows, seenTitles, timeoutMs: this.request.timeout_ms };
  }

  /** The whole driver, if the rules as they are now allow each of these apps. */
  driverFor(apps: Identity[]): Driver {
    for (const app of apps) {
      const refusal = this.policy().refusal(app);
      if (refusal) throw refusal;
    }
    return this.driver;
  }

  clipboard(): ReadingDriver {
    return this.driverForClipboard();
  }

  driverForClipboard(): Driver {
    const refusal = this.policy().clipboardRefusal();
    if (refusal) throw refusal;
    return this.driver;
  }

  async running(naming: AppNaming): Promise<Allowed> {
    const all = await this.everyRunning(naming);
    if (all.length > 1)
      throw severalApps(
        all.map(({ app }) => app),
        nameIn(naming),
      );
    return all[0];
  }

  /** Each process of the one app that has this name. */
  async everyRunning(naming: AppNaming): Promise<[Allowed, ...Allowed[]]> {
    const name = nameIn(naming);
    const { items } = await this.driver.apps();
    const [first, ...others] = namedOrFrontmost(items, name);
    const started = naming.target?.process_start_identity_decimal;
    if (first ? started && first.started !== started : hasEnded(name)) {
      const message = `The process that had pid ${name} has ended.`;
      throw new LastingError("APP_NOT_FOUND", message, "See: desktop apps");
    }
    if (!first) throw noApp(items, name, "running", "See: desktop apps");
    if (others.some(({ bundleId }) => bundleId !== first.bundleId))
      throw severalApps([first, ...others], name);
    const admit = (app: App): Allowed => ({ ...this.admit(app), helperNote: this.helperNote(app, items) });
    const all: [Allowed, ...Allowed[]] = [admit(first), ...others.map(admit)];
    this.found = all;
    return all;
  }

  /** The processes that the last look has found, if there has been one since this was last asked. */
  takeFound(): Allowed[] {
    const { found } = this;
    this.found = [];
    return found;
  }

  /** For one look at what the app's front window shows. Its reads may share their answers, so keep none of it for later. */
  readingAhead(naming: AppNaming): Access {
    const driver = this.driver.readingAhead?.((apps) =>
      named(apps, nameIn(naming)).find((app) => !this.policy().refusal(app)),
    );
    return driver ? new Access(driver, this.allowList, this.seen, this.drawn, this.request) : this;
  }

  async installed(name: string): Promise<Allowed<InstalledApp>> {
    const all = await this.driver.installedApps();
    const [found, ...others] = named(all, name);
    if (!found) throw noApp(all, name, "installed", "Give its name or id.");
    if (others.length > 0) throw severalApps([found, ...others], name);
    return this.admit(found);
  }

  /** Throws unless the name is that of an app that is installed, has a rule, or ran earlier. */
  async assertKnown(name: string): Promise<void> {
    if (/^\d+$/.test(name) || !this.policy().refusal({ name, bundleId: name.trim() })) return;
    const [{ items }, installed] = await Promise.all([this.driver.apps(), this.driver.installedApps()]);
    const all = [...items, ...this.seen.values(), ...installed];
    if (named(all, name).length > 0) return;
    const { code, message, hint } = noApp(all, name, "running or installed", "See: desktop apps");
    throw new LastingError(code, message, hint);
  }

  /** Some apps leave a dialog to another process, which needs its own name and rule. */
  helperNote(app: App, running: App[]): string | undefined {
    const notes = running
      .filter(({ parentPid }) => parentPid === app.pid)
      .map((helper) => {
        const nextStep = this.policy().refusal(helper)?.hint ?? `Reach it with: --app ${helper.pid}`;
        return `Its helper process ${spellApp(helper)} shows a window of its own. ${nextStep}`;
      });
    return notes.join(" ") || undefined;
  }
}

function namedOrFrontmost(apps: App[], name: string): App[] {
  const found = named(apps, name);
  return found.length === 0 && name.toLowerCase() === "frontmost"
    ? apps.filter(({ active }) => active)
    : found;
}

const hasEnded = (name: string): boolean =>
  /^[1-9]\d*$/.test(name) && (!isAlive(Number(name)) || statusOf(Number(name))?.zombie === true);

const spellApp = ({ name, bundleId, pid }: Identity & { pid?: number }): string =>
  `${quote(name)} (${bundleId}${pid ? `, pid ${pid}` : ""})`;

function noApp(apps: Identity[], name: string, state: string, hint: string): DesktopError {
  const near = nearest([...new Set(apps.map((app) => app.name))], name, String, 3).map(quote);
  const message = `No ${state} app is ${quote(name)}.${near.length > 0 ? ` The nearest: ${near.join(", ")}.` : ""}`;
  return new DesktopError("APP_NOT_FOUND", message, hint);
}

export function severalApps(apps: (Identity & { pid?: number })[], name: string): DesktopError {
  const message = `Several apps are ${quote(name)}: ${apps.map(spellApp).join(", ")}.`;
  return new DesktopError("AMBIGUOUS_TARGET", message, `Name one by its ${apps[0]?.pid ? "pid" : "id"}.`);
}
