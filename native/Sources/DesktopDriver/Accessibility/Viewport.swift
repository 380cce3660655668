import ApplicationServices
import Foundation

enum Visibility: Int, Decodable, Comparable {
  case showing, scrolled, hidden

  static func < (left: Visibility, right: Visibility) -> Bool { left.rawValue < right.rawValue }
}

/// What an element's ancestors let one see of it. Accessibility has no attribute for that, only frames.
struct Viewport {
  /// Nil where nothing clips.
  var area: CGRect?
  var scrolls = false
  var inherited = Visibility.showing

  func visibility(role: String, frame: CGRect?, hasChildren: Bool) -> Visibility {
    if inherited != .showing { return inherited }
    if role == "AXMenu" { return frame?.isEmpty == false ? .showing : .hidden }
    guard let frame, !Self.floatingRoles.contains(role) else { return .showing }
    // What a container without a size holds may show anywhere.
    if frame.isEmpty && hasChildren && role != "AXRow" { return .showing }
    if isAbove(frame) || isBelow(frame) || isBeside(frame) { return scrolls ? .scrolled : .hidden }
    return frame.width == 0 && frame.height == 0 ? .hidden : .showing
  }

  func inside(role: String, frame: CGRect?, visibility: Visibility) -> Viewport {
    var inner = Self.floatingRoles.contains(role) ? Viewport(area: frame?.isEmpty == false ? frame : nil) : self
    inner.inherited = visibility
    if role == "AXScrollArea" || role == "AXWebArea", let frame, !frame.isEmpty {
      inner.area = area.map { $0.intersects(frame) ? $0.intersection(frame) : $0 } ?? frame
      inner.scrolls = true
    }
    return inner
  }

  // Chromium gives what is out of view as a line one point thick just inside the edge.
  func isAbove(_ frame: CGRect) -> Bool { area.map { frame.maxY <= $0.minY + 1 } ?? false }

  func isBelow(_ frame: CGRect) -> Bool { area.map { frame.minY >= $0.maxY - 1 } ?? false }

  private func isBeside(_ frame: CGRect) -> Bool {
    area.map { frame.maxX <= $0.minX + 1 || frame.minX >= $0.maxX - 1 } ?? false
  }

  /// These have a window of their own, so their parent does not clip them.
  static let floatingRoles: Set = ["AXWindow", "AXSheet", "AXDrawer", "AXPopover", "AXMenu"]
}

/// Climbs from elements to their window or app, reading each ancestor once.
struct Lineage {
  typealias Line = [(element: Element, attributes: Attributes)]

  private static let tops: Set = ["AXWindow", "AXSheet", "AXApplication"]
  /// Parents can form a loop.
  private static let maxLength = 512

  private let names: [String]
  private var known: [Element: Attributes] = [:]

  /// `attributes` are read of each ancestor, besides those that the climb needs.
  init(attributes: [String]) {
    names = Array(Set(attributes + ["AXRole", "AXPosition", "AXSize", "AXParent"]))
  }

  /// The ancestors of the element with these attributes, the outermost first.
  mutating func above(_ attributes: Attributes) throws -> Line {
    var line = Line()
    var current = attributes
    while line.count < Self.maxLength, !Self.tops.contains(current.role ?? ""),
      let parent = current.element("AXParent"),
      let next = try known[parent] ?? unlessGone({ try parent.read(names) })
    {
      known[parent] = next
      line.append((parent, next))
      current = next
    }
    return line.reversed()
  }

  static func viewport(through line: Line) -> Viewport {
    line.reduce(Viewport()) { view, ancestor in
      let (role, frame) = (ancestor.attributes.role ?? "", ancestor.attributes.frame)
      return view.inside(
        role: role, frame: frame, visibility: view.visibility(role: role, frame: frame, hasChildren: true))
    }
  }
}
