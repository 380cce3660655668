import ApplicationServices
import Foundation

struct AccessibilityFailure: Error {
  let error: AXError

  /// Whether the app said nothing, as opposed to saying no.
  var isSilence: Bool { error == .cannotComplete }

  var driverError: DriverError {
    switch error {
    case .apiDisabled: return Permissions.missing("PERMISSION_DENIED_ACCESSIBILITY", "Accessibility")
    case .invalidUIElement: return DriverError("SNAPSHOT_STALE", "The element is gone.", hint: "Observe again.")
    case .cannotComplete:
      return DriverError("APP_UNRESPONSIVE", "The app did not answer.", hint: "Look whether it is busy or hung.")
    default: return DriverError("DESKTOP_ACTION_FAILED", "The app answered with accessibility error \(error.rawValue).")
    }
  }
}

/// Every call into the Accessibility API. All but `pid` and `setTimeout` block until the app answers.
struct Element: Hashable {
  static let systemWide = Element(raw: AXUIElementCreateSystemWide())

  let raw: AXUIElement

  static func application(pid: pid_t) -> Element { Element(raw: AXUIElementCreateApplication(pid)) }

  var pid: pid_t? {
    var pid: pid_t = 0
    return AXUIElementGetPid(raw, &pid) == .success ? pid : nil
  }

  /// For this one reference, where 0 means the default; on `systemWide`, the default itself.
  func setTimeout(seconds: Double) {
    _ = AXUIElementSetMessagingTimeout(raw, Float(seconds))
  }

  func read(_ names: [String]) throws -> Attributes {
    var values: CFArray?
    let error = AXUIElementCopyMultipleAttributeValues(
      raw, names as CFArray, AXCopyMultipleAttributeOptions(rawValue: 0), &values)
    if try answered(error), let values = values as? [AnyObject], values.count == names.count {
      return Attributes(values: Dictionary(zip(names, values)) { first, _ in first })
    }
    // Some toolkits fail a whole batch over one attribute.
    var attributes = Attributes(values: [:])
    for name in names {
      var value: CFTypeRef?
      if try answered(AXUIElementCopyAttributeValue(raw, name as CFString, &value)) { attributes.values[name] = value }
    }
    return attributes
  }

  func count(of name: String) throws -> Int {
    var count: CFIndex = 0
    return try answered(AXUIElementGetAttributeValueCount(raw, name as CFString, &count)) ? count : 0
  }

  func attributeNames() throws -> [String] {
    var names: CFArray?
    return try answered(AXUIElementCopyAttributeNames(raw, &names)) ? names as? [String] ?? [] : []
  }

  /// Of a page or a part of one: the elements of a kind whose title, description or value holds the text. The app searches.
  func search(key: String = "AXAnyTypeSearchKey", text: String?, limit: Int) throws -> [Element]? {
    var predicate: [String: Any] = [
      "AXSearchKey": key, "AXResultsLimit": limit,
      "AXDirection": "AXDirectionNext", "AXVisibleOnly": false, "AXImmediateDescendantsOnly": false,
    ]
    predicate["AXSearchText"] = text
    let name = "AXUIElementsForSearchPredicate"
    var found: CFTypeRef?
    let error = AXUIElementCopyParameterizedAttributeValue(raw, name as CFString, predicate as CFDictionary, &found)
    guard try answered(error), let found else { return nil }
    return Attributes(values: [name: found]).elements(name)
  }

  /// A page's selection can span elements, so it is given as a pair of opaque markers.
  func selectedTextOfPage() throws -> String? {
    var markers: CFTypeRef?
    guard try answered(AXUIElementCopyAttributeValue(raw, "AXSelectedTextMarkerRange" as CFString, &markers)),
      let markers
    else { return nil }
    var text: CFTypeRef?
    let error = AXUIElementCopyParameterizedAttributeValue(
      raw, "AXStringForTextMarkerRange" as CFString, markers, &text)
    return try answered(error) ? text as? String : nil
  }

  func actions() throws -> [String] {
    var names: CFArray?
    return try answered(AXUIElementCopyActionNames(raw, &names)) ? names as? [String] ?? [] : []
  }

  func isSettable(_ name: String) throws -> Bool {
    var settable: DarwinBoolean = false
    return try answered(AXUIElementIsAttributeSettable(raw, name as CFString, &settable)) && settable.boolValue
  }

  /// Of an application: its element at that screen point.
  func element(at point: CGPoint) throws -> Element? {
    var hit: AXUIElement?
    guard try answered(AXUIElementCopyElementAtPosition(raw, Float(point.x), Float(point.y), &hit)) else { return nil }
    return hit.map { Element(raw: $0) }
  }

  func windowId() -> CGWindowID? {
    var id: CGWindowID = 0
    return Self.getWindow?(Unmanaged.passUnretained(raw).toOpaque(), &id) == 0 && id != 0 ? id : nil
  }

  func perform(_ action: String) throws {
    try succeeded(AXUIElementPerformAction(raw, action as CFString))
  }

  func set(_ name: String, to value: CFTypeRef) throws {
    try succeeded(AXUIElementSetAttributeValue(raw, name as CFString, value))
  }

  private typealias GetWindow = @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<UInt32>) -> Int32

  /// Private, so it is looked up: a macOS without it costs the exact ids, not the launch.
  private static let getWindow: GetWindow? = dlsym(dlopen(nil, RTLD_LAZY), "_AXUIElementGetWindow")
    .map { unsafeBitCast($0, to: GetWindow.self) }

  /// False where the app has no such thing to give.
  private func answered(_ error: AXError) throws -> Bool {
    if error == .cannotComplete || error == .invalidUIElement || error == .apiDisabled {
      throw AccessibilityFailure(error: error)
    }
    return error == .success
  }

  private func succeeded(_ error: AXError) throws {
    if error != .success { throw AccessibilityFailure(error: error) }
  }
}

/// Nil where the element went while it was being read.
func unlessGone<T>(_ read: () throws -> T?) throws -> T? {
  do {
    return try read()
  } catch let failure as AccessibilityFailure where failure.error == .invalidUIElement {
    return nil
  }
}
