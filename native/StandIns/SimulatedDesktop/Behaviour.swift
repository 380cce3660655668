import Foundation

/// What simulated controls do by themselves. The file adds to it with `on`.
extension Simulation {
  public func perform(_ action: String, on thing: Thing) {
    log("action", ["id": thing.id, "action": action])
    react(to: action, on: thing)
  }

  func react(to action: String, on thing: Thing) {
    guard thing["AXEnabled"] == nil || thing.flag("AXEnabled") else { return }
    let submenu = thing.children.first { $0.role == "AXMenu" } ?? thing.describedChildren.first { $0.role == "AXMenu" }
    switch (action, thing.role) {
    case ("AXPress", _) where submenu != nil:
      submenu?["absent"] = false
      submenu?["open"] = true
    case ("AXPress", "AXMenuItem"):
      if let button = thing.parent?.parent, button.role == "AXPopUpButton" {
        assign("AXValue", thing["AXTitle"]!, to: button)
      }
      closeMenus(around: thing)
    case ("AXCancel", "AXMenu"): closeMenus(around: thing)
    case ("AXPress", "AXCheckBox"): assign("AXValue", thing.flag("AXValue") ? 0 : 1, to: thing)
    case ("AXPress", "AXRadioButton"):
      for other in thing.parent?.children ?? [] where other.role == thing.role { other["AXValue"] = 0 }
      assign("AXValue", 1, to: thing)
    case ("AXPress", "AXButton") where thing.text("AXSubrole") == "AXCloseButton": thing.window?["absent"] = true
    case ("AXIncrement", _), ("AXDecrement", _):
      assign("AXValue", (thing.number("AXValue") ?? 0) + (action == "AXIncrement" ? 1 : -1), to: thing)
    case ("AXRaise", _): raise(thing)
    case ("AXScrollToVisible", _):
      guard let area = thing.lineage.first(where: { $0.role == "AXScrollArea" }) else { break }
      area["scrolled"] = (area.number("scrolled") ?? 0) + Double(thing.frame!.midY - area.frame!.midY)
    default: break
    }
    apply(effect(of: action, on: thing)["set"])
  }

  public func effect(of action: String, on thing: Thing) -> [String: Any] {
    (thing["on"] as? [String: [String: Any]])?[action] ?? [:]
  }

  public func assign(_ name: String, _ value: Any, to thing: Thing) {
    log("set", ["id": thing.id, "attribute": name, "value": value])
    switch name {
    case "AXFrontmost":
      desktop["front"] = thing.id
      mainWindow(of: thing)?["otherSpace"] = false
    case "AXMain": raise(thing)
    case "AXPosition":
      let (to, from, moved) = (value as! [Double], thing.frame!, thing["moved"] as? [Double] ?? [0, 0])
      thing["moved"] = [moved[0] + to[0] - Double(from.minX), moved[1] + to[1] - Double(from.minY)]
    case "AXSize": thing["frame"] = Array((thing["frame"] as! [Double]).prefix(2)) + (value as! [Double])
    case "AXFocused":
      for other in thing.window?.descendants ?? [] where other.flag("AXFocused") { other["AXFocused"] = false }
      thing[name] = value
    case "AXSelectedRows", "AXSelectedChildren":
      for row in thing.children where row["AXSelected"] != nil {
        row["AXSelected"] = (value as! [String]).contains(row.id)
      }
    case "AXValue" where thing.role == "AXScrollBar":
      let area = thing.parent!
      area["scrolled"] = (value as! Double) * Double(area.children[0].frame!.height - area.frame!.height)
      thing[name] = value
    default: thing[name] = value
    }
    apply(effect(of: name, on: thing)["set"])
  }

  /// A pop-up button's menu exists only while it is open.
  private func closeMenus(around thing: Thing) {
    for menu in thing.lineage where menu.role == "AXMenu" {
      menu["open"] = false
      if menu.parent?.role.hasPrefix("AXMenu") == false { menu["absent"] = true }
    }
  }
}

extension Simulation {
  /// Web content comes some reads after it is first asked for.
  public func hasten(childrenOf thing: Thing) {
    for child in thing.describedChildren where !child.flag("absent") {
      if let reads = child.number("lateReads"), reads > 0 { child["lateReads"] = reads - 1 }
    }
  }
}
