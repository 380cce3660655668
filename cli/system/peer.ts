import { dlopen } from "bun:ffi";
import type { Socket } from "node:net";
import { libc } from "./libc.ts";
import { procLink } from "./processes.ts";

const SOL_SOCKET = 1;
const SO_PEERCRED = 17;
const SOL_LOCAL = 0;
const LOCAL_PEERPID = 2;
const PROC_PIDPATHINFO_MAXSIZE = 4096;

export interface Peer {
  uid: number;
  /** Its path, even if the file has been replaced or removed since it started. */
  executable: string;
}

/** Who is at the other end of a Unix socket, as the kernel tells it. */
export function peerOf(socket: Socket): Peer | undefined {
  const descriptor = (socket as Socket & { _handle?: { fd: number } })._handle?.fd ?? -1;
  return process.platform === "darwin" ? peerOnDarwin(descriptor) : peerOnLinux(descriptor);
}

function peerOnLinux(descriptor: number): Peer | undefined {
  const credentials = new Uint32Array(3);
  const length = Uint32Array.of(credentials.byteLength);
  if (libc().getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, credentials, length) !== 0) return undefined;
  const [pid = 0, uid = -1] = credentials;
  const executable = procLink(pid, "exe");
  return executable ? { uid, executable } : undefined;
}

function peerOnDarwin(descriptor: number): Peer | undefined {
  const library = dlopen("/usr/lib/libSystem.B.dylib", {
    getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" },
    getpeereid: { args: ["i32", "ptr", "ptr"], returns: "i32" },
    proc_pidpath: { args: ["i32", "ptr", "u32"], returns: "i32" },
  });
  try {
    const { getsockopt, getpeereid, proc_pidpath } = library.symbols;
    const pids = new Int32Array(1);
    const uids = new Uint32Array(1);
    const path = Buffer.alloc(PROC_PIDPATHINFO_MAXSIZE);
    if (getsockopt(descriptor, SOL_LOCAL, LOCAL_PEERPID, pids, Uint32Array.of(pids.byteLength)) !== 0) return;
    if (getpeereid(descriptor, uids, new Uint32Array(1)) !== 0) return;
    const [[pid = 0], [uid = -1]] = [pids, uids];
    const length = proc_pidpath(pid, path, path.length);
    return length > 0 ? { uid, executable: path.toString("utf8", 0, length) } : undefined;
  } finally {
    library.close();
  }
}
