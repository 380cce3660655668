import type { Element } from "../../protocol/results.ts";

/** An element as one snapshot showed it. The host checks it again at each use. */
export interface Held {
  pid: number;
  snapshot: string;
  window: number;
  element: Element;
}

/** The root of a tree, which stands for the app. */
export interface HeldApp {
  pid: number;
  element?: undefined;
}

const MOST_IDS = 50_000;

/** Numbers go on rising, so an id that is forgotten never comes to name something else. */
export class ElementIds {
  private readonly held = new Map<string, Held | HeldApp>();
  private last = 0;

  add(entry: Held | HeldApp): string {
    const id = `@e${++this.last}`;
    this.held.set(id, entry);
    this.held.delete(`@e${this.last - MOST_IDS}`);
    return id;
  }

  get(pid: number, id: string): Held | HeldApp | undefined {
    const entry = this.held.get(id);
    return entry?.pid === pid ? entry : undefined;
  }
}
