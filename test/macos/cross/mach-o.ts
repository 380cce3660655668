import { createHash } from "node:crypto";

const LC_CODE_SIGNATURE = 0x1d;
const CODE_DIRECTORY = 0xfade0c02;
const SHA_256 = 2;

export const CPU = { arm64: 0x0100000c, x64: 0x01000007 };

/** Reads a thin 64-bit Mach-O file, and hashes its pages as the kernel does. */
export function checkSignature(file: Buffer) {
  if (file.readUInt32LE(0) !== 0xfeedfacf) throw new Error("This is no 64-bit Mach-O file.");
  const start = signatureOffset(file);
  const signature = file.subarray(start);
  const directory = Array.from({ length: signature.readUInt32BE(8) }, (_, index) =>
    signature.subarray(signature.readUInt32BE(16 + 8 * index)),
  ).find((blob) => blob.readUInt32BE(0) === CODE_DIRECTORY && blob[37] === SHA_256);
  if (!directory) throw new Error("There is no SHA-256 code directory.");

  const [hashes, pages, limit] = [16, 28, 32].map((offset) => directory.readUInt32BE(offset));
  const pageBytes = 2 ** directory[39];
  const badPages = Array.from({ length: pages }, (_, page) => page).filter((page) => {
    const bytes = file.subarray(page * pageBytes, Math.min((page + 1) * pageBytes, limit));
    const recorded = directory.subarray(hashes + 32 * page, hashes + 32 * (page + 1));
    return !createHash("sha256").update(bytes).digest().equals(recorded);
  });
  return { cpu: file.readUInt32LE(4), coversAll: limit === start && pages * pageBytes >= limit, badPages };
}

function signatureOffset(file: Buffer): number {
  for (let left = file.readUInt32LE(16), at = 32; left > 0; left--, at += file.readUInt32LE(at + 4)) {
    if (file.readUInt32LE(at) === LC_CODE_SIGNATURE) return file.readUInt32LE(at + 8);
  }
  throw new Error("There is no signature.");
}
