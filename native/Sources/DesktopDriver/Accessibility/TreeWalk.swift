import ApplicationServices
import Foundation

/// Reads a subtree with one batched call for most elements. What the attributes mean is the host's business.
struct TreeWalk {
  struct Request: Decodable {
    /// Refs, or one of the names in `element(named:)`.
    let roots: [String]
    let at: ScreenPoint?
    let attributes: [String]
    /// Without them the root's ancestors are not read, and nothing above it clips the view.
    let ancestorAttributes: [String]?
    let reach: Visibility
    let maxNodes: Int
    let maxDepth: Int
    let budgetMs: Double
    let maxLength: Int
    /// Roles whose name is their content, which is read whatever the reach and depth.
    let wholeRoles: Set<String>
    /// Roles whose state lies in their first child, which is read whatever the reach and depth.
    let leadRoles: Set<String>
    /// Roles whose parts are of no interest.
    let leafRoles: Set<String>
    /// Roles whose value may or may not be editable.
    let fieldRoles: Set<String>
    /// Asking for actions is a second call. With `rootActions` it is made for a root and its lead child, and
    /// always for a named element with one of `actionRoles`.
    let rootActions: Bool
    let actionRoles: Set<String>
    let rowSearch: Children.RowSearch?
    /// Only these children of the root.
    let slice: Slice?
  }

  struct Slice: Decodable {
    let from: Int
    let count: Int
  }

  private struct Pending {
    let element: Element
    var parent = -1
    var parentRole = ""
    var depth = 0
    var view = Viewport()
    var isContent = false
    var isLead = false
    var isUnbuilt = false
  }

  /// Times the rows that an app builds as they are read, to tell early that they will not all fit in the budget.
  private struct UnbuiltRows {
    var left = 0
    var done = 0
    var seconds = 0.0
    var startedAt: DispatchTime?

    mutating func endRow() {
      guard let startedAt else { return }
      seconds += Double(DispatchTime.now().uptimeNanoseconds - startedAt.uptimeNanoseconds) / 1e9
      done += 1
      self.startedAt = nil
    }

    /// False once they have had a fifth of the budget and the rest would outlast it. That leaves time for what
    /// comes after the table.
    mutating func startRow(budget: Double, deadline: DispatchTime) -> Bool {
      endRow()
      if seconds > budget / 5 && DispatchTime.now() + seconds / Double(done) * Double(left) > deadline { return false }
      left -= 1
      startedAt = .now()
      return true
    }
  }

  private static let ownAttributes = ["AXRole", "AXPosition", "AXSize", "AXTitleUIElement", "AXDOMIdentifier"]

  private let request: Request
  private let link: AppLink
  private let deadline: DispatchTime
  private let names: [String]
  private var pending: [Pending] = []
  private var seen = Set<Element>()
  private var nodes: [[String: Any]] = []
  private var ancestors: [[String: Any]] = []
  private var unbuiltRows = UnbuiltRows()
  private var cut: String?
  private var isNarrowed = false

  static func run(_ request: Request, in link: AppLink) throws -> [[String: Any]] {
    let deadline = DispatchTime.now() + request.budgetMs / 1000
    let names = Array(Set(request.attributes + ownAttributes))
    var lineage = Lineage(attributes: request.ancestorAttributes ?? [])
    return try request.roots.map { ref in
      var walk = TreeWalk(request: request, link: link, deadline: deadline, names: names)
      if let root = try walk.element(named: ref) { try walk.run(from: root, lineage: &lineage) }
      var tree: [String: Any] = ["nodes": walk.nodes, "ancestors": walk.ancestors, "narrowed": walk.isNarrowed]
      if let cut = walk.cut { tree["cut"] = cut }
      return tree
    }
  }

  private init(request: Request, link: AppLink, deadline: DispatchTime, names: [String]) {
    self.request = request
    self.link = link
    self.deadline = deadline
    self.names = names
  }

  private func element(named ref: String) throws -> Element? {
    let app = Element.application(pid: link.app.pid)
    switch ref {
    // The window that was in front when the windows were last listed.
    case "front": return link.frontWindow
    case "focus": return try app.read(["AXFocusedUIElement"]).element("AXFocusedUIElement")
    case "hit": return try request.at.flatMap { point in try unlessGone { try app.element(at: point.cgPoint) } }
    default: return link.element(for: ref)
    }
  }

