import type { WindowStackCache, X11 } from "../x11/index.ts";
import { Objects } from "./accessible.ts";
import type { Bus } from "./bus.ts";

/** The desktop as one read finds it, or the few reads of one observation. Nothing is asked twice. */
export class Look {
  readonly objects: Objects;
  readonly display: WindowStackCache;
  readonly wayland: boolean;
  private listing?: ReturnType<Bus["members"]>;

  constructor(
    private readonly bus: Bus,
    x11: X11,
  ) {
    this.objects = new Objects(bus);
    this.display = x11.survey();
    this.wayland = x11.wayland;
  }

  members(): ReturnType<Bus["members"]> {
    this.listing ??= this.bus.members();
    return this.listing;
  }
}
