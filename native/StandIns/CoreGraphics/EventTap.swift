import AppleBase
import SimulatedDesktop

public typealias CGEventMask = UInt64
public typealias CGEventTapProxy = OpaquePointer
public typealias CGEventTapCallBack =
  (CGEventTapProxy, CGEventType, CGEvent, UnsafeMutableRawPointer?) -> Unmanaged<CGEvent>?

public enum CGEventTapPlacement: UInt32 { case tailAppendEventTap = 1 }
public enum CGEventTapOptions: UInt32 { case listenOnly = 1 }

extension CGEvent {
  /// Gives the callback each event that is added to the desktop's `userInput` from now on.
  public class func tapCreate(
    tap: CGEventTapLocation, place: CGEventTapPlacement, options: CGEventTapOptions, eventsOfInterest: CGEventMask,
    callback: @escaping CGEventTapCallBack, userInfo: UnsafeMutableRawPointer?
  ) -> CFMachPort? {
    guard Simulation.use({ $0.isGranted("accessibility") }) else { return nil }
    let inputs = { Simulation.use { $0.desktop["userInput"] as? [[String: Any]] ?? [] } }
    var seen = inputs().count
    return CFMachPort { port in
      for input in inputs().dropFirst(seen) {
        seen += 1
        let type = CGEventType(rawValue: UInt32(input["type"] as! Int))!
        let isHidden = type == .keyDown && Simulation.use { $0.desktop["secureInput"] != nil }
        if type == .tapDisabledByTimeout {
          port.isEnabled = false
        } else if !port.isEnabled || isHidden || eventsOfInterest >> CGEventMask(type.rawValue) & 1 == 0 {
          continue
        }
        _ = callback(OpaquePointer(bitPattern: 1)!, type, CGEvent(type, from: input), userInfo)
      }
    }
  }

  public class func tapEnable(tap: CFMachPort, enable: Bool) { tap.isEnabled = enable }
}
