import Foundation

/// Delivers posted events: the pointer's to what is on top, keys to the app in front.
extension Simulation {
  public func receivePointer(_ kind: String, at point: CGPoint, _ fields: [String: Any]) {
    guard isGranted("eventSynthesizing") else { return }
    let window = window(at: point)
    let target = window.map { element(at: point, in: $0) }
    log(kind, fields.merging(["x": Double(point.x), "y": Double(point.y), "id": target?.id ?? "desktop"]) { $1 })
    guard let window, let target else { return }
    if kind == "wheel", let area = target.lineage.first(where: { $0.role == "AXScrollArea" }) {
      area["scrolled"] = max(0, (area.number("scrolled") ?? 0) - 10 * Double(fields["dy"] as! Int))
    }
    guard kind == "button", fields["button"] as? Int == 0 else { return }
    if fields["down"] as? Bool == true {
      desktop["front"] = window.app?.id
      desktop["pressed"] = target.id
      raise(window)
      if target.texts("settable").contains("AXFocused") { assign("AXFocused", true, to: target) }
    } else if desktop.text("pressed") == target.id, target.texts("actions").contains("AXPress") {
      log("click", ["id": target.id])
      react(to: "AXPress", on: target)
    }
  }

  public func receiveKey(code: Int, down: Bool, modifiers: [String], text: String?) {
    guard isGranted("eventSynthesizing"), desktop["secureInput"] == nil else { return }
    let field = frontApp.flatMap(focusedElement)
    var fields: [String: Any] = ["code": code, "down": down, "modifiers": modifiers, "id": field?.id ?? "desktop"]
    fields["text"] = text
    log("key", fields)
    guard down, let field, field.texts("settable").contains("AXSelectedTextRange") else { return }
    if code == 51 { return deleteBackward(in: field) }
    if modifiers == ["command"] && keyMap("command")[code] == "a" {
      field["AXSelectedTextRange"] = [0, (field.text("AXValue") ?? "").utf16.count]
      return
    }
    let pasted = modifiers == ["command"] && keyMap("command")[code] == "v" ? pasteboardText : nil
    let typed = modifiers.allSatisfy { $0 == "shift" } ? text ?? [36: "\n", 48: "\t", 49: " "][code] : nil
    let plain = modifiers.isEmpty ? keyMap("plain")[code] : nil
    if let inserted = pasted ?? typed ?? plain { insert(inserted, into: field) }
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
  }
}
