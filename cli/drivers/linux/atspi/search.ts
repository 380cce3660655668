import type { Accessible } from "./accessible.ts";
import { hasArea, isAlive } from "./place.ts";

const MAX_CHILDREN = 100;
const MAX_OBJECTS = 3_000;

export async function isShowing(object: Accessible): Promise<boolean> {
  if (object.toolkit === "gtk4") return hasArea(await object.extents());
  const states = await object.states();
  if (!isAlive(states)) return false;
  // A GTK3 viewport stops showing once it is scrolled, while its content goes on.
  return states.has("showing") || (states.has("visible") && (await object.role()) === "viewport");
}

/** The children of anything but a long list. */
export async function fewChildren(object: Accessible): Promise<Accessible[]> {
  const count = await object.childCount();
  return count > 0 && count <= MAX_CHILDREN ? object.children() : [];
}

/** The shallowest showing object below `roots` that `fits`. Long lists are not looked into. */
export async function findShowing(
  roots: Accessible[],
  fits: (object: Accessible) => Promise<boolean>,
): Promise<Accessible | undefined> {
  const seen = new Set(roots);
  for (let level = roots; level.length > 0 && seen.size < MAX_OBJECTS; ) {
    const children = (await Promise.all(level.map(fewChildren))).flat().filter((child) => !seen.has(child));
    for (const child of children) seen.add(child);
    const showing = await Promise.all(children.map(isShowing));
    level = children.filter((_, index) => showing[index]);
    const found = level[(await Promise.all(level.map(fits))).indexOf(true)];
    if (found) return found;
  }
  return undefined;
}
