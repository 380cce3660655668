import { dlopen } from "bun:ffi";

function open() {
  return dlopen("libc.so.6", {
    flock: { args: ["i32", "i32"], returns: "i32" },
    getppid: { args: [], returns: "i32" },
    getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" },
    prctl: { args: ["i32", "u64", "u64", "u64", "u64"], returns: "i32" },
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
