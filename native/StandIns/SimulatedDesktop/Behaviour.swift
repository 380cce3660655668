import Foundation

/// What simulated controls do by themselves. The file adds to it with `on`.
extension Simulation {
  public func perform(_ action: String, on thing: Thing) {
    log("action", ["id": thing.id, "action": action])
    if !thing.flag("needsClick") { react(to: action, on: thing) }
  }

  func react(to action: String, on thing: Thing) {
    guard thing["AXEnabled"] == nil || thing.flag("AXEnabled") else { return }
    guard !thing.flag("needsFront") || thing.app === frontApp else { return }
    tell(thing, action)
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

  /// Hands an event to the app's script, if it has one. The app answers nothing more until that has handled it.
  func tell(_ thing: Thing, _ what: String, _ value: Any = NSNull()) {
    guard let app = thing.app, app.flag("scripted") else { return }
    let turn = Int(DispatchTime.now().uptimeNanoseconds / 1000)
    app["awaits"] = turn
    log("told", ["app": app.id, "turn": turn, "id": thing.id, "what": what, "value": value])
  }

  /// A field hands over what was typed only now.
  func endEditing(_ field: Thing) {
    if field.flag("edited") { tell(field, "commit", field.text("AXValue") ?? "") }
    field["edited"] = false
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
      for other in thing.window?.descendants ?? [] where other.flag("AXFocused") && other !== thing {
        other["AXFocused"] = false
        endEditing(other)
      }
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
    tell(thing, name, value)
  }

  /// A pop-up button's menu exists only while it is open.
  private func closeMenus(around thing: Thing) {
    for menu in thing.lineage where menu.role == "AXMenu" {
      menu["open"] = false
      if menu.parent?.role.hasPrefix("AXMenu") == false { menu["absent"] = true }
    }
  }

  /// An app builds a row that is out of view when it is first read, which is slow.
  public func noteRead(of row: Thing) {
    guard row.role == "AXRow", let ms = row.parent?.number("buildsRowsInMs"), !row.flag("built"),
      row.parent?.parent?.frame?.intersects(row.frame!) == false
    else { return }
    row["built"] = true
    count(call: "BuildRow")
    usleep(UInt32(ms * 1000))
  }

  /// Web content comes some reads after it is first asked for.
  public func countRead(ofChildren thing: Thing) {
    for child in thing.describedChildren where !child.flag("absent") {
      if let reads = child.number("lateReads"), reads > 0 { child["lateReads"] = reads - 1 }
    }
  }
}
