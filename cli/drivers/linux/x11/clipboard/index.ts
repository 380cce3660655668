import { DesktopError, errorBody } from "../../../../protocol/errors.ts";
import type { Process } from "../../../../protocol/model.ts";
import type { ClipboardFormat } from "../../../../protocol/vocabulary.ts";
import { startTimeOf } from "../../../../system/xdg/process.ts";
import { type ClipboardContent, NotSent } from "../../../driver.ts";
import type { Connection } from "../server/connection.ts";
import { readOwners } from "../server/stack.ts";
import { contentIn, offersFor } from "./formats.ts";
import { startKeeper } from "./keeper.ts";
import { ClipboardOwner, type Terms } from "./owner.ts";
import { ownerOfClipboard, Reader } from "./reader.ts";

const EVERY_OWNER_CHANGE = 7;
/** How long an owner such as xclip may take to exit, which it does on losing the clipboard. */
const EXIT_MS = 1_000;

export class Clipboard {
  readonly #owner: ClipboardOwner;
  #changes = 0;
  #isCounting = false;
  /** The app whose content a transient write has displaced. */
  #displaced: Process | undefined;

  constructor(private readonly x: Connection) {
    this.#owner = new ClipboardOwner(x);
  }

  /** Counts from its first use, so a host that never needs the clipboard is not woken by it. */
  async changeCount(): Promise<number> {
    const { x } = this;
    const fixes = await x.extension("fixes");
    if (!this.#isCounting) {
      this.#isCounting = true;
      x.listen((event) => {
        if (event.type === fixes.firstEvent) this.#changes++;
      });
      fixes.SelectSelectionInput(x.window, x.atoms.CLIPBOARD, EVERY_OWNER_CHANGE);
    }
    await x.sync();
    return this.#changes;
  }

  async read(format: ClipboardFormat | "saved"): Promise<ClipboardContent | null> {
    using reader = new Reader(this.x, await ownerOfClipboard(this.x));
    return await contentIn(reader, format);
  }

  wasReadBy({ pid }: Process): boolean {
    return this.#owner.readers.has(pid);
  }

  async write(content: ClipboardContent, transient: boolean): Promise<number> {
    const { x } = this;
    const [offers] = await Promise.all([offersFor(content), this.changeCount()]).catch((error) => {
      const { message, hint } = errorBody(error);
      throw new NotSent("CLIPBOARD_WRITE_FAILED", message, hint);
    });
    if (transient && offers.size > 0) offers.set("x-kde-passwordManagerHint", Buffer.from("secret"));
    const terms = transient
      ? await this.#termsOfPaste()
      : content.format === "saved"
        ? await this.#termsOfReturn(offers)
        : {};
    const entries = await Promise.all(
      [...offers].map(async ([type, data]) => [await x.atom(type), data] as const),
    );
    if (!(await this.#owner.offer(new Map(entries), terms))) {
      throw new DesktopError(
        "CLIPBOARD_WRITE_FAILED",
        "Another app took the clipboard at the same moment.",
        "Read it to see what it holds.",
      );
    }
    return this.#changes;
  }

  /** Our content would end with the host, so another process takes it over. Text lent for a paste is dropped. */
  async close(): Promise<void> {
    const offer = this.#owner.current();
    if (offer && offer.terms.onlyFor === undefined) await startKeeper(offer);
  }

  /** Clipboard managers may ignore the hint not to keep it, so only the app with the focus gets it. */
  async #termsOfPaste(): Promise<Terms> {
    const { x } = this;
    const [owner, { focus }, pidOf] = await Promise.all([
      ownerOfClipboard(x),
      x.query("GetInputFocus"),
      readOwners(x),
    ]);
    const ours = this.#owner.current();
    if (!ours) {
      const pid = owner ? await pidOf(owner) : undefined;
      const started = pid && startTimeOf(pid);
      this.#displaced = pid && started ? { pid, started } : undefined;
    } else if (ours.terms.onlyFor === undefined) {
      this.#displaced = ours.terms.endsWith;
    }
    return { onlyFor: (await pidOf(focus)) ?? 0 };
  }

  /**
   * Content that is given back ends with the app that copied it, as it would have without us. Unless it
   * is marked secret, it stays if a clipboard manager would have saved it, or if that app ended because we took it.
   */
  async #termsOfReturn(offers: Map<string, Buffer>): Promise<Terms> {
    const { x } = this;
    const source = this.#displaced;
    this.#displaced = undefined;
    if (offers.get("x-kde-passwordManagerHint")?.toString() === "secret") {
      if (!source) offers.clear();
      return { endsWith: source };
    }
    if (!source || (await x.query("GetSelectionOwner", x.atoms.CLIPBOARD_MANAGER))) return {};
    return { endsWith: source, unlessEndedBy: Date.now() + EXIT_MS };
  }
}
