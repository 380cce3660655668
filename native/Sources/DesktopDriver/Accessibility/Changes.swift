import ApplicationServices
import Foundation

/// Actions and new values. Only the checks before the call can promise that nothing was sent: apps return
/// errors for calls that worked, as when a press opens a modal dialog.
enum Changes {
  struct Action: Decodable {
    let ref: String
    /// The first of these that the element has is run.
    let actions: [String]
  }

  struct Assignment: Decodable {
    let ref: String
    let attribute: String
    let value: Value
    /// For an attribute that apps take without listing it.
    let unlisted: Bool?
  }

  enum Value: Decodable {
    case flag(is: Bool)
    case number(is: Double)
    case text(is: String)
    case range(location: Int, length: Int)
    case point(x: Double, y: Double)
    case size(width: Double, height: Double)
    case elements(refs: [String])
  }

  /// The host frees its caller long before this, but it must not hear that a slow action is over.
  private static let patience = 3600.0

  static func perform(_ request: Action, in link: AppLink) throws {
    let (element, action) = try beforeSending { () -> (Element, String) in
      let element = try target(request.ref, in: link)
      let offered = try element.actions()
      for name in request.actions {
        // An app's own action is listed as "Name:Archive", followed by more lines.
        if let action = offered.first(where: { $0 == name || $0.hasPrefix("Name:\(name)\n") }) {
          return (element, action)
        }
      }
      throw DriverError("ACTION_UNSUPPORTED", "The element does not have that action.")
    }
    try patiently(element) { try element.perform(action) }
  }

  static func assign(_ request: Assignment, in link: AppLink) throws {
    let (element, value) = try beforeSending { () -> (Element, CFTypeRef) in
      let element = try target(request.ref, in: link)
      guard try element.isSettable(request.attribute) || request.unlisted == true,
        let value = try native(request.value, in: link)
      else {
        throw DriverError("ACTION_UNSUPPORTED", "The app does not let \(request.attribute) of this element be set.")
      }
      return (element, value)
    }
    try patiently(element) { try element.set(request.attribute, to: value) }
  }

  private static func target(_ ref: String, in link: AppLink) throws -> Element {
    try link.app.check()
    guard let element = link.element(for: ref) else { throw AccessibilityFailure(error: .invalidUIElement) }
    // A window can hold elements of another process.
    if let pid = element.pid, pid != link.app.pid { try HardFloor.check(pid: pid) }
    return element
  }

  private static func patiently(_ element: Element, _ change: () throws -> Void) throws {
    element.setTimeout(seconds: patience)
    defer { element.setTimeout(seconds: 0) }
    do {
      try change()
    } catch let failure as AccessibilityFailure {
      throw DriverError(
        "DESKTOP_ACTION_FAILED", "The app did not confirm it (accessibility error \(failure.error.rawValue)).",
        hint: "It may have happened all the same. Observe before doing more.")
    }
  }

  private static func native(_ value: Value, in link: AppLink) throws -> CFTypeRef? {
    switch value {
    case .flag(let flag): return NSNumber(value: flag)
    case .number(let number): return NSNumber(value: number)
    case .text(let text): return text as CFString
    case .range(let location, let length):
      var range = CFRange(location: location, length: length)
      return AXValueCreate(.cfRange, &range)
    case .point(let x, let y):
      var point = CGPoint(x: x, y: y)
      return AXValueCreate(.cgPoint, &point)
    case .size(let width, let height):
      var size = CGSize(width: width, height: height)
      return AXValueCreate(.cgSize, &size)
    case .elements(let refs):
      let elements = try refs.map { try target($0, in: link).raw }
      return elements as CFArray
    }
  }
}
