import ApplicationServices
import Foundation

/// An app's windows, sheets, popovers and open menus, beside what the window server has for that app.
struct WindowList {
  private typealias Entry = (element: Element, attributes: Attributes, id: CGWindowID?, parent: Element?)

  private static let attributes = [
    "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXIdentifier", "AXModal", "AXMinimized", "AXMain", "AXDocument",
    "AXCloseButton",
  ]
  private static let maxWindows = 1_000

  private let link: AppLink
  private var entries: [Entry] = []

  static func read(in link: AppLink) throws -> [String: Any] {
    link.frontWindow = nil
    // Reading the role is what makes Firefox build its tree.
    let appAttributes = ["AXRole", "AXFrontmost", "AXHidden", "AXFocusedWindow", "AXMainWindow"]
    let isDock = bundleId(ofPid: link.app.pid) == "com.apple.dock"
    let barAttribute = isDock ? "AXChildren" : "AXExtrasMenuBar"
    let app = try Element.application(pid: link.app.pid).read(appAttributes + ["AXWindows", barAttribute])
    let everyonesOnScreen = ServerWindow.onScreen()
    let services = Set(everyonesOnScreen.map(\.pid)).filter { isPanelService(pid: $0) }
    let onScreen = everyonesOnScreen.filter { $0.pid == link.app.pid || services.contains($0.pid) }

    var list = WindowList(link: link)
    // The main window is given even when it is on another Space.
    for window in app.elements("AXWindows") + [app.element("AXMainWindow")].compactMap({ $0 }) { try list.add(window) }
    try list.addSheets(onScreen: onScreen, focused: app.element("AXFocusedWindow"))
    if let focused = app.element("AXFocusedWindow") { try list.add(focused) }
    // A panel service's menu can only be that of the app in front.
    for window in onScreen where window.pid == link.app.pid || app.flag("AXFrontmost") && window.isMenu {
      if !list.entries.contains(where: { $0.id == window.id }) { try list.addFloater(in: window) }
    }
    link.windowIds = list.entries.reduce(into: [:]) { ids, entry in ids[entry.element] = entry.id }
    link.frontWindow = list.front(of: onScreen)

    let shown = Set(onScreen.map(\.id))
    let offScreen = ServerWindow.onEverySpace().filter { $0.pid == link.app.pid && !shown.contains($0.id) }
    var result: [String: Any] = [
      "app": list.json(app, appAttributes), "windows": list.entries.map { list.json($0) },
      "onThisSpace": app.elements("AXWindows").map(link.ref(for:)),
      "onScreen": onScreen.map(\.json), "offScreen": offScreen.map(\.json), "workAreas": workAreas().map(\.json),
    ]
    if let bar = isDock ? app.elements(barAttribute).first : app.element(barAttribute) {
      let frames = try Self.frames(ofBar: bar, isDock: isDock).map(\.json)
      result["bar"] = ["ref": link.ref(for: bar), "title": isDock ? "Dock" : "Status items", "frames": frames]
    }
    return result
  }

  /// The Dock is in one piece. An app's status items can lie apart, so each gives its own frame.
  private static func frames(ofBar bar: Element, isDock: Bool) throws -> [CGRect] {
    let parts = isDock ? [bar] : try unlessGone { try bar.read(["AXChildren"]).elements("AXChildren") } ?? []
    return try parts.compactMap { part in try unlessGone { try part.read(["AXPosition", "AXSize"]).frame } }
  }

  private init(link: AppLink) { self.link = link }

  private mutating func add(_ element: Element, id: CGWindowID? = nil) throws {
    let names = Self.attributes + ["AXPosition", "AXSize", "AXChildren"]
    guard entries.count < Self.maxWindows, !entries.contains(where: { $0.element == element }),
      let attributes = try unlessGone({ try element.read(names) })
    else { return }
    entries.append((element, attributes, id ?? link.windowIds[element] ?? element.windowId(), nil))
  }

  /// A sheet is one of its window's children, and finding it takes a call for each. They are spared when
  /// every window that the app has on screen is accounted for.
  private mutating func addSheets(onScreen: [ServerWindow], focused: Element?) throws {
    let listed = Set(entries.compactMap(\.id))
    let unexplained = onScreen.filter { !listed.contains($0.id) && !$0.isMenu }
    let focusIsElsewhere = focused != nil && !entries.contains { $0.element == focused }
    var index = 0
    while index < entries.count {
      let window = entries[index]
      index += 1
      let frame = window.attributes.frame ?? .zero
      guard
        focusIsElsewhere || !onScreen.contains(where: { $0.id == window.id })
          || unexplained.contains(where: { $0.id != window.id && $0.frame.intersects(frame) })
      else { continue }
      for child in window.attributes.elements("AXChildren") {
        guard try unlessGone({ try child.read(["AXRole"]).role }) == "AXSheet" else { continue }
        try add(child)
        if let sheet = entries.firstIndex(where: { $0.element == child }) { entries[sheet].parent = window.element }
      }
    }
  }

  /// An open menu or popover hangs from whatever opened it, so it is found by what lies in its window.
  private mutating func addFloater(in window: ServerWindow) throws {
    // Icons in the menu bar and tooltips have windows too.
    guard window.isMenu || window.frame.height > 50 else { return }
    let app = Element.application(pid: window.pid)
    var element = try unlessGone { try app.element(at: CGPoint(x: window.frame.midX, y: window.frame.midY)) }
    for _ in 0..<32 {
      guard let current = element, let found = try unlessGone({ try current.read(["AXRole", "AXParent"]) }) else {
        break
      }
      if found.role == "AXPopover" || found.role == "AXMenu" && window.isMenu { return try add(current, id: window.id) }
      element = found.element("AXParent")
    }
    guard window.isMenu else { return }
    // A context menu is also a child of the application.
    for child in try unlessGone({ try app.read(["AXChildren"]).elements("AXChildren") }) ?? [] {
      guard let found = try unlessGone({ try child.read(["AXRole", "AXPosition", "AXSize"]) }) else { continue }
      if found.role == "AXMenu" && found.frame?.intersects(window.frame) == true {
        return try add(child, id: window.id)
      }
    }
  }

  /// Palettes, overlays and popovers float above the window that is being worked in, and do not count.
  private func front(of onScreen: [ServerWindow]) -> Element? {
    let candidates = entries.filter { entry in
      let attributes = entry.attributes
      return attributes.role == "AXMenu" || attributes.role == "AXSheet" || attributes.flag("AXModal")
        || attributes.text("AXSubrole") == "AXStandardWindow"
    }
    for window in onScreen {
      guard let entry = candidates.first(where: { $0.id == window.id }) else { continue }
      if window.layer != 0 && entry.attributes.role == "AXWindow" && !entry.attributes.flag("AXModal") { continue }
      // A sheet does not always give its id.
      return entries.first(where: { $0.parent == entry.element })?.element ?? entry.element
    }
    return nil
  }

  private func json(_ entry: Entry) -> [String: Any] {
    var window: [String: Any] = [
      "ref": link.ref(for: entry.element), "attributes": json(entry.attributes, Self.attributes),
    ]
    if let id = entry.id { window["id"] = Int(id) }
    if let parent = entry.parent { window["parent"] = link.ref(for: parent) }
    return window
  }

  private func json(_ attributes: Attributes, _ names: [String]) -> [String: Any] {
    attributes.json(names, maxLength: 4_096, ref: link.ref(for:))
  }
}
