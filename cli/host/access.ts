import type { Driver } from "../drivers/driver.ts";
import type { AllowList, Policy } from "../policy/allow-list.ts";
import { DesktopError } from "../protocol/errors.ts";
import type { App, InstalledApp, Process } from "../protocol/model.ts";
import type { AppTarget } from "../protocol/results.ts";
import { type Identity, named } from "../tree/app-names.ts";
import { nearest } from "../tree/labels.ts";
import { quote } from "../tree/spelling.ts";

/** What may be asked of the driver without a rule: nothing that reads or drives an app. */
export type OpenDriver = Pick<
  Driver,
  | "capabilities"
  | "apps"
  | "isRunning"
  | "installedApps"
  | "installedAppAt"
  | "handlerFor"
  | "checks"
  | "requestPermission"
>;

/** Operations get the whole driver only like this, together with the app that the policy let through. */
export interface Allowed<T extends Identity = App> {
  app: T;
  driver: Driver;
  /** How long the caller is willing to wait. */
  timeoutMs?: number;
}

export interface AppNaming {
  app?: string;
  pid?: number;
  target?: AppTarget;
}

export const targetOf = ({ pid, started }: Process): AppTarget => ({
  pid,
  process_start_identity_decimal: started,
});
export const keyOf = ({ pid, started }: Process): string => `${pid}:${started}`;

const nameIn = ({ app, pid, target }: AppNaming): string => String(app ?? pid ?? target?.pid);

/** The one gate between a request and the apps. */
export class Access {
  constructor(
    private readonly driver: Driver,
    private readonly allowList: AllowList,
    private readonly terms: { only_apps?: string[]; timeout_ms?: number } = {},
  ) {}

  get open(): OpenDriver {
    return this.driver;
  }

  policy(): Policy {
    return this.allowList.now(this.terms.only_apps);
  }

  admit<T extends Identity>(app: T): Allowed<T> {
    const refusal = this.policy().refusal(app);
    if (refusal) throw refusal;
    return { app, driver: this.driver, timeoutMs: this.terms.timeout_ms };
  }

  clipboard(): Driver {
    const refusal = this.policy().clipboardRefusal();
    if (refusal) throw refusal;
    return this.driver;
  }

  async running(naming: AppNaming): Promise<Allowed> {
    const { target } = naming;
    const { items } = await this.driver.apps();
    const found = oneNamed(items, nameIn(naming), "running", "See: desktop apps");
    if (target && found.started !== target.process_start_identity_decimal) {
      throw new DesktopError(
        "APP_NOT_FOUND",
        `The process that had pid ${target.pid} has ended.`,
        "List the apps again.",
      );
    }
    return this.admit(found);
  }

  /** As `running`, for a request that goes on to read what the app's front window shows. */
  runningToObserve(naming: AppNaming): Promise<Allowed> {
    const driver = this.driver.readingAhead?.((apps) =>
      named(apps, nameIn(naming)).find((app) => !this.policy().refusal(app)),
    );
    return (driver ? new Access(driver, this.allowList, this.terms) : this).running(naming);
  }

  async installed(name: string): Promise<Allowed<InstalledApp>> {
    return this.admit(oneNamed(await this.driver.installedApps(), name, "installed", "Give its name or id."));
  }
}

function oneNamed<T extends Identity & { pid?: number }>(
  apps: T[],
  name: string,
  state: string,
  hint: string,
): T {
  const spell = (app: T): string =>
    `${quote(app.name)} (${app.bundleId}${app.pid ? `, pid ${app.pid}` : ""})`;
  const [found, ...others] = named(apps, name);
  if (!found) {
    const near = nearest(apps, name, (app) => app.name, 3).map((app) => quote(app.name));
    const message = `No ${state} app is ${quote(name)}.${near.length > 0 ? ` The nearest: ${near.join(", ")}.` : ""}`;
    throw new DesktopError("APP_NOT_FOUND", message, hint);
  }
  if (others.length === 0) return found;
  throw new DesktopError(
    "AMBIGUOUS_TARGET",
    `Several apps are ${quote(name)}: ${[found, ...others].map(spell).join(", ")}.`,
    `Name one by its ${found.pid ? "pid" : "id"}.`,
  );
}
