import type { Extensions, Pixels } from "x11";
import { DesktopError } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Capture } from "../../driver.ts";
import { appCaughtUp } from "./server/barriers.ts";
import { type Connection, unlessGone } from "./server/connection.ts";
import type { XWindow } from "./windows.ts";

const BMP_HEADER_BYTES = 54;
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const BOUNDING_SHAPE = 0;
const REPORT_NON_EMPTY = 3;
const UNREDIRECT_WINDOW = 3;
/** How long an app may take to draw over the background that the server painted for it. */
const DRAWING_MS = 300;

export async function capture(x: Connection, window: XWindow): Promise<Capture> {
  if (!window.onScreen) {
    throw failure(
      window.minimized ? "it is minimized" : "it is on another workspace",
      "Bring it back with: desktop window focus APP",
    );
  }
  // A frozen app does not redraw, so its window may still show pixels of one that covered it.
  if (!(await appCaughtUp(x, window.id))) throw unresponsive();
  using regions = new Regions(x, await x.extension("fixes"), await x.extension("composite"));
  // The grab keeps windows from moving between the two requests, and ends before we wait.
  x.client.GrabServer();
  const whole = regions.isEmpty(regions.hiddenPartOf(window));
  const shown = readPixels(x, window);
  x.client.UngrabServer();
  const [isWhole, direct] = await Promise.all([whole, shown]);
  const pixels = isWhole || (await hasOwnPixmap(x, window)) ? direct : await readCovered(x, window, regions);
  const { width, height } = window.bounds;
  if (!pixels) throw failure("it closed or changed its size meanwhile", "Try again.");
  if (pixels.depth !== 24 && pixels.depth !== 32) {
    throw failure(`the display has ${pixels.depth}-bit colour`, "Run the X server with a depth of 24.");
  }
  return { image: bitmapFile(pixels.data, width, height), width, height, bounds: window.bounds };
}

/**
 * The server keeps no pixels for a hidden part. Redirecting the window gives it a pixmap of its own, whose
 * hidden part holds anything at all until it is painted; so we wait until damage has covered all of that.
 */
async function readCovered(x: Connection, window: XWindow, regions: Regions): Promise<Pixels | undefined> {
  const { composite, fixes } = regions;
  const damages = await x.extension("damage");
  const damage = x.client.AllocID();
  const painted = regions.create();
  const subtractPainted = (...from: number[]) => {
    damages.Subtract(damage, 0, painted);
    for (const region of from) fixes.SubtractRegion(region, painted, region);
  };
  x.client.GrabServer();
  const unpainted = regions.hiddenPartOf(window);
  const undrawn = regions.hiddenPartOf(window);
  damages.Create(damage, window.id, REPORT_NON_EMPTY);
  subtractPainted();
  composite.RedirectWindow(window.id, 0);
  subtractPainted(unpainted);
  x.client.UngrabServer();
  try {
    if (!(await appCaughtUp(x, window.id))) throw unresponsive();
    const start = performance.now();
    for (;;) {
      subtractPainted(unpainted, undrawn);
      const [isPainted, isDrawn] = await Promise.all([regions.isEmpty(unpainted), regions.isEmpty(undrawn)]);
      const waited = performance.now() - start;
      if (isDrawn || (isPainted && waited > DRAWING_MS)) return await readPixels(x, window);
      if (waited > LIMITS.silenceMs) {
        throw failure(
          "its app did not draw the part that is covered",
          "Bring it forward: desktop window focus APP",
        );
      }
      await Bun.sleep(4);
    }
  } finally {
    // The library's own UnredirectWindow is four bytes short.
    x.sendRaw(composite.majorOpcode, UNREDIRECT_WINDOW, Buffer.from(Uint32Array.of(window.id, 0).buffer));
    damages.Destroy(damage);
    x.client.ReleaseID(damage);
  }
}

/** True under a compositor, which keeps all the pixels of every window. */
async function hasOwnPixmap(x: Connection, { id }: XWindow): Promise<boolean> {
  const pixmap = x.client.AllocID();
  (await x.extension("composite")).NameWindowPixmap(id, pixmap);
  const exists = await x.queryUnlessGone("GetGeometry", pixmap);
  if (exists) x.client.FreePixmap(pixmap);
  x.client.ReleaseID(pixmap);
  return exists !== undefined;
}

/** Regions live in the server, in the window's coordinates, until this is disposed of. */
class Regions implements Disposable {
  readonly #made: number[] = [];

  constructor(
    private readonly x: Connection,
    readonly fixes: Extensions["fixes"],
    readonly composite: Extensions["composite"],
  ) {}

  create(): number {
    return this.#make((region) => this.fixes.CreateRegion(region, []));
  }

  /** The part of the window that other windows or the screen's edge hide. */
  hiddenPartOf({ id }: XWindow): number {
    const hidden = this.#make((region) => this.fixes.CreateRegionFromWindow(region, id, BOUNDING_SHAPE));
    const visible = this.#make((region) => this.composite.CreateRegionFromBorderClip(region, id));
    this.fixes.SubtractRegion(hidden, visible, hidden);
    return hidden;
  }

  async isEmpty(region: number): Promise<boolean> {
    const reply = this.x.ask<{ rectangles: unknown[] }>((_, done) => this.fixes.FetchRegion(region, done));
    return !(await unlessGone(reply))?.rectangles.length;
  }

  [Symbol.dispose](): void {
    for (const region of this.#made) {
      this.fixes.DestroyRegion(region);
      this.x.client.ReleaseID(region);
    }
  }

  #make(create: (region: number) => void): number {
    const region = this.x.client.AllocID();
    this.#made.push(region);
    create(region);
    return region;
  }
}

function readPixels(x: Connection, { id, bounds }: XWindow): Promise<Pixels | undefined> {
  return x.queryUnlessGone("GetImage", Z_PIXMAP, id, 0, 0, bounds.width, bounds.height, ALL_PLANES);
}

function failure(cause: string, hint: string): DesktopError {
  return new DesktopError("CAPTURE_FAILED", `The window cannot be captured: ${cause}.`, hint);
}

function unresponsive(): DesktopError {
  return new DesktopError(
    "APP_UNRESPONSIVE",
    "The app does not answer, so it cannot draw its window.",
    "Wait for it, then try again.",
  );
}

/** A BMP file around rows of blue, green, red and an unused byte, which is what the X server gives. */
function bitmapFile(pixels: Buffer, width: number, height: number): Buffer {
  const header = Buffer.alloc(BMP_HEADER_BYTES);
  header.write("BM");
  header.writeUInt32LE(BMP_HEADER_BYTES + pixels.length, 2);
  header.writeUInt32LE(BMP_HEADER_BYTES, 10);
  header.writeUInt32LE(BMP_HEADER_BYTES - 14, 14);
  header.writeInt32LE(width, 18);
  // A negative height puts the first row at the top.
  header.writeInt32LE(-height, 22);
  header.writeUInt16LE(1, 26);
  header.writeUInt16LE(32, 28);
  return Buffer.concat([header, pixels]);
}
