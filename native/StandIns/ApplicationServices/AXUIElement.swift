import CoreGraphics
import SimulatedDesktop

public enum AXError: Int32 {
  case success = 0
  case failure = -25200
  case illegalArgument = -25201
  case invalidUIElement = -25202
  case cannotComplete = -25204
  case attributeUnsupported = -25205
  case actionUnsupported = -25206
  case notImplemented = -25208
  case apiDisabled = -25211
  case noValue = -25212
}

public struct AXCopyMultipleAttributeOptions: OptionSet {
  public let rawValue: UInt32
  public init(rawValue: UInt32) { self.rawValue = rawValue }
}

/// From Darwin on macOS.
public struct DarwinBoolean: ExpressibleByBooleanLiteral {
  public let boolValue: Bool
  public init(booleanLiteral value: Bool) { boolValue = value }
}

/// Every read gives a new reference, equal to the others of that element but with a timeout of its own.
public final class AXUIElement: NSObject {
  let id: String
  let pid: pid_t
  var timeout: Float = 0

  init(id: String, pid: pid_t) {
    self.id = id
    self.pid = pid
  }

  convenience init(_ thing: Thing) { self.init(id: thing.id, pid: thing.pid) }

  public override var hash: Int { id.hashValue }
  public override func isEqual(_ object: Any?) -> Bool { (object as? AXUIElement)?.id == id }
}

private var defaultTimeout: Float = 6

private func timeout(of element: AXUIElement) -> Double {
  Simulation.use { _ in Double(element.timeout > 0 ? element.timeout : defaultTimeout) }
}

/// One counted message to the element's app.
func message(_ call: String, _ element: AXUIElement, _ answer: (Simulation, Thing) -> AXError) -> AXError {
  Simulation.use { $0.count(call: call) }
  let answers = Simulation.wait(seconds: timeout(of: element)) { simulation in
    (element.id == "desktop" ? simulation.frontApp : simulation.app(pid: element.pid))?.isBusy != true
  }
  return Simulation.use { simulation in
    guard simulation.isGranted("accessibility") else { return .apiDisabled }
    guard answers, element.id == "desktop" || simulation.app(pid: element.pid)?.flag("starting") == false
    else { return .cannotComplete }
    guard let thing = simulation.thing(element.id) else { return .invalidUIElement }
    simulation.noteRead(of: thing)
    return answer(simulation, thing)
  }
}

/// A message that changes things. Its effect in the file can delay the answer, or make it an error.
private func change(
  _ call: String, _ element: AXUIElement, _ name: String, listedIn list: String, _ body: (Simulation, Thing) -> Void
) -> AXError {
  var effect: [String: Any] = [:]
  let seconds = timeout(of: element)
  let error = message(call, element) { simulation, thing in
    guard thing.texts(list).contains(name) else {
      return list == "actions" ? .actionUnsupported : .attributeUnsupported
    }
    effect = simulation.effect(of: name, on: thing)
    body(simulation, thing)
    return .success
  }
  if let conditions = effect["answersWhen"] {
    guard Simulation.wait(seconds: seconds, until: { $0.holds(conditions) }) else { return .cannotComplete }
    Simulation.use { $0.log("answered", ["id": element.id]) }
  }
  return (effect["error"] as? Int).flatMap { AXError(rawValue: Int32($0)) } ?? error
}

public func AXIsProcessTrusted() -> Bool { Simulation.use { $0.isGranted("accessibility") } }

public func AXIsProcessTrustedWithOptions(_ options: CFDictionary?) -> Bool {
  let prompts = options?["AXTrustedCheckOptionPrompt"] as? Bool == true
  return prompts ? Simulation.use { $0.prompt(for: "accessibility") } : AXIsProcessTrusted()
}

public func AXUIElementGetTypeID() -> CFTypeID { typeID(of: AXUIElement.self) }

public func AXUIElementCreateSystemWide() -> AXUIElement { AXUIElement(id: "desktop", pid: 0) }

public func AXUIElementCreateApplication(_ pid: pid_t) -> AXUIElement {
  AXUIElement(id: Simulation.use { $0.app(pid: pid)?.id } ?? "pid \(pid)", pid: pid)
}

public func AXUIElementGetPid(_ element: AXUIElement, _ pid: UnsafeMutablePointer<pid_t>) -> AXError {
  pid.pointee = element.pid
  return .success
}

public func AXUIElementSetMessagingTimeout(_ element: AXUIElement, _ timeoutInSeconds: Float) -> AXError {
  Simulation.use { _ in
    if element.id == "desktop" { defaultTimeout = timeoutInSeconds } else { element.timeout = timeoutInSeconds }
  }
  return .success
}

public func AXUIElementCopyAttributeValue(
  _ element: AXUIElement, _ attribute: CFString, _ value: UnsafeMutablePointer<CFTypeRef?>
) -> AXError {
  message("CopyAttributeValue", element) { simulation, thing in
    value.pointee = simulation.attribute(attribute as String, of: thing)
    return value.pointee == nil ? .attributeUnsupported : .success
  }
}

