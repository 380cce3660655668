import AppleBase
import SimulatedDesktop

public typealias CGKeyCode = UInt16
public typealias UniChar = UInt16

public enum CGEventSourceStateID: Int32 { case combinedSessionState, hidSystemState }
public enum CGEventTapLocation: UInt32 {
  case cghidEventTap = 0
  case cgAnnotatedSessionEventTap = 2
}
public enum CGScrollEventUnit: UInt32 { case pixel, line }
public enum CGMouseButton: UInt32 { case left, right, center }
public enum CGEventField: UInt32 {
  case mouseEventClickState = 1
  case mouseEventButtonNumber = 3
  case keyboardEventKeycode = 9
  case scrollWheelEventDeltaAxis1 = 11
  case scrollWheelEventDeltaAxis2 = 12
  case eventTargetUnixProcessID = 40
}

public enum CGEventType: UInt32 {
  case leftMouseDown = 1
  case leftMouseUp, rightMouseDown, rightMouseUp, mouseMoved, leftMouseDragged, rightMouseDragged
  case keyDown = 10
  case keyUp
  case scrollWheel = 22
  case otherMouseDown = 25
  case otherMouseUp, otherMouseDragged
  case tapDisabledByTimeout = 0xFFFF_FFFE
  case tapDisabledByUserInput
}

public struct CGEventFlags: OptionSet {
  public let rawValue: UInt64
  public init(rawValue: UInt64) { self.rawValue = rawValue }
}

public final class CGEventSource {
  public init?(stateID: CGEventSourceStateID) {}

  public class func buttonState(_ stateID: CGEventSourceStateID, button: CGMouseButton) -> Bool {
    Simulation.use { $0.desktop.flag("buttonDown\(button.rawValue)") }
  }
}

public final class CGEvent {
  /// Starts with what the simulated user holds down, as a real event does.
  public var flags = CGEventFlags(rawValue: UInt64(Simulation.use { $0.desktop.number("heldFlags") ?? 0 }))
  public var location = CGPoint.zero
  private let type: CGEventType
  private var code = 0
  private var text: String?
  private var fields: [String: Any] = [:]

  public init?(source: CGEventSource?) {
    type = .mouseMoved
    let pointer = Simulation.use { $0.desktop["pointer"] as? [Double] } ?? [0, 0]
    location = CGPoint(x: pointer[0], y: pointer[1])
  }

  public init?(keyboardEventSource source: CGEventSource?, virtualKey: CGKeyCode, keyDown: Bool) {
    type = keyDown ? .keyDown : .keyUp
    code = Int(virtualKey)
  }

  public init?(
    mouseEventSource source: CGEventSource?, mouseType: CGEventType, mouseCursorPosition: CGPoint,
    mouseButton: CGMouseButton
  ) {
    type = mouseType
    location = mouseCursorPosition
    fields["button"] = Int(mouseButton.rawValue)
  }

  public init?(
    scrollWheelEvent2Source source: CGEventSource?, units: CGScrollEventUnit, wheelCount: UInt32, wheel1: Int32,
    wheel2: Int32, wheel3: Int32
  ) {
    type = .scrollWheel
    fields = ["dy": Int(wheel1), "dx": Int(wheel2)]
  }

  /// One of the simulated user's events.
  init(_ type: CGEventType, from input: [String: Any]) {
    self.type = type
    let at = input["at"] as? [Double] ?? [0, 0]
    location = CGPoint(x: at[0], y: at[1])
    flags = CGEventFlags(rawValue: UInt64(input["flags"] as? Int ?? 0))
    text = input["text"] as? String
    fields = input
  }

  public func getIntegerValueField(_ field: CGEventField) -> Int64 {
    let names: [CGEventField: String] = [
      .mouseEventClickState: "clicks", .mouseEventButtonNumber: "button", .keyboardEventKeycode: "code",
      .scrollWheelEventDeltaAxis1: "dy", .scrollWheelEventDeltaAxis2: "dx", .eventTargetUnixProcessID: "pid",
    ]
    return Int64(fields[names[field]!] as? Int ?? 0)
  }

  public func keyboardGetUnicodeString(
    maxStringLength: Int, actualStringLength: UnsafeMutablePointer<Int>?, unicodeString: UnsafeMutablePointer<UniChar>?
  ) {
    let units = Array((text ?? "").utf16.prefix(maxStringLength))
    actualStringLength?.pointee = units.count
    unicodeString?.update(from: units, count: units.count)
  }

  public func keyboardSetUnicodeString(stringLength: Int, unicodeString: UnsafePointer<UniChar>?) {
    text = String(decoding: UnsafeBufferPointer(start: unicodeString, count: min(stringLength, 20)), as: UTF16.self)
  }

  public func setIntegerValueField(_ field: CGEventField, value: Int64) { fields["clicks"] = Int(value) }

  public func post(tap: CGEventTapLocation) {
    let bits = [(20, "command"), (18, "control"), (19, "option"), (17, "shift")]
    let modifiers = bits.filter { flags.rawValue >> UInt64($0.0) & 1 == 1 }.map(\.1)
    fields["modifiers"] = modifiers
    // An app takes its events in turn.
    _ = Simulation.wait(seconds: 5) { $0.frontApp?.isBusy != true || $0.frontApp?.flag("hung") == true }
    Simulation.use { simulation in
      switch type {
      case .keyDown, .keyUp: simulation.receiveKey(code: code, down: type == .keyDown, modifiers: modifiers, text: text)
      case .scrollWheel: simulation.receivePointer("wheel", at: location, fields)
      case .mouseMoved: simulation.receivePointer("move", at: location, [:])
      case .leftMouseDragged, .rightMouseDragged, .otherMouseDragged:
        simulation.receivePointer("drag", at: location, fields)
      default:
        fields["down"] = [.leftMouseDown, .rightMouseDown, .otherMouseDown].contains(type)
        simulation.receivePointer("button", at: location, fields)
      }
    }
  }
}
