import ApplicationServices
import Foundation

/// Actions and new values. Only the checks before the call can promise that nothing was sent: apps return
/// errors for calls that worked, as when a press opens a modal dialog.
enum Changes {
  struct Action: Decodable {
    let ref: String
    /// One that the host has just seen the element offer.
    let action: String
  }

  struct Assignment: Decodable {
    let ref: String
    let attribute: String
    let value: Value
    /// Skips asking whether it can be set: the host has asked, or apps take it without saying so.
    let unchecked: Bool?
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
  private static let longestWait = 3600.0

  static func perform(_ request: Action, in link: AppLink) throws {
    let element = try beforeSending { try target(request.ref, in: link) }
    try withoutTimeout(element) { try element.perform(request.action) }
  }

  static func assign(_ request: Assignment, in link: AppLink) throws {
    let (element, value) = try beforeSending { () -> (Element, CFTypeRef) in
      let element = try target(request.ref, in: link)
      guard try request.unchecked == true || element.isSettable(request.attribute),
        let value = try native(request.value, in: link)
      else {
        throw DriverError("ACTION_UNSUPPORTED", "The app does not let \(request.attribute) of this element be set.")
      }
      return (element, value)
    }
    try withoutTimeout(element) { try element.set(request.attribute, to: value) }
  }

  private static func target(_ ref: String, in link: AppLink) throws -> Element {
    try link.app.check()
    guard let element = link.element(for: ref) else { throw AccessibilityFailure(error: .invalidUIElement) }
    // A window can hold elements of another process.
    if let pid = element.pid, pid != link.app.pid { try HardFloor.check(pid: pid) }
    if bundleId(ofPid: link.app.pid) == "com.apple.dock" { try checkDockItem(element) }
    return element
  }

  /// An icon in the Dock, and its menu, act on the app that it stands for.
  private static func checkDockItem(_ element: Element) throws {
    let own = try element.read(["AXRole", "AXURL", "AXParent"])
    var lineage = Lineage(attributes: ["AXURL"])
    for attributes in try lineage.above(own).map({ $0.attributes }) + [own] {
      guard let path = attributes.url("AXURL")?.path else { continue }
      try HardFloor.check(bundleId: Workspace.bundleInfo(at: path)["CFBundleIdentifier"])
    }
  }

  private static func withoutTimeout(_ element: Element, _ change: () throws -> Void) throws {
    element.setTimeout(seconds: longestWait)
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
