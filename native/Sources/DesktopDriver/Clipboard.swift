import AppKit

enum Clipboard {
  struct Entry: Decodable {
    let type: String
    let data: Data
  }

  struct Read: Decodable {
    /// Of each item, the first of these that it has. Without them, all that it has.
    let types: [String]?
    let maxBytes: Int
  }

  struct Write: Decodable {
    let items: [[Entry]]
  }

  /// `NSPasteboard` crashes when threads use it at once, so every use is on this queue. The main thread would
  /// do too, but a read can hang.
  private static let queue = DispatchQueue(label: "desktop.pasteboard", autoreleaseFrequency: .workItem)

  /// Nil before macOS 15.4, and "unknown" while a read hangs.
  static func readPolicy() -> String? {
    do {
      return try withDeadline(seconds: 0.5) { policy() }
    } catch {
      return "unknown"
    }
  }

  /// Asked by name, so that older SDKs can build this.
  private static func policy() -> String? {
    let board = NSPasteboard.general
    guard board.responds(to: NSSelectorFromString("accessBehavior")) else { return nil }
    let names = [0: "default", 1: "ask", 2: "always_allow", 3: "always_deny"]
    return (board.value(forKey: "accessBehavior") as? Int).flatMap { names[$0] } ?? "unknown"
  }

  static func changeCount() throws -> Int {
    try withDeadline { NSPasteboard.general.changeCount }
  }

  static func read(_ request: Read) throws -> [[[String: String]]] {
    try withDeadline {
      if policy() == "always_deny" { throw denied("macOS does not let this app read the clipboard.") }
      var room = request.maxBytes
      return try (NSPasteboard.general.pasteboardItems ?? []).map { item in
        let offered = item.types.map(\.rawValue)
        let wanted = request.types.map { Array($0.filter { offered.contains($0) }.prefix(1)) } ?? offered
        return try wanted.compactMap { type -> [String: String]? in
          guard let data = item.data(forType: NSPasteboard.PasteboardType(type)) else { return nil }
          room -= data.count
          if room < 0 {
            throw DriverError(
              "LIMIT_EXCEEDED", "The clipboard holds more than \(request.maxBytes) bytes.",
              hint: "Copy something smaller.")
          }
          return ["type": type, "data": (type == "public.file-url" ? byPath(data) : data).base64EncodedString()]
        }
      }
    }
  }

  static func write(_ request: Write) throws -> Int {
    try withDeadline {
      let items = request.items.map { entries -> NSPasteboardItem in
        let item = NSPasteboardItem()
        for entry in entries { item.setData(entry.data, forType: NSPasteboard.PasteboardType(entry.type)) }
        return item
      }
      let count = NSPasteboard.general.clearContents()
      guard items.isEmpty || NSPasteboard.general.writeObjects(items) else {
        throw DriverError("CLIPBOARD_WRITE_FAILED", "macOS emptied the clipboard, then refused the new content.")
      }
      return count
    }
  }

  /// Finder copies a file as a URL that holds its number rather than its path.
  private static func byPath(_ data: Data) -> Data {
    guard let url = NSURL(string: String(decoding: data, as: UTF8.self))?.filePathURL else { return data }
    return Data(url.absoluteString.utf8)
  }

  /// A read hangs while macOS asks the user about it, and while the app that copied is slow to deliver.
  private static func withDeadline<T>(seconds: Double = 3, _ work: @escaping () throws -> T) throws -> T {
    let late = denied("The clipboard did not answer in time; macOS may be asking whether to allow pasting.")
    return try runAbandonably(on: queue, seconds: seconds, orThrow: late, work)
  }

  private static func denied(_ message: String) -> DriverError {
    DriverError(
      "PERMISSION_DENIED_CLIPBOARD", message,
      hint: "Allow it in System Settings > Privacy & Security > Paste from Other Apps.")
  }
}
