import type { Accessible } from "./accessible.ts";
import { findShowing } from "./search.ts";

/** How long a page may take to follow its window's own controls. */
const PAGE_MS = 2_000;
const POLL_MS = 25;

/**
 * Chromium and Electron show an empty window, which claims a child that it does not list, until something
 * asks for attributes as a screen reader would. Gives the window's children once its page is there too.
 */
export async function wake(window: Accessible): Promise<Accessible[]> {
  await window.attributes();
  const isPage = async (object: Accessible) =>
    (await object.role()) === "document web" && (await object.childCount()) > 0;
  const end = performance.now() + PAGE_MS;
  while (performance.now() < end && !(await findShowing([window.inNewRequest()], isPage)))
    await Bun.sleep(POLL_MS);
  return window.afresh().children();
}
