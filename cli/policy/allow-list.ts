import { DesktopError, type ErrorCode } from "../protocol/errors.ts";
import type { Identity } from "../tree/app-names.ts";
import { quote } from "../tree/spelling.ts";
import { isExcluded } from "./floor.ts";
import { allowedIds, CLIPBOARD_RULE, denialOf, describeDenial, type Rules, readRules } from "./rules.ts";

/** A removal holds from the next request, and an addition only from a reload. */
export class AllowList {
  private loaded = allowedIds(readRules());

  reload(): string[] {
    this.loaded = allowedIds(readRules());
    return [...this.loaded].sort();
  }

  now(onlyApps?: string[]): Policy {
    return new Policy(readRules(), this.loaded, onlyApps);
  }
}

/** The rules at one moment. */
export class Policy {
  private readonly inFiles: Set<string>;

  constructor(
    private readonly rules: Rules,
    private readonly loaded: Set<string>,
    private readonly onlyApps?: string[],
  ) {
    this.inFiles = allowedIds(rules);
  }

  get fault(): DesktopError | undefined {
    const [fault] = this.rules.faults;
    if (!fault) return undefined;
    return new DesktopError(
      "POLICY_UNREADABLE",
      `Everything is denied, because ${fault.file} cannot be read: ${fault.message}.`,
      "Correct or remove that file, then run: desktop host reload",
    );
  }

  /** Why this app may not be read or driven; undefined if it may. */
  refusal(app: Identity): DesktopError | undefined {
    const name = `${quote(app.name)} (${app.bundleId})`;
    if (isExcluded(app)) {
      const message = `${name} handles passwords or permissions, so no rule can allow it.`;
      return new DesktopError("TARGET_EXCLUDED", message, "Use it by hand.");
    }
    const id = app.bundleId.toLowerCase();
    if (this.onlyApps && !this.onlyApps.some((only) => only.toLowerCase() === id)) {
      return new DesktopError(
        "APP_NOT_ALLOWED",
        `${name} is not on the caller's own list.`,
        "Add it to that list.",
      );
    }
    return this.refusalOf(app, "APP_NOT_ALLOWED", name, `desktop allow ${shellWord(app.bundleId)}`);
  }

  clipboardRefusal(): DesktopError | undefined {
    const clipboard = { name: "", bundleId: CLIPBOARD_RULE };
    return this.refusalOf(clipboard, "CLIPBOARD_NOT_ALLOWED", "The clipboard", "desktop allow --clipboard");
  }

  private refusalOf(app: Identity, code: ErrorCode, name: string, command: string): DesktopError | undefined {
    const id = app.bundleId.toLowerCase();
    if (this.fault) return this.fault;
    const denial = denialOf(this.rules.rules, app);
    if (denial) {
      const message = `${name} is denied in ${describeDenial(denial, app.bundleId)}`;
      return new DesktopError(code, message, `To allow it, remove that rule, then run: ${command}`);
    }
    if (!this.inFiles.has(id)) {
      const refusal = new DesktopError(code, `${name} is not allowed.`, `Run: ${command}`);
      return Object.assign(refusal, { missingRule: app.bundleId });
    }
    if (this.loaded.has(id)) return undefined;
    return new DesktopError(
      code,
      `${name} has a rule that the host has not loaded.`,
      "Run: desktop host reload",
    );
  }
}

/** An app chooses its own id, and the hint that holds it gets pasted into a shell. */
function shellWord(text: string): string {
  if (/^\w[\w.+-]*$/.test(text)) return text;
  return `-- '${text.replace(/\p{C}/gu, "?").replaceAll("'", "'\\''")}'`;
}
