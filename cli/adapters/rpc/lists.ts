import { join } from "node:path";
import { helperFolder } from "../../paths.ts";
import { readGroupText } from "../../policy/group-file.ts";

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
      const allow: unknown = JSON.parse(readGroupText(this.path))?.allow;
      if (!Array.isArray(allow) || allow.some((entry) => typeof entry !== "string")) throw new SyntaxError();
      this.entries = allow.filter(Boolean);
      this.fault = undefined;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" && this.optional) return;
      const cause =
        error instanceof SyntaxError ? 'it is not of the form {"allow": ["…"]}' : (code ?? message);
      this.entries = [];
      this.fault = `Cannot read ${this.path} (${cause}), so it allows nothing.`;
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
