import ApplicationServices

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
