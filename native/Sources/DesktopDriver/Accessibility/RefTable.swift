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
