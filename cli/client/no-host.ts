import { DesktopError } from "../protocol/errors.ts";

/** What `connect({start: false})` throws when there is no host, as opposed to one that fails. */
export class NoHost extends DesktopError {
  constructor() {
    super("HOST_UNAVAILABLE", "No host is running.", "Run: desktop host start");
  }
}
