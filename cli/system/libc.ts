import { dlopen, ptr } from "bun:ffi";

function open() {
  return dlopen("libc.so.6", {
    flock: { args: ["i32", "i32"], returns: "i32" },
    getppid: { args: [], returns: "i32" },
    getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" },
    prctl: { args: ["i32", "u64", "u64", "u64", "u64"], returns: "i32" },
    sendmsg: { args: ["i32", "ptr", "i32"], returns: "i64" },
    setpgid: { args: ["i32", "i32"], returns: "i32" },
    setsid: { args: [], returns: "i32" },
    waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" },
  });
}

let library: ReturnType<typeof open> | undefined;

/** The Linux system calls that Bun has no API for. */
export function libc(): ReturnType<typeof open>["symbols"] {
  library ??= open();
  return library.symbols;
}

const SOL_SOCKET = 1;
const SCM_RIGHTS = 1;
const MSG_NOSIGNAL = 0x4000;

/** Writes to a Unix socket, with that socket's own descriptor attached. Gives how many bytes went, or -1. */
export function sendWithOwnDescriptor(descriptor: number, bytes: Buffer): number {
  // A `msghdr`, its `iovec` and its `cmsghdr`, as 64-bit Linux lays them out. One array keeps all three alive.
  const words = new BigUint64Array(new ArrayBuffer(8 * 12));
  const at = (word: number): number => ptr(words) + 8 * word;
  words.set([0, 0, at(7), 1, at(9), 24, 0, ptr(bytes), bytes.length].map(BigInt));
  new Int32Array(words.buffer, 8 * 9).set([20, 0, SOL_SOCKET, SCM_RIGHTS, descriptor]);
  return Number(libc().sendmsg(descriptor, words, MSG_NOSIGNAL));
}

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