public func AXUIElementCopyMultipleAttributeValues(
  _ element: AXUIElement, _ attributes: CFArray, _ options: AXCopyMultipleAttributeOptions,
  _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  message("CopyMultipleAttributeValues", element) { simulation, thing in
    if thing.flag("refusesBatches") { return .failure }
    let missing = AXValue(.axError, AXError.attributeUnsupported)
    values.pointee = NSArray(array: (attributes as! [String]).map { simulation.attribute($0, of: thing) ?? missing })
    return .success
  }
}

public func AXUIElementGetAttributeValueCount(
  _ element: AXUIElement, _ attribute: CFString, _ count: UnsafeMutablePointer<CFIndex>
) -> AXError {
  message("GetAttributeValueCount", element) { simulation, thing in
    guard let values = simulation.attribute(attribute as String, of: thing) as? NSArray else { return .illegalArgument }
    count.pointee = values.count
    return .success
  }
}

public func AXUIElementCopyAttributeNames(_ element: AXUIElement, _ names: UnsafeMutablePointer<CFArray?>) -> AXError {
  message("CopyAttributeNames", element) { _, thing in
    names.pointee = NSArray(array: thing.names.filter { $0.hasPrefix("AX") } + ["AXPosition", "AXSize", "AXChildren"])
    return .success
  }
}

/// Knows only a page's selected text and its search.
public func AXUIElementCopyParameterizedAttributeValue(
  _ element: AXUIElement, _ parameterizedAttribute: CFString, _ parameter: CFTypeRef,
  _ result: UnsafeMutablePointer<CFTypeRef?>
) -> AXError {
  message("CopyParameterizedAttributeValue", element) { _, thing in
    if parameterizedAttribute == "AXStringForTextMarkerRange" {
      result.pointee = thing.text("selectedText").map { NSString(string: $0) }
      return .success
    }
    guard thing["AXDOMIdentifier"] != nil, let predicate = parameter as? NSDictionary,
      let limit = predicate["AXResultsLimit"] as? Int
    else { return .attributeUnsupported }
    let text = (predicate["AXSearchText"] as? String)?.lowercased()
    let role = ["AXTableSearchKey": "AXTable", "AXHeadingSearchKey": "AXHeading"][predicate["AXSearchKey"] as! String]
    let found = thing.descendants.filter { each in
      guard role == nil || each.role == role else { return false }
      guard let text else { return true }
      return ["AXTitle", "AXDescription", "AXValue"].contains { each.text($0)?.lowercased().contains(text) == true }
    }
    result.pointee = NSArray(array: found.prefix(limit).map { AXUIElement($0) })
    return .success
  }
}

public func AXUIElementCopyActionNames(_ element: AXUIElement, _ names: UnsafeMutablePointer<CFArray?>) -> AXError {
  message("CopyActionNames", element) { _, thing in
    names.pointee = NSArray(array: thing.texts("actions"))
    return .success
  }
}

public func AXUIElementIsAttributeSettable(
  _ element: AXUIElement, _ attribute: CFString, _ settable: UnsafeMutablePointer<DarwinBoolean>
) -> AXError {
  message("IsAttributeSettable", element) { _, thing in
    settable.pointee = DarwinBoolean(booleanLiteral: thing.texts("settable").contains(attribute as String))
    return .success
  }
}

public func AXUIElementCopyElementAtPosition(
  _ application: AXUIElement, _ x: Float, _ y: Float, _ element: UnsafeMutablePointer<AXUIElement?>
) -> AXError {
  message("CopyElementAtPosition", application) { simulation, _ in
    let point = CGPoint(x: Double(x), y: Double(y))
    guard let window = simulation.window(at: point), window.pid == application.pid || window.app?.pid == application.pid
    else { return .noValue }
    element.pointee = AXUIElement(simulation.hitTest(at: point, in: window))
    return .success
  }
}

public func AXUIElementPerformAction(_ element: AXUIElement, _ action: CFString) -> AXError {
  change("PerformAction", element, action as String, listedIn: "actions") { $0.perform(action as String, on: $1) }
}

public func AXUIElementSetAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: CFTypeRef) -> AXError {
  change("SetAttributeValue", element, attribute as String, listedIn: "settable") {
    $0.assign(attribute as String, simulatedValue(value), to: $1)
  }
}

/// Shadows the C library's, which would not see a private function inside a library loaded locally.
/// Taking a `String` is what makes the compiler prefer it.
public func dlsym(_ handle: UnsafeMutableRawPointer!, _ name: String) -> UnsafeMutableRawPointer! {
  guard name == "_AXUIElementGetWindow" else { return Glibc.dlsym(handle, name) }
  let getWindow: @convention(c) (UnsafeMutableRawPointer, UnsafeMutablePointer<UInt32>) -> Int32 = { element, id in
    message("GetWindow", Unmanaged<AXUIElement>.fromOpaque(element).takeUnretainedValue()) { _, thing in
      guard let window = thing.window, !window.flag("hidesWindowId") else { return .illegalArgument }
      id.pointee = UInt32(window.number("claimedWindowId") ?? window.number("windowId")!)
      return .success
    }.rawValue
  }
  return unsafeBitCast(getWindow, to: UnsafeMutableRawPointer.self)
}
