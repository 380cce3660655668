import { dlopen } from "bun:ffi";
import type { Socket } from "node:net";
import { type Peer, peerOf } from "../../host/server/peers.ts";

const SOL_LOCAL = 0;
const LOCAL_PEERPID = 2;
const PROC_PIDPATHINFO_MAXSIZE = 4096;

/** Who is at the other end, as the kernel tells it. */
export function callerOf(socket: Socket): Peer | undefined {
  const descriptor = (socket as Socket & { _handle?: { fd: number } })._handle?.fd ?? -1;
  return process.platform === "darwin" ? peerOnDarwin(descriptor) : peerOf(descriptor);
}

function peerOnDarwin(descriptor: number): Peer | undefined {
  const library = dlopen("/usr/lib/libSystem.B.dylib", {
    getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" },
    getpeereid: { args: ["i32", "ptr", "ptr"], returns: "i32" },
    proc_pidpath: { args: ["i32", "ptr", "u32"], returns: "i32" },
  });
  try {
    const { getsockopt, getpeereid, proc_pidpath } = library.symbols;
    const [pids, uids, path] = [
      new Int32Array(1),
      new Uint32Array(1),
      Buffer.alloc(PROC_PIDPATHINFO_MAXSIZE),
    ];
    if (getsockopt(descriptor, SOL_LOCAL, LOCAL_PEERPID, pids, Uint32Array.of(pids.byteLength)) !== 0) return;
    if (getpeereid(descriptor, uids, new Uint32Array(1)) !== 0) return;
    const [[pid = 0], [uid = -1]] = [pids, uids];
    const length = proc_pidpath(pid, path, path.length);
    return length > 0 ? { pid, uid, executable: path.toString("utf8", 0, length) } : undefined;
  } finally {
    library.close();
  }
}
