import ApplicationServices
import Foundation

/// The children of one element that are worth reading, in reading order.
struct Children {
  var elements: [Element]
  /// Some were left out because they are scrolled out of view.
  var clipped = false
  /// Those of `elements` that the app builds only when they are read, which can take 0.4 s each.
  var unbuilt = Set<Element>()

  /// Below this, reading every row costs no more than searching for the ones in view.
  private static let longList = 16

  private static let containers: Set = [
    "AXGroup", "AXScrollArea", "AXSplitGroup", "AXList", "AXLayoutArea", "AXOpaqueProviderGroup",
  ]

  /// `view` is nil when those out of view are wanted too.
  static func of(_ element: Element, _ attributes: Attributes, within view: Viewport?) throws -> Children {
    func all() throws -> [Element] { try every(of: element, attributes) }
    if attributes.role == "AXList" {
      let items = try all()
      return try keeping(items, ofRows: items, in: view)
    }
    guard attributes.role == "AXTable" || attributes.role == "AXOutline" else { return Children(elements: try all()) }

    // Browsers count every row as visible, and their header repeats the cells of the first row.
    let isWeb = attributes.text("AXDOMIdentifier") != nil
    let rowAttributes = isWeb ? (view == nil ? [] : ["AXRows"]) : ["AXVisibleRows"]
    let table = try element.read(["AXHeader", "AXColumns"] + rowAttributes)
    let header = [table.element("AXHeader")].compactMap { $0 }
    let visibleRows = table.elements("AXVisibleRows")
    if view != nil && !visibleRows.isEmpty {
      return Children(elements: header + visibleRows, clipped: try element.count(of: "AXRows") > visibleRows.count)
    }
    let repeats = Set(header + table.elements("AXColumns"))
    let body = try all().filter { !repeats.contains($0) }
    if !visibleRows.isEmpty { return Children(elements: header + body, unbuilt: Set(body).subtracting(visibleRows)) }
    return try keeping((isWeb ? [] : header) + body, ofRows: table.elements("AXRows"), in: view)
  }

  /// What a row of a page's table must hold to be read.
  struct RowSearch: Decodable {
    let key: String
    let text: String?
  }

  /// Keeps the header and the rows in which the page finds something. False where it cannot search, or finds
  /// so much that reading every row costs less.
  mutating func narrow(by search: RowSearch, in table: Element) throws -> Bool {
    let limit = elements.count / 4
    guard limit >= Self.longList, let found = try table.search(key: search.key, text: search.text, limit: limit),
      found.count < limit, try !found.isEmpty || table.search(text: nil, limit: 1)?.isEmpty == false
    else { return false }
    var holders = Set(found + elements.prefix(1))
    var climbing = found
    while let element = climbing.popLast() {
      guard let parent = try unlessGone({ try element.read(["AXParent"]).element("AXParent") }), parent != table else {
        continue
      }
      if holders.insert(parent).inserted { climbing.append(parent) }
    }
    elements = elements.filter(holders.contains)
    return true
  }

  /// A column view keeps its content apart from its children, and some containers list theirs only elsewhere.
  private static func every(of element: Element, _ attributes: Attributes) throws -> [Element] {
    let listed = try (attributes.values["AXChildren"] == nil ? element.read(["AXChildren"]) : attributes).elements(
      "AXChildren")
    let isEmptyContainer =
      listed.isEmpty && containers.contains(attributes.role ?? "") && attributes.text("AXDOMIdentifier") == nil
    guard attributes.role == "AXBrowser" || isEmptyContainer else { return listed }
    let names = ["AXColumns", "AXContents", "AXChildrenInNavigationOrder"]
    let others = try element.read(names)
    let content = names.map(others.elements).first { !$0.isEmpty } ?? []
    return content.filter { !listed.contains($0) } + listed
  }

  /// Drops the rows that are out of view, finding those in view by bisection.
  private static func keeping(_ children: [Element], ofRows rows: [Element], in view: Viewport?) throws -> Children {
    func frame(_ index: Int) throws -> CGRect? {
      let frame = try unlessGone { try rows[index].read(["AXPosition", "AXSize"]).frame }
      return frame?.width == 0 ? nil : frame
    }
    func firstIndex(where isPast: (CGRect) -> Bool) throws -> Int? {
      var (low, high) = (0, rows.count)
      while low < high {
        let middle = (low + high) / 2
        guard let probe = try frame(middle) else { return nil }
        if isPast(probe) { high = middle } else { low = middle + 1 }
      }
      return low
    }
    guard let view, view.scrolls, rows.count > longList,
      let first = try frame(0), let last = try frame(rows.count - 1), first.minX == last.minX, first.minY < last.minY,
      let start = try view.isAbove(first) ? firstIndex(where: { !view.isAbove($0) }) : 0,
      let end = try view.isBelow(last) ? firstIndex(where: view.isBelow) : rows.count,
      start <= end
    else { return Children(elements: children) }
    // The first row may be a header that stays in view.
    let outOfView = Set(rows[..<start].dropFirst() + rows[end...])
    return Children(elements: children.filter { !outOfView.contains($0) }, clipped: !outOfView.isEmpty)
  }
}
