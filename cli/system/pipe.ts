import { dlopen } from "bun:ffi";

const POLLOUT = 0x4;
const POLLERR = 0x8;
const POLLHUP = 0x10;
const CHECK_MS = 250;

/** Calls `onGone` once nobody reads the pipe. A write would tell too, but there may be nothing to write. */
export function whenReaderLeaves(descriptor: number, onGone: () => void): void {
  const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
  const { poll } = dlopen(library, { poll: { args: ["ptr", "u32", "i32"], returns: "i32" } }).symbols;
  const timer = setInterval(() => {
    // A `struct pollfd`: the descriptor, then what is asked and what is answered, in 16 bits each.
    const entry = new Int32Array([descriptor, POLLOUT]);
    poll(entry, 1, 0);
    if (!(((entry[1] ?? 0) >> 16) & (POLLERR | POLLHUP))) return;
    clearInterval(timer);
    onGone();
  }, CHECK_MS).unref();
}
