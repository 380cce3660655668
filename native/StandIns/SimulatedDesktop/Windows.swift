import Foundation

extension Simulation {
  /// Everything that has a window in the window server, front to back.
  public var serverWindows: [Thing] {
    func windows(in thing: Thing) -> [Thing] {
      let holders = thing.role == "AXTable" || thing.role == "AXWebArea" ? [] : ordered(thing.children)
      return holders.flatMap(windows) + (thing["windowId"] != nil && !thing.isClosedMenu ? [thing] : [])
    }
    let all = (apps.filter { $0 === frontApp } + apps.filter { $0 !== frontApp }).flatMap(windows)
    return all.sorted { $0.layer > $1.layer }
  }

  public func ordered(_ windows: [Thing]) -> [Thing] {
    windows.sorted { $0.number("raised") ?? 0 > $1.number("raised") ?? 0 }
  }

  public func window(at point: CGPoint) -> Thing? {
    serverWindows.first { $0.isOnScreen && !$0.flag("clickThrough") && $0.frame?.contains(point) == true }
  }

  public func element(at point: CGPoint, in thing: Thing) -> Thing {
    let hit = thing.children.last {
      $0["windowId"] == nil && $0.role != "AXColumn" && $0.frame?.contains(point) == true
    }
    return hit.map { element(at: point, in: $0) } ?? thing
  }

  /// Chromium's first answer is the page itself.
  public func hitTest(at point: CGPoint, in window: Thing) -> Thing {
    let hit = element(at: point, in: window)
    guard let page = hit.lineage.first(where: { $0.flag("hitsLate") }) else { return hit }
    page["hitsLate"] = false
    return page
  }

  public func mainWindow(of app: Thing) -> Thing? {
    let open = ordered(app.children).filter {
      !$0.flag("neverMain") && $0.role == "AXWindow" && !$0.flag("AXMinimized") && !$0.flag("closed")
    }
    return open.first { $0.flag("AXModal") } ?? open.first
  }

  public func keyWindow(of app: Thing) -> Thing? {
    var window = mainWindow(of: app)
    while let sheet = window?.children.first(where: { $0.role == "AXSheet" }) { window = sheet }
    return window
  }

  public func focusedElement(of app: Thing) -> Thing? {
    let window = keyWindow(of: app)
    let outsideWindows = app.children.first { $0.role == "AXTextField" && $0.flag("AXFocused") }
    return outsideWindows ?? window?.descendants.first { $0.flag("AXFocused") && $0.window === window }
  }

  func raise(_ window: Thing) {
    window["raised"] = Date().timeIntervalSince1970
  }
}

extension Thing {
  public var layer: Int { Int(number("layer") ?? (role == "AXMenu" ? 101 : 0)) }

  public var isClosedMenu: Bool { role == "AXMenu" && !flag("open") }

  public var isOnScreen: Bool {
    !lineage.contains { $0.flag("AXMinimized") || $0.flag("AXHidden") || $0.flag("otherSpace") || $0.flag("closed") }
  }

  /// What the window server has for it, which can be more than Accessibility says.
  public var serverFrame: CGRect {
    let margin = CGFloat(number("margin") ?? 0)
    return (frame ?? .zero).insetBy(dx: -margin, dy: -margin)
  }

  /// The process that draws its window, which for a Save panel is not the app's.
  public var windowOwner: pid_t { number("windowOwner").map { pid_t($0) } ?? pid }
}
