import { DesktopError, errorBody } from "../../../../protocol/errors.ts";
import type { ClipboardFormat } from "../../../../protocol/vocabulary.ts";
import { type ClipboardContent, NotSent } from "../../../driver.ts";
import type { Connection } from "../server/connection.ts";
import { contentIn, offersFor } from "./formats.ts";
import { ClipboardOwner } from "./owner.ts";
import { readingClipboard } from "./reader.ts";

const EVERY_OWNER_CHANGE = 7;
/** Clipboard managers keep no history of content that carries this. */
const DO_NOT_KEEP = ["x-kde-passwordManagerHint", Buffer.from("secret")] as const;

export class Clipboard {
  readonly #owner: ClipboardOwner;
  #changes = 0;
  #counting: Promise<void> | undefined;

  constructor(private readonly x: Connection) {
    this.#owner = new ClipboardOwner(x);
  }

  /** Counts from its first use, so a host that never needs the clipboard is not woken by it. */
  async changeCount(): Promise<number> {
    this.#counting ??= this.#startCounting();
    await this.#counting;
    await this.x.sync();
    return this.#changes;
  }

  read(format: ClipboardFormat | "saved"): Promise<ClipboardContent | null> {
    return readingClipboard(this.x, (reader) => contentIn(reader, format));
  }

  async write(content: ClipboardContent, transient: boolean): Promise<number> {
    const [offers] = await Promise.all([offersFor(content), this.changeCount()]).catch((error) => {
      const { message, hint } = errorBody(error);
      throw new NotSent("CLIPBOARD_WRITE_FAILED", message, hint);
    });
    if (transient && offers.size > 0) offers.set(...DO_NOT_KEEP);
    if (!(await this.#owner.offer(offers))) {
      throw new DesktopError(
        "CLIPBOARD_WRITE_FAILED",
        "Another app took the clipboard at the same moment.",
        "Read it to see what it holds.",
      );
    }
    return this.#changes;
  }

  async #startCounting(): Promise<void> {
    const { x } = this;
    const fixes = await x.extension("fixes");
    x.listen((event) => {
      if (event.kind === "other" && event.code === fixes.firstEvent) this.#changes++;
    });
    fixes.SelectSelectionInput(x.window, x.atoms.CLIPBOARD, EVERY_OWNER_CHANGE);
  }
}
