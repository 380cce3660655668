@_exported import ApplicationServices
import SimulatedDesktop

public typealias OptionBits = UInt32

public var cmdKey: Int { 1 << 8 }
public var shiftKey: Int { 1 << 9 }
public var kUCKeyActionDown: Int { 0 }
public let kTISPropertyUnicodeKeyLayoutData: CFString! = "TISPropertyUnicodeKeyLayoutData"

public struct UCKeyboardLayout {
  let isLatin: UInt8
}

public final class TISInputSource {
  fileprivate static let keyMaps = [NSData(data: Data([0])), NSData(data: Data([1]))]
  fileprivate let isLatin: Bool

  fileprivate init(isLatin: Bool) {
    precondition(Thread.isMainThread)
    self.isLatin = isLatin
  }
}

public func TISCopyCurrentKeyboardLayoutInputSource() -> Unmanaged<TISInputSource>! {
  .passRetained(TISInputSource(isLatin: false))
}

public func TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> Unmanaged<TISInputSource>! {
  .passRetained(TISInputSource(isLatin: true))
}

public func TISGetInputSourceProperty(_ inputSource: TISInputSource!, _ propertyKey: CFString!)
  -> UnsafeMutableRawPointer!
{
  guard inputSource.isLatin || Simulation.use({ !$0.keyMap("plain").isEmpty }) else { return nil }
  return Unmanaged.passUnretained(TISInputSource.keyMaps[inputSource.isLatin ? 1 : 0]).toOpaque()
}

public func LMGetKbdType() -> UInt8 { 40 }

public func UCKeyTranslate(
  _ keyLayoutPtr: UnsafePointer<UCKeyboardLayout>!, _ virtualKeyCode: UInt16, _ keyAction: UInt16,
  _ modifierKeyState: UInt32, _ keyboardType: UInt32, _ keyTranslateOptions: OptionBits,
  _ deadKeyState: UnsafeMutablePointer<UInt32>!, _ maxStringLength: Int,
  _ actualStringLength: UnsafeMutablePointer<Int>!, _ unicodeString: UnsafeMutablePointer<UniChar>!
) -> OSStatus {
  let held = [0: "plain", 1: "command", 2: "shift"][modifierKeyState]!
  let name = keyLayoutPtr.pointee.isLatin == 1 && held != "shift" ? "latin" : held
  let code = Int(virtualKeyCode)
  let keys = Simulation.use { ($0.desktop["layout"] as? [String: Any])?[name] as? [Any] } ?? []
  let units = Array((code < keys.count ? keys[code] as! String : "").utf16.prefix(maxStringLength))
  unicodeString.update(from: units, count: units.count)
  actualStringLength.pointee = units.count
  return noErr
}

public func IsSecureEventInputEnabled() -> Bool { Simulation.use { $0.desktop["secureInput"] != nil } }
