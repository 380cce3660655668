import type { Ref } from "../../protocol/model.ts";
import type { AppHistory } from "./history.ts";
import type { MenuPaths } from "./menu-paths.ts";
import type { Seen } from "./targets.ts";
import { type Mark, Transcript } from "./transcript.ts";

export interface RecordedApp {
  history: AppHistory;
  menus: MenuPaths;
}

/** Input that opened a menu or a list. What is chosen there takes the place of all steps from `mark` on. */
export interface Opener {
  mark: Mark;
  kind: "menuBar" | "comboBox" | "other";
  /** The combo box. */
  seen?: Seen;
  /** The menu's title. */
  title?: string;
}

/** Clicks and keys that only lead to a field. A `type` into it takes the place of all steps from `mark` on. */
export interface Approach {
  mark: Mark;
  /** The control that was clicked. */
  ref?: Ref;
  selectsAll?: boolean;
}

/** What the readers of clicks and of keys share while they turn input into steps. */
export class Scene {
  readonly transcript = new Transcript();
  /** By pid. */
  readonly apps = new Map<number, RecordedApp>();
  opener?: Opener;
  approach?: Approach;
  /** The control that the last input was a click on, or typed into. */
  touched?: Ref;
  /** The field of the last `type`, and what that left in it. */
  typed?: { ref: Ref; text: string };
  /** When the last input ended. */
  inputAt = Infinity;
  /** The same, leaving out typed text, which moves no control. */
  changedAt = -Infinity;
  /** When the input after the one being read came, if it has. */
  nextInputAt: () => number = () => Infinity;
}
