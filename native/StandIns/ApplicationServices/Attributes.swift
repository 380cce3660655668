import CoreGraphics
import SimulatedDesktop

extension Simulation {
  /// Those that follow from the desktop's shape are worked out; the rest are the file's.
  func attribute(_ name: String, of thing: Thing) -> AnyObject? {
    func one(_ thing: Thing?) -> AnyObject? { thing.map { AXUIElement($0) } }
    func many(_ things: [Thing]) -> AnyObject { NSArray(array: things.map { AXUIElement($0) }) }
    func children(_ role: String) -> [Thing] { thing.children.filter { $0.role == role } }
    func isListed(_ window: Thing) -> Bool { !window.flag("otherSpace") && !window.flag("closed") }

    if let link = thing[name] as? [String: String] { return one(link["ref"].flatMap(self.thing)) }
    if thing[name] is NSNull { return nil }
    if name == thing.text("childrenIn") { return many(thing.children) }
    let isInFront = thing.app === frontApp
    let showsFocus = isInFront || thing.app?.flag("focusesOnlyInFront") != true

    switch name {
    case "AXChildren":
      defer { countRead(ofChildren: thing) }
      let modal = thing.role == "AXWebArea" ? thing.descendants.first { $0.flag("prunesPage") } : nil
      return many(thing["childrenIn"] == nil ? modal.map { [$0] } ?? thing.children.filter(isListed) : [])
    case "AXFocused" where thing.flag("claimsFocus"): return NSNumber(value: true)
    case "AXFocused" where !showsFocus: return NSNumber(value: false)
    case "AXEnabled" where thing.flag("needsFront") && !isInFront: return NSNumber(value: false)
    case "AXURL" where thing[name] is String: return thing.text(name).flatMap { NSURL(string: $0) }
    case "AXSelectedTextMarkerRange": return thing["selectedText"].map { _ in NSObject() }
    case "AXParent": return thing.role == "AXApplication" ? nil : one(thing.parent)
    case "AXWindow": return one(thing.lineage.dropFirst().first { $0.role == name })
    case "AXPosition": return shownFrame(of: thing).map { AXValue(.cgPoint, $0.origin) }
    case "AXSize": return shownFrame(of: thing).map { AXValue(.cgSize, $0.size) }
    case "AXFocusedApplication":
      return one(frontApp.map { keyWindow(of: $0).flatMap { app(pid: $0.windowOwner) } ?? $0 })
    case "AXFrontmost": return NSNumber(value: thing === frontApp)
    case "AXWindows": return many(ordered(children("AXWindow").filter(isListed)))
    case "AXMainWindow": return one(mainWindow(of: thing))
    case "AXFocusedWindow": return one(thing.flag("focusesSheets") ? keyWindow(of: thing) : mainWindow(of: thing))
    case "AXFocusedUIElement": return thing.flag("hidesFocus") || !showsFocus ? nil : one(focusedElement(of: thing))
    case "AXMenuBar": return one(children("AXMenuBar").first { !$0.flag("extras") })
    case "AXExtrasMenuBar": return one(children("AXMenuBar").first { $0.flag("extras") })
    case "AXRows": return many(children("AXRow"))
    case "AXColumns": return many(children("AXColumn"))
    case "AXVisibleRows":
      return many(children("AXRow").filter { thing.parent?.frame?.intersects($0.frame ?? .null) == true })
    case "AXHeader": return one(children("AXGroup").first)
    case "AXVerticalScrollBar": return one(children("AXScrollBar").first)
    case "AXCloseButton", "AXZoomButton": return one(thing.children.first { $0.text("AXSubrole") == name })
    case "AXValue" where thing.text("AXSubrole") == "AXSecureTextField":
      return NSString(string: String(repeating: "•", count: thing.text(name)?.count ?? 0))
    default: break
    }
    switch thing[name] {
    case let text as String: return NSString(string: text)
    case let range as [Int]: return AXValue(.cfRange, CFRange(location: range[0], length: range[1]))
    case let flag as Bool: return NSNumber(value: flag)
    default: return thing.number(name).map { NSNumber(value: $0) }
    }
  }

  private func shownFrame(of thing: Thing) -> CGRect? {
    if thing.lineage.contains(where: \.isClosedMenu) { return CGRect(x: 0, y: 900, width: 0, height: 0) }
    guard let frame = thing.frame else { return nil }
    guard let area = thing.lineage.dropFirst().first(where: { $0.flag("flattensOffscreen") })?.frame,
      !area.intersects(frame)
    else { return frame }
    return CGRect(x: frame.minX, y: frame.minY < area.minY ? area.minY : area.maxY - 1, width: frame.width, height: 1)
  }
}

func simulatedValue(_ value: CFTypeRef) -> Any {
  switch (value as? AXValue)?.value ?? value {
  case let point as CGPoint: return [Double(point.x), Double(point.y)]
  case let size as CGSize: return [Double(size.width), Double(size.height)]
  case let range as CFRange: return [range.location, range.length]
  case let elements as [AXUIElement]: return elements.map(\.id)
  case let text as String: return text
  default:
    let number = value as! NSNumber
    return String(cString: number.objCType) == "d" ? number.doubleValue : number.boolValue
  }
}
