import Carbon
import Foundation

enum KeyboardLayout {
  /// What each key code types now: alone, with Shift and with Command. A dead key types nothing.
  static func current() throws -> [String: [String]] {
    try onMainThread {
      // An input method has no key map of its own.
      let typing = keyMap(of: TISCopyCurrentKeyboardLayoutInputSource()?.takeRetainedValue())
      let latin = keyMap(of: TISCopyCurrentASCIICapableKeyboardLayoutInputSource()?.takeRetainedValue())
      return [
        "plain": characters(in: typing ?? latin, holding: 0),
        "shift": characters(in: typing ?? latin, holding: shiftKey),
        "command": characters(in: typing ?? latin, holding: cmdKey),
        "latin": characters(in: latin, holding: 0),
      ]
    }
  }

  private static func keyMap(of source: TISInputSource?) -> Data? {
    guard let source, let property = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData) else {
      return nil
    }
    return Unmanaged<CFData>.fromOpaque(property).takeUnretainedValue() as Data
  }

  private static func characters(in keyMap: Data?, holding modifiers: Int) -> [String] {
    guard let keyMap else { return [] }
    return keyMap.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> [String] in
      guard let layout = bytes.bindMemory(to: UCKeyboardLayout.self).baseAddress else { return [] }
      return (0..<128).map { (code: Int) -> String in
        var deadKeyState: UInt32 = 0
        var length = 0
        var units = [UniChar](repeating: 0, count: 4)
        let status = UCKeyTranslate(
          layout, UInt16(code), UInt16(kUCKeyActionDown), UInt32(modifiers >> 8), UInt32(LMGetKbdType()), 0,
          &deadKeyState, 4, &length, &units)
        return status == noErr ? String(decoding: units.prefix(length), as: UTF16.self) : ""
      }
    }
  }
}
