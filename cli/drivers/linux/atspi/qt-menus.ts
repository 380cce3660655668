import type { Accessible } from "./accessible.ts";
import type { Peer } from "./peer.ts";
import { range } from "./visible-run.ts";

const PATH_START = "/org/a11y/atspi/accessible/";
/** How far from the newest object that we have met a menu is looked for. */
const NEARBY = 128;
const REMEMBERED = 16;

const found = new WeakMap<Peer, string[]>();

/**
 * A Qt context menu is neither a toplevel nor anyone's child. But Qt numbers its objects as it makes them,
 * and makes a menu's as it shows, so that lies near the newest.
 */
export async function findLooseMenu(
  window: Accessible,
  fits: (menu: Accessible) => Promise<boolean>,
): Promise<Accessible | undefined> {
  const { peer } = window;
  const among = async (paths: string[]): Promise<Accessible | undefined> => {
    const objects = paths.map((path) => window.sibling(path));
    return objects[(await Promise.all(objects.map(fits))).indexOf(true)];
  };
  const known = found.get(peer) ?? [];
  const nearby = range(peer.newestNumber - NEARBY, peer.newestNumber + NEARBY).map((n) => PATH_START + n);
  const menu = (await among(known)) ?? (await among(nearby));
  if (menu) found.set(peer, [...new Set([menu.path, ...known])].slice(0, REMEMBERED));
  return menu;
}
