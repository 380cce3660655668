import AppKit
import ApplicationServices

/// Queues the user's input to some apps until the host asks for it. The tap only listens, so no event waits for it.
enum Listeners {
  struct Following: Decodable {
    let id: Int
    let pids: [Int32]
  }

  private struct Listener {
    let tap: CFMachPort
    let source: CFRunLoopSource
    var pids: [pid_t] = []
    var queued: [[String: Any]] = []
  }

  private static let panelService = "com.apple.appkit.xpc.openAndSavePanelService"
  private static let heardTypes: [CGEventType] = [
    .leftMouseDown, .leftMouseUp, .rightMouseDown, .rightMouseUp, .otherMouseDown, .otherMouseUp, .keyDown,
    .scrollWheel,
  ]
  private static let lastId = Locked(0)
  private static let all = Locked([Int: Listener]())

  static func start() throws -> Int {
    let id = lastId.use { last -> Int in
      last += 1
      return last
    }
    let mask = heardTypes.reduce(CGEventMask(0)) { $0 | CGEventMask(1) << CGEventMask($1.rawValue) }
    // Only at this place in the stream does an event say which process it is for.
    let tap = CGEvent.tapCreate(
      tap: .cgAnnotatedSessionEventTap, place: .tailAppendEventTap, options: .listenOnly, eventsOfInterest: mask,
      callback: { _, type, event, pointer in
        Listeners.note(event, of: type, for: Int(bitPattern: pointer))
        return Unmanaged.passUnretained(event)
      }, userInfo: UnsafeMutableRawPointer(bitPattern: id))
    guard let tap, let source = CFMachPortCreateRunLoopSource(nil, tap, 0) else {
      throw Permissions.missing("PERMISSION_DENIED_ACCESSIBILITY", "Accessibility")
    }
    all.use { $0[id] = Listener(tap: tap, source: source) }
    CFRunLoopAddSource(CFRunLoopGetMain(), source, .defaultMode)
    return id
  }

  static func follow(_ request: Following) {
    all.use { $0[request.id]?.pids = request.pids }
  }

  /// What it has heard since the last call. `now` is on the clock of the events' `time`.
  static func take(_ id: Int) -> [String: Any] {
    let events = all.use { all -> [[String: Any]] in
      defer { all[id]?.queued = [] }
      return all[id]?.queued ?? []
    }
    var heard: [String: Any] = ["events": events, "now": milliseconds()]
    if Session.secureInputHolder != nil, let front = NSWorkspace.shared.frontmostApplication {
      heard["keysHiddenIn"] = Int(front.processIdentifier)
    }
    return heard
  }

  static func stop(_ id: Int) {
    guard let ended = all.use({ $0.removeValue(forKey: id) }) else { return }
    CFRunLoopRemoveSource(CFRunLoopGetMain(), ended.source, .defaultMode)
    CFMachPortInvalidate(ended.tap)
  }

  static func stopAll() {
    for id in all.use({ Array($0.keys) }) { stop(id) }
  }

  private static func note(_ event: CGEvent, of type: CGEventType, for id: Int) {
    guard let (tap, pids) = all.use({ $0[id].map { ($0.tap, $0.pids) } }) else { return }
    if type == .tapDisabledByTimeout || type == .tapDisabledByUserInput {
      return CGEvent.tapEnable(tap: tap, enable: true)
    }
    let target = pid_t(truncatingIfNeeded: event.getIntegerValueField(.eventTargetUnixProcessID))
    guard let pid = pids.contains(target) ? target : appOfPanel(target, among: pids) else { return }
    var heard: [String: Any] = [
      "type": Int(type.rawValue), "pid": Int(pid), "time": milliseconds(), "flags": Int(event.flags.rawValue),
      "at": ["x": Double(event.location.x), "y": Double(event.location.y)],
    ]
    if type == .keyDown {
      var units = [UniChar](repeating: 0, count: 20)
      var length = 0
      event.keyboardGetUnicodeString(maxStringLength: 20, actualStringLength: &length, unicodeString: &units)
      heard["code"] = Int(event.getIntegerValueField(.keyboardEventKeycode))
      heard["text"] = String(decoding: units.prefix(length), as: UTF16.self)
    } else if type == .scrollWheel {
      heard["dy"] = Int(event.getIntegerValueField(.scrollWheelEventDeltaAxis1))
      heard["dx"] = Int(event.getIntegerValueField(.scrollWheelEventDeltaAxis2))
    } else {
      heard["button"] = Int(event.getIntegerValueField(.mouseEventButtonNumber))
    }
    all.use { $0[id]?.queued.append(heard) }
  }

  /// An Open or Save panel runs in a process of its own, for the app in front.
  private static func appOfPanel(_ target: pid_t, among pids: [pid_t]) -> pid_t? {
    guard let front = NSWorkspace.shared.frontmostApplication?.processIdentifier, pids.contains(front) else {
      return nil
    }
    return bundleId(ofPid: target) == panelService ? front : nil
  }

  private static func milliseconds() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e6 }
}
