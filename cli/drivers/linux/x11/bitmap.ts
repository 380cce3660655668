const HEADER_BYTES = 54;

/** A BMP file around rows of blue, green, red and an unused byte, which is what the X server gives. */
export function bitmapFile(pixels: Buffer, width: number, height: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write("BM");
  header.writeUInt32LE(HEADER_BYTES + pixels.length, 2);
  header.writeUInt32LE(HEADER_BYTES, 10);
  header.writeUInt32LE(HEADER_BYTES - 14, 14);
  header.writeInt32LE(width, 18);
  // A negative height puts the first row at the top.
  header.writeInt32LE(-height, 22);
  header.writeUInt16LE(1, 26);
  header.writeUInt16LE(32, 28);
  return Buffer.concat([header, pixels]);
}
