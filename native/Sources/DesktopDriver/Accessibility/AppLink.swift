import ApplicationServices
import Foundation

/// The connection to one app. Each has a queue of its own, so an app that hangs holds up no other.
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

/// Names elements for the host. A name is never given twice, so one that was forgotten reads as gone.
struct RefTable {
  private struct Entry: Hashable {
    let app: AppProcess
    let element: Element
  }

  private struct Generation {
    var refs: [Entry: Int] = [:]
    var entries: [Int: Entry] = [:]
  }

  /// The table keeps at least this many of the elements last seen, and at most twice as many.
  private let capacity: Int
  private var recent = Generation()
  private var older = Generation()
  private var lastRef = 0

  init(capacity: Int) { self.capacity = capacity }

  mutating func ref(for element: Element, of app: AppProcess) -> String {
    let entry = Entry(app: app, element: element)
    if let ref = recent.refs[entry] { return String(ref) }
    if older.refs[entry] == nil { lastRef += 1 }
    let ref = older.refs[entry] ?? lastRef
    if recent.refs.count >= capacity { (older, recent) = (recent, Generation()) }
    recent.refs[entry] = ref
    recent.entries[ref] = entry
    return String(ref)
  }

  func element(for ref: String, of app: AppProcess) -> Element? {
    guard let number = Int(ref), let entry = recent.entries[number] ?? older.entries[number], entry.app == app
    else { return nil }
    return entry.element
  }
}