  private mutating func run(from root: Element, lineage: inout Lineage) throws {
    guard let attributes = try unlessGone({ try root.read(names + ["AXParent"]) }) else { return }
    let line = request.ancestorAttributes == nil ? [] : try lineage.above(attributes)
    ancestors = line.map { element, attributes in
      ["ref": link.ref(for: element), "attributes": json(attributes, request.ancestorAttributes ?? [])]
    }
    seen.insert(root)
    _ = try unlessGone { try visit(Pending(element: root, view: Lineage.viewport(through: line)), attributes) }

    while let next = pending.popLast() {
      guard DispatchTime.now() < deadline else {
        cut = "time"
        return
      }
      guard seen.insert(next.element).inserted else { continue }
      if next.isUnbuilt && !unbuiltRows.startRow(budget: request.budgetMs / 1000, deadline: deadline) {
        cut = "time"
        continue
      }
      // A scroll area's child may be a table, whose list of children is slow to make.
      let wanted = next.parentRole == "AXScrollArea" ? names : names + ["AXChildren"]
      let askedAt = DispatchTime.now()
      do {
        _ = try unlessGone { try visit(next, next.element.read(wanted)) }
      } catch let failure as AccessibilityFailure where failure.isSilence && DispatchTime.now() < askedAt + 0.1 {
        // Not a timeout: this part lives in a process that cannot be reached, such as a crashed page's.
        cut = "time"
      }
    }
  }

  private mutating func visit(_ item: Pending, _ attributes: Attributes) throws {
    let isRoot = item.parent < 0
    // A sheet is listed as a window of its own.
    guard let role = attributes.role, isRoot || role != "AXSheet" else { return }
    let frame = attributes.frame
    let mayHaveChildren = attributes.values["AXChildren"] == nil || !attributes.elements("AXChildren").isEmpty
    let visibility = item.view.visibility(role: role, frame: frame, hasChildren: mayHaveChildren)
    if visibility > request.reach && !isRoot && !item.isContent && !item.isLead {
      if visibility == .scrolled { nodes[item.parent]["clipped"] = true }
      return
    }
    guard nodes.count < request.maxNodes else {
      pending = []
      cut = "nodes"
      return
    }

    let view = item.view.inside(role: role, frame: frame, visibility: visibility)
    let isWhole = item.isContent || request.wholeRoles.contains(role)
    // The menu between an item and its entries is not a level that the host shows.
    let isWrapper = role == "AXMenu" && item.parentRole.hasPrefix("AXMenu")
    let goesDeeper = item.depth < request.maxDepth || isWhole || isWrapper
    let hasLead = request.leadRoles.contains(role)
    var node = try details(of: item, role: role, attributes)
    node["visibility"] = visibility.rawValue
    if request.leafRoles.contains(role) {
      node["childCount"] = 0
    } else if goesDeeper || hasLead {
      let skipsScrolled = request.reach == .showing && !isWhole
      var children = try Children.of(item.element, attributes, within: skipsScrolled ? view : nil)
      node["childCount"] = children.elements.count
      if children.clipped { node["clipped"] = true }
      if isRoot, let slice = request.slice {
        children.elements = Array(children.elements.dropFirst(slice.from).prefix(slice.count))
        children.unbuilt.formIntersection(children.elements)
      }
      if let search = request.rowSearch, !skipsScrolled, role == "AXTable", attributes.text("AXDOMIdentifier") != nil,
        try children.narrow(by: search, in: item.element)
      {
        isNarrowed = true
      }
      let depth = isWrapper ? item.depth : item.depth + 1
      let wanted = goesDeeper ? children.elements : Array(children.elements.prefix(1))
      if wanted.count < children.elements.count && cut == nil { cut = "depth" }
      if goesDeeper { unbuiltRows.left += children.unbuilt.count }
      pending += wanted.enumerated().reversed().map { index, child in
        Pending(
          element: child, parent: nodes.count, parentRole: role, depth: depth, view: view, isContent: isWhole,
          isLead: hasLead && index == 0, isUnbuilt: goesDeeper && children.unbuilt.contains(child))
      }
    } else {
      let isListed = attributes.values["AXChildren"] != nil
      let count = try isListed ? attributes.elements("AXChildren").count : item.element.count(of: "AXChildren")
      node["childCount"] = count
      if count > 0 && cut == nil { cut = "depth" }
    }
    nodes.append(node)
  }

  private func details(of item: Pending, role: String, _ attributes: Attributes) throws -> [String: Any] {
    var node: [String: Any] = [
      "ref": link.ref(for: item.element), "parent": item.parent, "attributes": json(attributes, request.attributes),
    ]
    let isNamed = ["AXTitle", "AXDescription"].contains { attributes.text($0)?.isEmpty == false }
    let isRootOrLead = item.parent < 0 || item.parent == 0 && item.isLead
    if isRootOrLead && request.rootActions || isNamed && request.actionRoles.contains(role) {
      node["actions"] = try item.element.actions()
    }
    if request.fieldRoles.contains(role) { node["editable"] = try item.element.isSettable("AXValue") }
    let labelNames = ["AXValue", "AXTitle"]
    if !isNamed, let label = try unlessGone({ try attributes.element("AXTitleUIElement")?.read(labelNames) }) {
      node["label"] = json(label, labelNames)
    }
    return node
  }

  private func json(_ attributes: Attributes, _ names: [String]) -> [String: Any] {
    attributes.json(names, maxLength: request.maxLength, ref: link.ref(for:))
  }
}
