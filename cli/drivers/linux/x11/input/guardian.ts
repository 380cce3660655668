import type { Subprocess } from "bun";
import { selfCommand } from "../../../../system/platform.ts";

/** Nothing is ever written to its input, so `read` returns only when we die. */
const WAIT_THEN_RUN = 'read -r _; exec "$@"';

/** A sleeping shell that outlives a killed host, and then runs `desktop host release-input`. */
export class Guardian {
  #shell: Subprocess<"pipe", "ignore", "ignore"> | undefined;

  start(): void {
    if (this.#shell && !this.#shell.killed) return;
    this.#shell = Bun.spawn(
      ["/bin/sh", "-c", WAIT_THEN_RUN, "desktop-guardian", ...selfCommand("host", "release-input")],
      {
        cwd: "/",
        stdio: ["pipe", "ignore", "ignore"],
        // A signal to the host's process group must not reach it.
        detached: true,
      },
    );
    this.#shell.unref();
  }

  async dismiss(): Promise<void> {
    this.#shell?.ref();
    this.#shell?.kill("SIGKILL");
    await this.#shell?.exited;
  }
}
