import { join } from "node:path";
import { readListFile } from "../../policy/peers.ts";
import { helperFolder } from "../../system/paths.ts";

/** One of computer-helper's files of the form `{"allow": […]}`. It is never written. */
export class AllowList {
  /** Undefined while the file sets no bounds. */
  entries: string[] | undefined;
  /** Why it allows nothing. */
  fault: string | undefined;

  /** An `optional` file sets no bounds until it is first seen: taking it away then allows nothing. */
  constructor(
    readonly path: string,
    private optional: boolean,
  ) {
    this.reload();
  }

  reload(): void {
    try {
      this.entries = readListFile(this.path).filter(Boolean);
      this.fault = undefined;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" && this.optional) return;
      this.entries = [];
      this.fault = `Cannot read ${this.path} (${code ?? message}), so it allows nothing.`;
    }
    this.optional = false;
  }
}

export function openPolicy(): AllowList {
  const named = process.env.COMPUTER_HELPER_POLICY;
  return new AllowList(named || join(helperFolder(), "computer-policy.json"), !named);
}

export function openPeers(): AllowList {
  return new AllowList(
    process.env.COMPUTER_HELPER_PEERS || join(helperFolder(), "computer-peers.json"),
    false,
  );
}
