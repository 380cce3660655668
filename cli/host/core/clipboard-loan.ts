import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { ClipboardContent, Driver } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { App, Ref, Window } from "../../protocol/model.ts";
import type { ActionReport } from "../../protocol/results.ts";
import { orElse } from "../../system/failures.ts";
import { tryLock } from "../../system/file-lock.ts";
import { quote } from "../../tree/spelling.ts";
import type { Access } from "./access.ts";
import type { Job } from "./job.ts";

/** A paste that has not been seen to arrive. It is on the disk, so that it outlives a host. */
export interface Loan {
  app: App;
  window: Window;
  ref: Ref;
  /** Digests of the field's text before the paste, and of the pasted text. */
  before: string;
  pasted: string;
  saved: ClipboardContent | null;
  /** When it began, as from `Date.now`. */
  since?: number;
}

type Cleanup = NonNullable<ActionReport["clipboard_cleanup"]>;

const FIRST_WATCH_MS = 250;
const SLOWEST_WATCH_MS = 10_000;
/** An app that answers, and has not pasted after this long, is not going to. */
const IGNORED_MS = 30_000;

const digest = (text: string): string => Bun.hash(text).toString(16);

/**
 * The clipboard while a paste has it. Giving it back before the app has read it would paste the
 * user's own content, so it stays reserved until the paste can no longer happen.
 */
export class ClipboardLoan {
  private readonly file: string;
  private watcher?: Timer;

  constructor(
    private readonly driver: Driver,
    private readonly access: Access,
  ) {
    this.file = `${driver.locks.input}.paste.json`;
    if (this.outstanding()) this.watch(0);
  }

  /** Takes the clipboard, once no earlier paste needs it. */
  async lock(job: Job): Promise<Disposable> {
    const unlock = await job.lock(this.driver.locks.paste, "clipboard");
    try {
      const loan = await this.settle();
      if (!loan) return { [Symbol.dispose]: unlock };
      // The text may now go in as keys, which would end the loan.
      this.watch();
      throw new DesktopError(
        "CLIPBOARD_RESERVED",
        `The clipboard holds a paste that ${quote(loan.app.name)} has not been seen to take.`,
        "It is free again once that field changes, the app ends, or you copy something.",
      );
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** Saves what the clipboard holds. `before` and `pasted` are the texts themselves. */
  async loanFor({ before, pasted, ...field }: Omit<Loan, "saved">): Promise<Loan> {
    const saved = await this.driver.readClipboard("saved");
    return { ...field, before: digest(before), pasted: digest(pasted), saved, since: Date.now() };
  }

  async borrow(loan: Loan, text: string): Promise<void> {
    writeFileSync(`${this.file}.new`, JSON.stringify(loan), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    await this.driver.writeClipboard({ content: { format: "text", text }, transient: true });
  }

  /** If this fails the loan stays, since it holds the only copy of the user's content. */
  async giveBack(loan: Loan): Promise<Cleanup> {
    try {
      const wasReplaced = await this.wasReplaced(loan);
      if (!wasReplaced)
        await this.driver.writeClipboard({ content: loan.saved ?? { format: "saved", items: [] } });
      rmSync(this.file, { force: true });
      return wasReplaced ? "preserved_newer_contents" : "restored";
    } catch {
      return "failed";
    }
  }

  /** Whether the paste has happened, or no longer can. */
  async isOver(loan: Loan, ignoredMs = IGNORED_MS): Promise<boolean> {
    const { app, window, ref, before, since = 0 } = loan;
    if (!(await this.driver.isRunning(app)) || (await this.wasReplaced(loan))) return true;
    try {
      const wasFetched = await this.driver.clipboardWasReadBy?.(app);
      const content = await this.access
        .admit(app)
        .driver.text({ app, window, ref, maxLength: LIMITS.readLength });
      return (
        wasFetched || content === null || digest(content.text) !== before || Date.now() - since >= ignoredMs
      );
    } catch {
      return false;
    }
  }

  /** Keeps looking in the background, to give the clipboard back when a slow app has pasted. */
  watch(afterMs = FIRST_WATCH_MS): void {
    clearTimeout(this.watcher);
    this.watcher = setTimeout(async () => {
      if (await this.isLeftOpen())
        this.watch(Math.min(Math.max(afterMs * 1.2, FIRST_WATCH_MS), SLOWEST_WATCH_MS));
    }, afterMs).unref();
  }

  /** Gives the clipboard back unless the app hangs. Then the next host goes on watching. */
  async close(): Promise<void> {
    clearTimeout(this.watcher);
    if (this.outstanding()) await this.isLeftOpen(0);
  }

  private async isLeftOpen(ignoredMs?: number): Promise<boolean> {
    const unlock = tryLock(this.driver.locks.paste);
    const isOpen = !unlock || (await this.settle(ignoredMs).catch(() => true));
    unlock?.();
    return Boolean(isOpen);
  }

  /** Ends the outstanding loan if it can be ended, else gives it. */
  private async settle(ignoredMs?: number): Promise<Loan | undefined> {
    const loan = this.outstanding();
    const hasEnded = loan && (await this.isOver(loan, ignoredMs)) && (await this.giveBack(loan)) !== "failed";
    return hasEnded ? undefined : loan;
  }

  private outstanding(): Loan | undefined {
    return orElse(undefined, () => JSON.parse(readFileSync(this.file, "utf8")));
  }

  /** An empty clipboard is no newer content: on X11 it empties when the host that held it dies. */
  private async wasReplaced({ pasted }: Loan): Promise<boolean> {
    const content = await this.driver.readClipboard("text");
    if (content?.format === "text") return digest(content.text) !== pasted;
    const other = await this.driver.readClipboard("saved");
    return other?.format === "saved" && other.items.flat().length > 0;
  }
}
