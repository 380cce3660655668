import { DesktopError } from "../../protocol/errors.ts";
import type { Process, Ref } from "../../protocol/model.ts";
import { ifOffered, NotSent, unsupported } from "../driver.ts";
import { readAttributes, refOf } from "./attributes.ts";
import { nativeAction } from "./roles.ts";
import type { Attributes, Call, NativeTree, NativeValue } from "./runtime.ts";
import { walk } from "./walk.ts";

export const YES: NativeValue = { flag: { is: true } };
export const NO: NativeValue = { flag: { is: false } };

/** An element that is about to be changed. Its reads come before that, so one that fails is `NotSent`. */
export class AXElement {
  constructor(
    readonly call: Call,
    readonly app: Process,
    readonly ref: Ref,
    private readonly onSent?: () => void,
  ) {}

  /** Another element of the same app. */
  at(ref: Ref): AXElement {
    return new AXElement(this.call, this.app, ref, this.onSent);
  }

  read(...attributes: string[]): Promise<Attributes> {
    return beforeSending(readAttributes(this.call, this, ...attributes));
  }

  /** The element that the first of these attributes to have one leads to. */
  async linked(...attributes: `AX${string}`[]): Promise<AXElement | undefined> {
    const values = await this.read(...attributes);
    const ref = attributes.map((name) => refOf(values[name])).find(Boolean);
    return ref ? this.at(ref) : undefined;
  }

  /** It has no nodes if the element is gone. */
  async tree(): Promise<NativeTree> {
    return (await beforeSending(walk(this.call, this.app, [this.ref])))[0] ?? { nodes: [], ancestors: [] };
  }

  isSettable(attribute: string): Promise<boolean | null> {
    return beforeSending(this.call("isSettable", { app: this.app, ref: this.ref, attribute }));
  }

  async set(attribute: string, value: NativeValue): Promise<void> {
    const { call, app, ref, onSent } = this;
    // The runtime can check this itself, but then `onSent` would come before that check.
    if (onSent && (await this.isSettable(attribute)) === false)
      throw unsupported(`The app does not let ${attribute} of this element be set.`);
    onSent?.();
    await call("set", { app, ref, attribute, value, unchecked: onSent !== undefined });
  }

  async perform(name: string): Promise<void> {
    const { call, app, ref, onSent } = this;
    const offered = await beforeSending(call("actions", { app, ref }));
    if (!offered) throw new NotSent("SNAPSHOT_STALE", "The element is gone.", "Observe again.");
    const action = nativeAction(name, offered);
    if (!action) throw unsupported("The element does not have that action.");
    onSent?.();
    await call("perform", { app, ref, action });
  }
}

/** For the reads that come before a change: if one fails, nothing was sent. */
export async function beforeSending<T>(reading: Promise<T>): Promise<T> {
  try {
    return await reading;
  } catch (error) {
    throw error instanceof DesktopError ? new NotSent(error.code, error.message, error.hint) : error;
  }
}

/** Makes those of the changes that are offered, in turn. Once one has gone out, no failure is `NotSent`. */
export async function inTurn(changes: (() => Promise<unknown>)[]): Promise<void> {
  let sent = false;
  for (const change of changes) {
    try {
      sent = (await ifOffered(change())) || sent;
    } catch (error) {
      throw sent && error instanceof NotSent
        ? new DesktopError(error.code, error.message, error.hint)
        : error;
    }
  }
  if (!sent) throw unsupported("The app does not offer that.");
}
