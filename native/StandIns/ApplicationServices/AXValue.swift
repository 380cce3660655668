@_exported import CoreGraphics

public enum AXValueType: UInt32 {
  case illegal, cgPoint, cgSize, cgRect, cfRange, axError
}

public final class AXValue: NSObject {
  let type: AXValueType
  let value: Any

  init(_ type: AXValueType, _ value: Any) {
    self.type = type
    self.value = value
  }
}

public func AXValueGetTypeID() -> CFTypeID { typeID(of: AXValue.self) }

public func AXValueGetType(_ value: AXValue) -> AXValueType { value.type }

public func AXValueCreate(_ theType: AXValueType, _ valuePtr: UnsafeRawPointer) -> AXValue? {
  switch theType {
  case .cgPoint: return AXValue(theType, valuePtr.load(as: CGPoint.self))
  case .cgSize: return AXValue(theType, valuePtr.load(as: CGSize.self))
  case .cfRange: return AXValue(theType, valuePtr.load(as: CFRange.self))
  default: return nil
  }
}

public func AXValueGetValue(_ value: AXValue, _ theType: AXValueType, _ valuePtr: UnsafeMutableRawPointer) -> Bool {
  guard theType == value.type else { return false }
  switch value.value {
  case let point as CGPoint: valuePtr.storeBytes(of: point, as: CGPoint.self)
  case let size as CGSize: valuePtr.storeBytes(of: size, as: CGSize.self)
  case let range as CFRange: valuePtr.storeBytes(of: range, as: CFRange.self)
  default: return false
  }
  return true
}
