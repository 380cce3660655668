import type { UserInput } from "../../drivers/driver.ts";
import type { Node, Ref } from "../../protocol/model.ts";
import type { AppHistory } from "./history.ts";
import type { Seen } from "./targets.ts";
import { type Mark, Transcript } from "./transcript.ts";

/** Input, and for a button that went down the app's own hit test from that moment. */
export interface Heard<Input = UserInput> {
  input: Input;
  hit?: Promise<Node[] | undefined>;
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
  /** That is a cell, which an arrow key leaves. */
  isCell?: boolean;
  selectsAll?: boolean;
  /** Any other input may have changed the control that it reached, so a further Tab starts anew. */
  isOnlyTabs?: boolean;
}

/** What the readers of clicks and of keys share while they turn input into steps. */
export class Scene {
  readonly transcript = new Transcript();
  /** By pid. */
  readonly apps = new Map<number, AppHistory>();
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
  /** The input after the one that is being read. */
  readonly unread: Heard[] = [];

  get nextInputAt(): number {
    return this.unread[0]?.input.time ?? Infinity;
  }

  /** Takes back the steps that opened a menu or a list. */
  undoOpener(): void {
    if (this.opener) this.transcript.rewind(this.opener.mark);
    this.opener = undefined;
  }
}
