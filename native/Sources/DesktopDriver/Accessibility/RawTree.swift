import Foundation

/// An app's elements with every attribute that they list, for a bug report. It takes several calls for each.
enum RawTree {
  struct Request: Decodable {
    let roots: [String]
    let maxNodes: Int
    let budgetMs: Double
    let maxLength: Int
  }

  /// Asked of each element, to learn which can be set.
  private static let changeable = ["AXValue", "AXFocused", "AXSelectedTextRange", "AXSelectedRows", "AXDisclosing"]
  /// Reading these makes an app build every row, or copy a whole document.
  private static let costly: Set = [
    "AXRows", "AXSelectedCells", "AXVisibleCells", "AXLinkUIElements", "AXSharedTextUIElements",
  ]

  /// Depth first. Each node has the index of its parent.
  static func read(_ request: Request, in link: AppLink) throws -> [String: Any] {
    let deadline = DispatchTime.now() + request.budgetMs / 1000
    var pending = request.roots.reversed().compactMap(link.element(for:)).map { (element: $0, parent: -1) }
    var seen = Set<Element>()
    var nodes: [[String: Any]] = []
    while nodes.count < request.maxNodes, DispatchTime.now() < deadline, let (element, parent) = pending.popLast() {
      guard seen.insert(element).inserted else { continue }
      _ = try unlessGone {
        let names = try element.attributeNames().filter { !costly.contains($0) && !$0.hasPrefix("AXChildren") }
        let attributes = try element.read(names)
        let children = try Children.of(element, attributes, within: Viewport()).elements
        let node: [String: Any] = [
          "ref": link.ref(for: element), "parent": parent, "actions": try element.actions(),
          "attributes": attributes.json(names, maxLength: request.maxLength, ref: link.ref(for:)),
          "settable": try changeable.filter { try names.contains($0) && element.isSettable($0) },
        ]
        pending += children.reversed().map { (element: $0, parent: nodes.count) }
        nodes.append(node)
      }
    }
    return ["nodes": nodes, "cut": !pending.isEmpty]
  }
}
