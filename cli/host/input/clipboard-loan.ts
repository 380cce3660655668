import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { ClipboardContent, Driver } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { App, Ref, Window } from "../../protocol/model.ts";
import type { ActionReport } from "../../protocol/results.ts";
import { tryLock } from "../../system/file-lock.ts";
import { quote } from "../../tree/spelling.ts";
import type { Access } from "../access.ts";
import type { Job } from "../core/job.ts";
import { holding } from "./locks.ts";

/** A paste that has not been seen to arrive. It is on the disk, so that it outlives a host. */
export interface Loan {
  app: App;
  window: Window;
  ref: Ref;
  /** Digests of the field's text before the paste, and of the pasted text. */
  before: string;
  pasted: string;
  saved: ClipboardContent | null;
}

type Cleanup = NonNullable<ActionReport["clipboard_cleanup"]>;

const FIRST_WATCH_MS = 250;
const SLOWEST_WATCH_MS = 10_000;

export const digest = (text: string): string => Bun.hash(text).toString(16);

/**
 * The clipboard while a paste has it. Giving it back before the app has read it would paste the
 * user's own content, so it stays reserved until the edit is seen or the app ends.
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

  /** Runs `work` with the clipboard to itself, once no earlier paste needs it. */
  gate<T>(job: Job, work: () => Promise<T>): Promise<T> {
    return holding(job, this.driver.locks.paste, "clipboard", async () => {
      const loan = await this.settle();
      if (!loan) return work();
      // The text may now go in as keys, which would end the loan.
      this.watch();
      throw new DesktopError(
        "CLIPBOARD_RESERVED",
        `The clipboard holds a paste that ${quote(loan.app.name)} has not been seen to take.`,
        "It is free again once that field changes, the app ends, or you copy something.",
      );
    });
  }

  async borrow(loan: Loan, text: string): Promise<void> {
    writeFileSync(`${this.file}.new`, JSON.stringify(loan), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    await this.driver.writeClipboard({ content: { format: "text", text }, transient: true });
  }

  async giveBack(loan: Loan): Promise<Cleanup> {
    try {
      if (await this.wasReplaced(loan)) return "preserved_newer_contents";
      await this.driver.writeClipboard({ content: loan.saved ?? { format: "saved", items: [] } });
      return "restored";
    } catch {
      return "failed";
    } finally {
      rmSync(this.file, { force: true });
    }
  }

  /** Keeps looking in the background, to give the clipboard back when a slow app has pasted. */
  watch(afterMs = FIRST_WATCH_MS): void {
    clearTimeout(this.watcher);
    this.watcher = setTimeout(async () => {
      const unlock = tryLock(this.driver.locks.paste);
      const isOpen = !unlock || (await this.settle().catch(() => true));
      unlock?.();
      if (isOpen) this.watch(Math.min(Math.max(afterMs * 1.2, FIRST_WATCH_MS), SLOWEST_WATCH_MS));
    }, afterMs);
  }

  close(): void {
    clearTimeout(this.watcher);
  }

  /** Ends the outstanding loan if it can be ended, else gives it. */
  private async settle(): Promise<Loan | undefined> {
    const loan = this.outstanding();
    if (!loan) return undefined;
    const isOver =
      !(await this.driver.isRunning(loan.app)) ||
      (await this.wasReplaced(loan)) ||
      (await this.wasEdited(loan));
    if (!isOver) return loan;
    await this.giveBack(loan);
    return undefined;
  }

  private outstanding(): Loan | undefined {
    try {
      return JSON.parse(readFileSync(this.file, "utf8"));
    } catch {
      return undefined;
    }
  }

  /** An empty clipboard is no newer content: on X11 it empties when the host that held it dies. */
  private async wasReplaced({ pasted }: Loan): Promise<boolean> {
    const content = await this.driver.readClipboard("text");
    if (content?.format === "text") return digest(content.text) !== pasted;
    const other = await this.driver.readClipboard("saved");
    return other?.format === "saved" && other.items.flat().length > 0;
  }

  private async wasEdited({ app, window, ref, before }: Loan): Promise<boolean> {
    try {
      const { driver } = this.access.admit(app);
      const content = await driver.text({ app, window, ref, maxLength: LIMITS.readLength });
      return content === null || digest(content.text) !== before;
    } catch {
      return false;
    }
  }
}
