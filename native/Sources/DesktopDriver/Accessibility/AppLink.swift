import ApplicationServices
import Foundation

/// The line to one app. Each has a queue of its own, so an app that hangs holds up no other.
final class AppLink {
  let app: AppProcess
  let reads: DispatchQueue
  /// Asking for a window's id is a call to the app, and the answer never changes. Used on `reads` only.
  var windowIds: [Element: CGWindowID] = [:]
  /// As of the last list of windows. Used on `reads` only.
  var frontWindow: Element?

  private let refs: Locked<RefTable>
  private let silence: Double
  private var lastTimeout: DispatchTime?

  init(app: AppProcess, refs: Locked<RefTable>, silence: Double) {
    self.app = app
    self.refs = refs
    self.silence = silence
    reads = DispatchQueue(label: "desktop.app.\(app.pid)", autoreleaseFrequency: .workItem)
  }

  func ref(for element: Element) -> String { refs.use { $0.ref(for: element, of: app) } }

  /// The ref "app" is the application itself.
  func element(for ref: String) -> Element? {
    if ref == "app" { return Element.application(pid: app.pid) }
    let element = refs.use { $0.element(for: ref, of: app) }
    // An action that is still running has left its long timeout on this reference.
    element?.setTimeout(seconds: 0)
    return element
  }

  /// Call on `reads`. An app that is still starting fails at once instead of timing out, so the read is
  /// tried again until the app has been silent for long enough.
  func read<T>(askedAt: DispatchTime, _ body: () throws -> T) throws -> T {
    let silent = AccessibilityFailure(error: .cannotComplete)
    try app.check()
    // Reads that queued up behind one that timed out have waited already.
    if let lastTimeout, askedAt < lastTimeout { throw silent }
    let deadline = DispatchTime.now() + silence * 0.9
    while true {
      do {
        return try body()
      } catch let failure as AccessibilityFailure {
        try app.check()
        guard failure.isSilence else { throw failure }
        if DispatchTime.now() >= deadline {
          lastTimeout = .now()
          throw silent
        }
        usleep(50_000)
      }
    }
  }
}
