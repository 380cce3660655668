import AppKit

/// Posts events as hardware would, and remembers what is down so that nothing stays down.
final class EventPoster {
  enum Event: Decodable {
    case key(code: CGKeyCode, down: Bool, flags: UInt64, text: String?)
    case move(at: ScreenPoint)
    case button(button: Button, down: Bool, clicks: Int64, at: ScreenPoint, flags: UInt64?)
    case wheel(dx: Int32, dy: Int32, at: ScreenPoint)
  }

  enum Button: String, Decodable, CaseIterable {
    case left, right, middle

    fileprivate var native: (button: CGMouseButton, down: CGEventType, drag: CGEventType, up: CGEventType) {
      switch self {
      case .left: return (.left, .leftMouseDown, .leftMouseDragged, .leftMouseUp)
      case .right: return (.right, .rightMouseDown, .rightMouseDragged, .rightMouseUp)
      case .middle: return (.center, .otherMouseDown, .otherMouseDragged, .otherMouseUp)
      }
    }
  }

  private static let focusLost = DriverError(
    "TARGET_CHANGED", "The window lost the focus.", hint: "Observe the app to see what it shows now.")

  let queue = DispatchQueue(label: "desktop.input", autoreleaseFrequency: .workItem)
  /// How often the host has gone. Events that were asked for before that are dropped.
  private let interruptions = Locked(0)
  private var heldKeys: [CGKeyCode] = []
  private var heldButtons: [Button] = []
  private var pointer = CGPoint.zero

  var generation: Int { interruptions.use { $0 } }

  /// Waits for the events that are being posted, so that a click of ours is not taken for the user's.
  var isButtonHeldByUser: Bool {
    queue.sync {
      Button.allCases.contains {
        !heldButtons.contains($0) && CGEventSource.buttonState(.combinedSessionState, button: $0.native.button)
      }
    }
  }

  /// Call on `queue`. With `keysFor` it stops as soon as a key would go to another app.
  func post(_ events: [Event], keysFor: pid_t?, generation: Int) throws {
    defer { releaseKeys() }
    // A panel can have the keys while another app is in front, so what counts later is that nothing changes.
    let front = keysFor == nil ? nil : NSWorkspace.shared.frontmostApplication?.processIdentifier
    for (index, event) in events.enumerated() {
      if index == 0 {
        try beforeSending {
          try checkSession(for: events, keysFor: keysFor)
          try check(event, front: front, generation: generation)
        }
      } else {
        try check(event, front: front, generation: generation)
      }
      try send(event)
    }
  }

  func releaseAll() {
    interruptions.use { $0 += 1 }
    queue.sync {
      let at = ScreenPoint(x: Double(pointer.x), y: Double(pointer.y))
      for button in heldButtons { try? send(.button(button: button, down: false, clicks: 1, at: at, flags: nil)) }
    }
  }

  private func releaseKeys() {
    for code in heldKeys.reversed() { try? send(.key(code: code, down: false, flags: 0, text: nil)) }
  }

  private func checkSession(for events: [Event], keysFor: pid_t?) throws {
    // A drag that has begun can always be ended.
    if events.allSatisfy(continuesDrag) { return }
    try Session.checkMayPost()
    if Session.isLocked { throw DriverError("SCREEN_LOCKED", "The screen is locked.", hint: "Unlock it.") }
    var hasKeys = false
    for case .key in events { hasKeys = true }
    guard hasKeys else { return }
    if let holder = Session.secureInputHolder {
      throw DriverError(
        "SECURE_INPUT", "Secure input, held by \(holder), blocks synthetic keys.",
        hint: "Leave its password field, or turn off Secure Keyboard Entry in its menu.")
    }
    guard let owner = Session.keyboardOwner() else { return }
    try HardFloor.check(pid: owner)
    let typist = isPanelService(pid: owner) ? NSWorkspace.shared.frontmostApplication?.processIdentifier : owner
    if let keysFor, typist != keysFor { throw Self.focusLost }
  }

  private func continuesDrag(_ event: Event) -> Bool {
    switch event {
    case .move: return !heldButtons.isEmpty
    case .button(let button, false, _, _, _): return heldButtons.contains(button)
    default: return false
    }
  }

  private func check(_ event: Event, front: pid_t?, generation: Int) throws {
    guard generation == self.generation else { throw DriverError("CANCELLED", "The desktop host has gone.") }
    switch event {
    case .key(_, true, _, _):
      guard let now = NSWorkspace.shared.frontmostApplication?.processIdentifier else { break }
      try HardFloor.check(pid: now)
      if let front, now != front { throw Self.focusLost }
    case .button(_, true, _, let at, _), .wheel(_, _, let at):
      if let window = try ServerWindow.under(at.cgPoint) { try HardFloor.check(pid: window.pid) }
    default: break
    }
  }

  private func send(_ event: Event) throws {
    guard let native = nativeEvent(for: event) else {
      throw DriverError("DESKTOP_ACTION_FAILED", "macOS could not make an input event.")
    }
    native.post(tap: .cghidEventTap)
    switch event {
    case .key(let code, let down, _, _):
      heldKeys = heldKeys.filter { $0 != code } + (down ? [code] : [])
    case .button(let button, let down, _, let at, _):
      heldButtons = heldButtons.filter { $0 != button } + (down ? [button] : [])
      pointer = at.cgPoint
    case .move(let at), .wheel(_, _, let at):
      pointer = at.cgPoint
    }
    // Apps drop keys that arrive faster, and miss a click that comes in the same instant as the pointer.
    if case .key = event { usleep(1_000) } else { usleep(5_000) }
  }

  private func nativeEvent(for event: Event) -> CGEvent? {
    let source = CGEventSource(stateID: .hidSystemState)
    let native: CGEvent?
    // Flags are always set, or else the modifiers that the user holds would mix in.
    var flags: UInt64 = 0
    switch event {
    case .key(let code, let down, let modifiers, let text):
      native = CGEvent(keyboardEventSource: source, virtualKey: code, keyDown: down)
      flags = modifiers
      if let text {
        let units = Array(text.utf16)
        native?.keyboardSetUnicodeString(stringLength: units.count, unicodeString: units)
      }
    case .move(let at):
      let held = heldButtons.first?.native
      native = CGEvent(
        mouseEventSource: source, mouseType: held?.drag ?? .mouseMoved, mouseCursorPosition: at.cgPoint,
        mouseButton: held?.button ?? .left)
    case .button(let button, let down, let clicks, let at, let modifiers):
      flags = modifiers ?? 0
      native = CGEvent(
        mouseEventSource: source, mouseType: down ? button.native.down : button.native.up,
        mouseCursorPosition: at.cgPoint, mouseButton: button.native.button)
      native?.setIntegerValueField(.mouseEventClickState, value: clicks)
    case .wheel(let dx, let dy, let at):
      native = CGEvent(scrollWheelEvent2Source: source, units: .line, wheelCount: 2, wheel1: dy, wheel2: dx, wheel3: 0)
      native?.location = at.cgPoint
    }
    native?.flags = CGEventFlags(rawValue: flags)
    return native
  }
}
