import { deserialize, serialize } from "bun:jsc";

/** A value that is seldom needed again. Packed, it takes a small part of the memory, outside the heap. */
export class Packable<T extends object> {
  private bytes?: Uint8Array;

  constructor(private unpacked: T | undefined) {}

  /** After `pack` this is a copy, in which the parts still refer to each other. */
  get value(): T {
    this.unpacked ??= deserialize(Bun.zstdDecompressSync(this.bytes as Uint8Array)) as T;
    return this.unpacked;
  }

  pack(): void {
    this.bytes ??= Bun.zstdCompressSync(serialize(this.unpacked, { binaryType: "nodebuffer" }), { level: 1 });
    this.unpacked = undefined;
  }
}
