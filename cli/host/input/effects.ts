import { NotSent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import type { Node, Window } from "../../protocol/model.ts";
import type { Allowed } from "../core/access.ts";
import type { AppWindow } from "../core/app-window.ts";
import { hasCode, poll, within } from "../core/job.ts";
import { spellItem, type Target } from "../targets/recheck.ts";
import type { Facts } from "./steps.ts";

/** How long an app gets to show the effect of input. */
export const READ_BACK_MS = 2_000;
/** How long a result waits for an app that is busy with the input, only to say more about its effect. */
const BUSY_MS = 1_000;
const UNANSWERED_POLL_MS = 50;
const SLOWEST_POLL_MS = 1_000;

/** Undefined once the app has ended, or while it does not answer. */
export async function windowsIfRunning({
  driver,
  app,
}: Pick<Allowed, "driver" | "app">): Promise<Window[] | undefined> {
  return (
    await within(
      BUSY_MS,
      driver.windows(app).catch(() => undefined),
    )
  )?.items;
}

/** Watches for a window that input opens. */
export class NewWindows {
  private found?: Window;

  constructor(
    private readonly allowed: Pick<Allowed, "driver" | "app">,
    private known: Window[],
  ) {}

  get hasOpened(): boolean {
    return this.found !== undefined;
  }

  async opened(): Promise<Facts["opened"]> {
    this.found ??= (await windowsIfRunning(this.allowed))?.find(
      ({ id }) => !this.known.some((old) => old.id === id),
    );
    if (!this.found) return undefined;
    const { id, title, kind, modal } = this.found;
    return { window_id: id, window_title: title, kind, is_modal: modal };
  }

  /**
   * Makes an accessibility call and waits for its reply, or for the dialog or menu that it opens: toolkits
   * hold the reply, or fail it, while that is up. A window that opens before the call has left is not its effect.
   */
  async during(call: (onSent: () => void) => Promise<void>): Promise<void> {
    let hasLeft = false;
    const reply = call(() => {
      hasLeft = true;
    }).then(() => true);
    try {
      for (
        let pause = UNANSWERED_POLL_MS;
        !(await within(pause, reply));
        pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)
      ) {
        if (hasLeft && (await this.opened())) return;
        const earlier = hasLeft ? undefined : await windowsIfRunning(this.allowed);
        if (earlier && !hasLeft) this.known = earlier;
      }
    } catch (error) {
      if (!hasLeft || error instanceof NotSent || !(await this.opened())) throw error;
    }
  }
}

/** The node as it is after input; null when it or its app is gone; undefined while the app is busy. */
export function nodeAfterInput(window: AppWindow, node: Node): Promise<Node | null | undefined> {
  const read = window
    .describe(node)
    .catch((error: unknown) => (hasCode(error, "APP_NOT_FOUND") ? null : undefined));
  return within(BUSY_MS, read);
}

/** Watches a node until it shows the effect. Undefined if it does not in time. */
export function readBack(
  window: AppWindow,
  node: Node,
  shows: (now: Node) => boolean,
): Promise<Node | undefined> {
  return poll(READ_BACK_MS, async () => {
    const now = await nodeAfterInput(window, node);
    return now && shows(now) ? now : undefined;
  });
}

/** Whether the two readings differ in anything that input changes, the focus aside. */
export function differsInState(a: Node, b: Node): boolean {
  return (["name", "value", "enabled", "checked", "mixed", "selected", "expanded"] as const).some(
    (key) => a[key] !== b[key],
  );
}

export function notShown({ item }: Target): DesktopError {
  return new DesktopError(
    "EFFECT_UNVERIFIED",
    `The ${spellItem(item)} did not show that value within ${READ_BACK_MS / 1000} s.`,
  );
}

/** As `readBack`, but it throws if the effect does not show. */
export async function confirmed(
  target: Target,
  shows: (now: Node) => boolean,
): Promise<Facts & { after: Node }> {
  const after = await readBack(target.window, target.node, shows);
  if (!after) throw notShown(target);
  return { verified: true, after };
}
