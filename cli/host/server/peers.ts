import { readlinkSync } from "node:fs";
import { libc } from "../../system/libc.ts";
import { peersFile } from "../../system/paths.ts";
import { listedPeers } from "./peers-file.ts";

const SOL_SOCKET = 1;
const SO_PEERCRED = 17;

export interface Peer {
  pid: number;
  uid: number;
  /** Its path, even if the file has been replaced or removed since it started. */
  executable: string;
}

/** Who is at the other end of a Unix socket, as the kernel tells it. */
export function peerOf(descriptor: number): Peer | undefined {
  const credentials = new Uint32Array(3);
  const length = Uint32Array.of(credentials.byteLength);
  if (libc().getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, credentials, length) !== 0) return undefined;
  const [pid = 0, uid = -1] = credentials;
  try {
    return { pid, uid, executable: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, "") };
  } catch {
    return undefined;
  }
}

/** Why a peer may not use the host, or undefined if it may. */
export function reasonToDeny(peer: Peer | undefined): string | undefined {
  if (!peer) return "The host cannot tell which program is calling.";
  if (peer.uid !== process.getuid?.()) return "This host belongs to another user.";
  if (peer.executable === process.execPath) return undefined;
  const file = peersFile();
  try {
    if (listedPeers(file).includes(peer.executable)) return undefined;
  } catch (error) {
    return `${file} admits nobody: ${(error as Error).message}.`;
  }
  return `${peer.executable} may not use the host, which runs ${process.execPath}. If it is another copy of desktop, "desktop host stop" makes way for it. Or list it in ${file}.`;
}
