import ApplicationServices
import Foundation

/// Reads a subtree with one batched call for most elements. What the attributes mean is the host's business.
struct TreeWalk {
  struct Request: Decodable {
    /// "front" is the window that was in front when the windows were last listed.
    let roots: [String]
    let attributes: [String]
    let reach: Visibility
    let maxNodes: Int
    let maxDepth: Int
    let budgetMs: Double
    let maxLength: Int
    /// Roles whose name is their content, which is read whatever the reach and depth.
    let wholeRoles: Set<String>
    /// Roles whose parts are of no interest.
    let leafRoles: Set<String>
    /// Roles whose value may or may not be editable.
    let fieldRoles: Set<String>
    /// Asking for actions is a second call. It is made for a root if `rootActions`, and else for a named
    /// element with one of `actionRoles`.
    let rootActions: Bool
    let actionRoles: Set<String>
  }

  private struct Pending {
    let element: Element
    var parent = -1
    var parentRole = ""
    var depth = 0
    var view = Viewport()
    var isContent = false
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
  private var cut: String?

  static func run(_ request: Request, in link: AppLink) throws -> [[String: Any]] {
    let deadline = DispatchTime.now() + request.budgetMs / 1000
    let names = Array(Set(request.attributes + ownAttributes))
    var lineage = Lineage()
    return try request.roots.map { ref in
      var walk = TreeWalk(request: request, link: link, deadline: deadline, names: names)
      let root = ref == "front" ? link.frontWindow : link.element(for: ref)
      if let root { try walk.run(from: root, lineage: &lineage) }
      var tree: [String: Any] = ["nodes": walk.nodes, "ancestors": walk.ancestors]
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

  private mutating func run(from root: Element, lineage: inout Lineage) throws {
    guard let attributes = try unlessGone({ try root.read(names + ["AXParent"]) }) else { return }
    let line = try lineage.above(attributes)
    ancestors = line.map { element, attributes in
      ["ref": link.ref(for: element), "attributes": json(attributes, Lineage.attributes)]
    }
    seen.insert(root)
    _ = try unlessGone { try visit(Pending(element: root, view: Lineage.viewport(through: line)), attributes) }

    while let next = pending.popLast() {
      guard DispatchTime.now() < deadline else {
        cut = "time"
        return
      }
      guard seen.insert(next.element).inserted else { continue }
      // A scroll area's child may be a table, whose list of children is dear to make.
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
    if visibility > request.reach && !isRoot && !item.isContent {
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
    var node = try details(of: item, role: role, attributes)
    node["visibility"] = visibility.rawValue
    if request.leafRoles.contains(role) {
      node["childCount"] = 0
    } else if goesDeeper {
      let skipsScrolled = request.reach == .showing && !isWhole
      let children = try Children.of(item.element, attributes, within: skipsScrolled ? view : nil)
      node["childCount"] = children.elements.count
      if children.clipped { node["clipped"] = true }
      let depth = isWrapper ? item.depth : item.depth + 1
      pending += children.elements.reversed().map {
        Pending(element: $0, parent: nodes.count, parentRole: role, depth: depth, view: view, isContent: isWhole)
      }
    } else {
      let count = try item.element.count(of: "AXChildren")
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
    if item.parent < 0 && request.rootActions || isNamed && request.actionRoles.contains(role) {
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
