import Foundation

/// Delivers posted events: the pointer's to what is on top, keys to the app in front.
extension Simulation {
  private var mayPostEvents: Bool { isGranted("accessibility") || isGranted("eventSynthesizing") }

  public func receivePointer(_ kind: String, at point: CGPoint, _ fields: [String: Any]) {
    guard mayPostEvents else { return }
    desktop["pointer"] = [Double(point.x), Double(point.y)]
    if kind == "button" { desktop["buttonDown\(fields["button"]!)"] = fields["down"] }
    let window = window(at: point)
    let target = window.map { element(at: point, in: $0) }
    log(kind, fields.merging(["x": Double(point.x), "y": Double(point.y), "id": target?.id ?? "desktop"]) { $1 })
    guard let window, let target else { return }
    if kind == "wheel", let area = target.lineage.first(where: { $0.role == "AXScrollArea" }) {
      area["scrolled"] = max(0, (area.number("scrolled") ?? 0) - 10 * Double(fields["dy"] as! Int))
    }
    guard kind == "button", fields["button"] as? Int == 0 else { return }
    if fields["down"] as? Bool == true {
      if window.layer != 25 { desktop["front"] = window.app?.id }
      desktop["pressed"] = target.id
      raise(window)
      if target.texts("settable").contains("AXFocused") { assign("AXFocused", true, to: target) }
      tell(target, "mouseDown", fields["clicks"] ?? 1)
    } else if desktop.text("pressed") == target.id, target.texts("actions").contains("AXPress") {
      log("click", ["id": target.id])
      react(to: "AXPress", on: target)
    }
  }

  public func receiveKey(code: Int, down: Bool, modifiers: [String], text: String?) {
    guard mayPostEvents, desktop["secureInput"] == nil else { return }
    let field = frontApp.flatMap(focusedElement)
    var fields: [String: Any] = ["code": code, "down": down, "modifiers": modifiers, "id": field?.id ?? "desktop"]
    fields["text"] = text
    log("key", fields)
    guard down, let receiver = field ?? frontApp.flatMap(keyWindow) else { return }
    let named = [36: "enter", 48: "tab", 53: "escape"][code]
    if let field, field.role == "AXTextField", named == "enter" || named == "tab" { endEditing(field) }
    if let key = named ?? (modifiers.contains("command") ? keyMap("command")[code] : nil) {
      tell(receiver, (modifiers + [key]).joined(separator: "+"))
    }
    guard let field, field.texts("settable").contains("AXSelectedTextRange") else { return }
    if field.role == "AXTextField" && named != nil { return named == "tab" ? focusField(after: field) : () }
    if code == 51 { return deleteBackward(in: field) }
    if modifiers == ["command"] && keyMap("command")[code] == "a" {
      field["AXSelectedTextRange"] = [0, (field.text("AXValue") ?? "").utf16.count]
      return
    }
    let pasted = modifiers == ["command"] && keyMap("command")[code] == "v" ? pasteboardText : nil
    let typed = modifiers.allSatisfy { $0 == "shift" } ? text ?? [36: "\n", 48: "\t", 49: " "][code] : nil
    let plain = modifiers.isEmpty ? keyMap("plain")[code] : nil
    let startsSentence = field.flag("capitalises") && field.text("AXValue") == ""
    if let inserted = pasted ?? (typed ?? plain).map({ startsSentence ? $0.uppercased() : $0 }) {
      insert(inserted, into: field)
    }
  }

  /// Key code to character, for "plain", "shift", "command" or "latin".
  public func keyMap(_ name: String) -> [Int: String] {
    let keys = (desktop["layout"] as? [String: [String]])?[name] ?? []
    return Dictionary(uniqueKeysWithValues: keys.enumerated().filter { !$1.isEmpty }.map { ($0, $1) })
  }

  /// Each item maps its types to base64.
  public var pasteboard: [[String: String]] { desktop["pasteboard"] as? [[String: String]] ?? [] }

  private var pasteboardText: String? {
    let data = pasteboard.first?["public.utf8-plain-text"].flatMap { Data(base64Encoded: $0) }
    return data.map { String(decoding: $0, as: UTF8.self) }
  }

  /// As in AppKit, the field that gets the focus has all of its text selected.
  private func focusField(after field: Thing) {
    let fields = (field.window?.descendants ?? []).filter { $0.role == "AXTextField" && $0.window === field.window }
    guard let index = fields.firstIndex(where: { $0 === field }) else { return }
    let next = fields[(index + 1) % fields.count]
    assign("AXFocused", true, to: next)
    next["AXSelectedTextRange"] = [0, (next.text("AXValue") ?? "").utf16.count]
  }

  private func deleteBackward(in field: Thing) {
    if let range = field["AXSelectedTextRange"] as? [Int], range[0] > 0, range[1] == 0 {
      field["AXSelectedTextRange"] = [range[0] - 1, 1]
    }
    insert("", into: field)
  }

  private func insert(_ text: String, into field: Thing) {
    var units = Array((field.text("AXValue") ?? "").utf16)
    let range = field["AXSelectedTextRange"] as? [Int] ?? [units.count, 0]
    let start = min(range[0], units.count)
    units.replaceSubrange(start..<min(start + range[1], units.count), with: text.utf16)
    field["AXSelectedTextRange"] = [start + text.utf16.count, 0]
    let value = String(decoding: units, as: UTF16.self)
    assign("AXValue", value, to: field)
    log("edit", ["id": field.id, "value": value])
    field["edited"] = true
    tell(field, "edit", value)
  }
}
