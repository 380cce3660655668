import ApplicationServices
import SimulatedDesktop

/// From the Objective-C runtime on macOS.
public struct Selector {
  let name: String
}

public func NSSelectorFromString(_ aSelectorName: String) -> Selector { Selector(name: aSelectorName) }

public protocol NSPasteboardWriting {}

public final class NSPasteboardItem: NSPasteboardWriting {
  fileprivate var contents: [String: String] = [:]

  public init() {}

  public var types: [NSPasteboard.PasteboardType] { contents.keys.sorted().map { NSPasteboard.PasteboardType($0) } }

  public func data(forType type: NSPasteboard.PasteboardType) -> Data? {
    Simulation.use { if $0.desktop.flag("pasteboardHangs") { $0.log("pasteboardRead") } }
    Simulation.use { $0.desktop["pasteboardInUse"] = true }
    _ = Simulation.wait { !$0.desktop.flag("pasteboardHangs") }
    Simulation.use { $0.desktop["pasteboardInUse"] = false }
    return contents[type.rawValue].flatMap { Data(base64Encoded: $0) }
  }

  @discardableResult public func setData(_ data: Data, forType type: NSPasteboard.PasteboardType) -> Bool {
    contents[type.rawValue] = data.base64EncodedString()
    return true
  }
}

public final class NSPasteboard {
  public struct PasteboardType: Hashable {
    public let rawValue: String
    public init(_ rawValue: String) { self.rawValue = rawValue }
  }

  /// The real one crashes when two threads use it at once.
  public static var general: NSPasteboard {
    precondition(Simulation.use { !$0.desktop.flag("pasteboardInUse") }, "NSPasteboard is in use on another thread")
    return NSPasteboard()
  }

  public var changeCount: Int { Simulation.use { Int($0.desktop.number("changeCount") ?? 0) } }

  public var pasteboardItems: [NSPasteboardItem]? {
    Simulation.use(\.pasteboard).map { contents in
      let item = NSPasteboardItem()
      item.contents = contents
      return item
    }
  }

  @discardableResult public func clearContents() -> Int {
    Simulation.use { simulation in
      simulation.desktop["pasteboard"] = [[String: String]]()
      simulation.desktop["changeCount"] = changeCount + 1
      return changeCount
    }
  }

  @discardableResult public func writeObjects(_ objects: [NSPasteboardWriting]) -> Bool {
    Simulation.use { simulation in
      simulation.desktop["pasteboard"] = simulation.pasteboard + objects.map { ($0 as! NSPasteboardItem).contents }
      simulation.log("pasteboard", ["items": simulation.pasteboard])
      return true
    }
  }

  public func responds(to aSelector: Selector!) -> Bool { value(forKey: aSelector.name) != nil }

  public func value(forKey key: String) -> Any? { Simulation.use { $0.desktop.number(key).map { Int($0) } } }
}
