import Foundation

/// The desktop, an app or an element: the properties that the file gives it, under those that changed since.
public final class Thing {
  public let id: String
  public private(set) weak var parent: Thing?
  private(set) var describedChildren: [Thing] = []
  private var described: [String: Any] = [:]
  private var changed: [String: Any] = [:]

  init(id: String) { self.id = id }

  public subscript(name: String) -> Any? {
    get { changed[name] ?? described[name] }
    set { changed[name] = newValue }
  }

  public func flag(_ name: String) -> Bool { self[name] as? Bool ?? (number(name) == 1) }
  public func text(_ name: String) -> String? { self[name] as? String }
  public func number(_ name: String) -> Double? { self[name] as? Double ?? (self[name] as? Int).map(Double.init) }
  public func texts(_ name: String) -> [String] { self[name] as? [String] ?? [] }

  /// Of an app: it hangs, or its script has an event still to handle.
  public var isBusy: Bool { flag("hung") || number("awaits") ?? 0 > number("handled") ?? 0 }
  public var names: [String] { Set(described.keys).union(changed.keys).sorted() }
  public var role: String { text("AXRole") ?? "" }
  public var children: [Thing] { describedChildren.filter(\.isPresent) }
  public var descendants: [Thing] { children.flatMap { [$0] + $0.descendants } }
  /// Itself, then its ancestors.
  public var lineage: [Thing] { [self] + (parent?.lineage ?? []) }
  public var exists: Bool { lineage.allSatisfy(\.isPresent) }
  public var app: Thing? { lineage.first { $0.role == "AXApplication" } }
  public var window: Thing? { lineage.first { $0["windowId"] != nil } }
  public var pid: pid_t { pid_t(lineage.lazy.compactMap { $0.number("pid") }.first ?? 0) }

  /// Where it is now, after its window has moved and its scroll areas have scrolled.
  public var frame: CGRect? {
    guard let box = self["frame"] as? [Double] else { return nil }
    let moved = lineage.compactMap { $0["moved"] as? [Double] }
    let scrolled = role == "AXScrollBar" ? 0 : lineage.dropFirst().compactMap { $0.number("scrolled") }.reduce(0, +)
    return CGRect(
      x: moved.reduce(box[0]) { $0 + $1[0] }, y: moved.reduce(box[1]) { $0 + $1[1] } - scrolled,
      width: box[2], height: box[3])
  }

  private var isPresent: Bool { !flag("absent") && number("lateReads") ?? 0 <= 0 }

  /// A change made while running stays until the file sets that property again, which `revisions` counts.
  func describe(as properties: [String: Any], children: [Thing]) {
    let (old, new) = (described["revisions"] as? [String: Int], properties["revisions"] as? [String: Int])
    changed = changed.filter { name, _ in old?[name] == new?[name] && Self.same(described[name], properties[name]) }
    described = properties
    describedChildren = children
    for child in children { child.parent = self }
  }

  static func same(_ left: Any?, _ right: Any?) -> Bool {
    let json = [left, right].map { try? JSONSerialization.data(withJSONObject: [$0 ?? NSNull()], options: .sortedKeys) }
    return json[0] == json[1]
  }
}
