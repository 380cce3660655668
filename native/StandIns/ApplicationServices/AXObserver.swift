import CoreGraphics
import SimulatedDesktop

/// A C function on macOS, so what is passed as one must capture nothing.
public typealias AXObserverCallback = (AXObserver, AXUIElement, CFString, UnsafeMutableRawPointer?) -> Void

/// Finds out what has changed by comparing its app's elements with how they were a moment ago.
public final class AXObserver {
  private typealias State = [String: (role: String, value: String, title: String)]

  private let pid: pid_t
  private let callback: AXObserverCallback
  private var last = State()
  fileprivate var wanted: [String: UnsafeMutableRawPointer?] = [:]

  fileprivate lazy var source = CFRunLoopSource { [weak self] in self?.announceChanges() }

  fileprivate init(pid: pid_t, callback: @escaping AXObserverCallback) {
    self.pid = pid
    self.callback = callback
    last = state()
  }

  private func state() -> State {
    Simulation.use { simulation in
      (simulation.app(pid: pid)?.descendants ?? []).reduce(into: [:]) { state, thing in
        state[thing.id] = (
          thing.role, thing.text("AXValue") ?? "\(thing.number("AXValue") ?? 0)", thing.text("AXTitle") ?? ""
        )
      }
    }
  }

  private func announceChanges() {
    func announce(_ name: String, _ id: String) {
      if let pointer = wanted[name] { callback(self, AXUIElement(id: id, pid: pid), name as CFString, pointer) }
    }
    let now = state()
    for id in last.keys where now[id] == nil { announce("AXUIElementDestroyed", id) }
    for (id, new) in now {
      guard let old = last[id] else {
        announce(["AXWindow": "AXWindowCreated", "AXSheet": "AXSheetCreated"][new.role] ?? "AXCreated", id)
        continue
      }
      if old.value != new.value { announce("AXValueChanged", id) }
      if old.title != new.title { announce("AXTitleChanged", id) }
    }
    last = now
  }
}

public func AXObserverCreate(
  _ application: pid_t, _ callback: @escaping AXObserverCallback, _ outObserver: UnsafeMutablePointer<AXObserver?>
) -> AXError {
  outObserver.pointee = AXObserver(pid: application, callback: callback)
  return .success
}

public func AXObserverAddNotification(
  _ observer: AXObserver, _ element: AXUIElement, _ notification: CFString, _ refcon: UnsafeMutableRawPointer?
) -> AXError {
  message("AddNotification", element) { _, _ in
    observer.wanted[notification as String] = refcon
    return .success
  }
}

public func AXObserverGetRunLoopSource(_ observer: AXObserver) -> CFRunLoopSource { observer.source }
