import AppKit
import ApplicationServices
import Carbon

/// What decides where input would go now.
enum Session {
  struct Query: Decodable {
    let at: ScreenPoint?
    let meansToPost: Bool
  }

  static var isLocked: Bool { property("CGSSessionScreenIsLocked") as? Bool == true }

  static var secureInputHolder: String? {
    guard IsSecureEventInputEnabled() else { return nil }
    let pid = (property("kCGSSessionSecureInputPID") as? Int).map { pid_t(truncatingIfNeeded: $0) }
    return pid.flatMap { NSRunningApplication(processIdentifier: $0)?.localizedName } ?? "another app"
  }

  /// Accessibility also knows of panels that take the keys without coming to the front, such as
  /// Spotlight and password prompts, but it gives no answer for an app that hangs.
  static func keyboardOwner() -> pid_t? {
    let silent = DriverError("APP_UNRESPONSIVE", "The app in front does not answer.")
    let focused = try? runAbandonably(on: .global(), seconds: 0.5, orThrow: silent) {
      try Element.systemWide.read(["AXFocusedApplication"]).element("AXFocusedApplication")?.pid
    }
    return focused ?? NSWorkspace.shared.frontmostApplication?.processIdentifier
  }

  static func checkMayPost() throws {
    guard Permissions.mayPostEvents else {
      throw Permissions.missing("PERMISSION_DENIED_EVENT_SYNTHESIZING", "keyboard and mouse control")
    }
  }

  static func state(_ query: Query, poster: EventPoster) throws -> [String: Any] {
    if query.meansToPost { try checkMayPost() }
    var state: [String: Any] = ["screenLocked": isLocked]
    if let holder = secureInputHolder { state["secureInputHolder"] = holder }
    if let pid = keyboardOwner() { state["keyboard"] = owner(pid) }
    if let front = NSWorkspace.shared.frontmostApplication { state["front"] = owner(front.processIdentifier) }
    if let at = query.at, let window = try ServerWindow.under(at.cgPoint) {
      state["under"] = ["owner": owner(window.pid), "window": window.json]
    }
    if query.at != nil {
      if let pointer = CGEvent(source: nil)?.location {
        state["pointer"] = ["x": Double(pointer.x), "y": Double(pointer.y)]
      }
      state["pointerHeld"] = poster.isButtonHeldByUser
    }
    return state
  }

  private static func owner(_ pid: pid_t) -> [String: Any] {
    [
      "pid": Int(pid), "started": AppProcess.current(pid: pid)?.started ?? "",
      "bundleId": bundleId(ofPid: pid) ?? "",
    ]
  }

  private static func property(_ key: String) -> Any? {
    (CGSessionCopyCurrentDictionary() as? [String: Any])?[key]
  }
}

struct ScreenPoint: Decodable {
  let x: Double
  let y: Double

  var cgPoint: CGPoint { CGPoint(x: x, y: y) }
}
