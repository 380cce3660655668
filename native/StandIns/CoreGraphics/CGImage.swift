import AppleBase

/// A white picture.
public final class CGImage {
  public let width: Int
  public let height: Int

  package init(width: Int, height: Int) {
    self.width = width
    self.height = height
  }

  /// One bit a pixel, in blocks that are stored rather than compressed.
  package var png: Data {
    let row: [UInt8] = [0] + Array(repeating: 0xFF, count: (width + 7) / 8)
    let length = [UInt8(row.count & 0xFF), UInt8(row.count >> 8)]
    var stream: [UInt8] = [0x78, 1]
    var (low, high) = (1, 0)
    for y in 1...height {
      stream += [y == height ? 1 : 0] + length + length.map(~) + row
      for byte in row {
        low = (low + Int(byte)) % 65521
        high = (high + low) % 65521
      }
    }
    let signature: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]
    let header = chunk("IHDR", bigEndian(width) + bigEndian(height) + [1, 0, 0, 0, 0])
    return Data(signature + header + chunk("IDAT", stream + bigEndian(high << 16 | low)) + chunk("IEND", []))
  }
}

private let crcTable: [Int] = (0..<256).map { byte in
  (0..<8).reduce(byte) { crc, _ in crc & 1 == 1 ? 0xEDB8_8320 ^ (crc >> 1) : crc >> 1 }
}

private func bigEndian(_ number: Int) -> [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) } }

private func chunk(_ name: String, _ body: [UInt8]) -> [UInt8] {
  let named = Array(name.utf8) + body
  var crc = 0xFFFF_FFFF
  for byte in named { crc = crcTable[(crc ^ Int(byte)) & 0xFF] ^ (crc >> 8) }
  return bigEndian(body.count) + named + bigEndian(~crc)
}
