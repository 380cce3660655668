import ApplicationServices
import Foundation

/// The answer to one batched read. A missing attribute's slot holds an error value, so each type is checked.
struct Attributes {
  var values: [String: AnyObject]

  var role: String? { text("AXRole") }

  var frame: CGRect? {
    var origin = CGPoint.zero
    var size = CGSize.zero
    guard let position = boxed("AXPosition"), AXValueGetValue(position, .cgPoint, &origin),
      let extent = boxed("AXSize"), AXValueGetValue(extent, .cgSize, &size),
      (origin.x + origin.y + size.width + size.height).isFinite
    else { return nil }
    return CGRect(origin: origin, size: size)
  }

  func text(_ name: String) -> String? {
    guard let value = values[name] else { return nil }
    return value as? String ?? (value as? NSAttributedString)?.string
  }

  /// Finder names a file by its number, which this turns into its path.
  func url(_ name: String) -> URL? {
    guard let url = values[name] as? NSURL else { return nil }
    return url.filePathURL ?? url.absoluteURL
  }

  func flag(_ name: String) -> Bool { (values[name] as? NSNumber)?.boolValue == true }

  func element(_ name: String) -> Element? { values[name].flatMap(Self.element) }

  func elements(_ name: String) -> [Element] { (values[name] as? [AnyObject] ?? []).compactMap(Self.element) }

  /// Text, numbers (booleans too), URLs, ranges and single elements. Longer text is cut to `maxLength` UTF-16 units.
  func json(_ names: [String], maxLength: Int, ref: (Element) -> String) -> [String: Any] {
    var json: [String: Any] = [:]
    for name in names {
      var range = CFRange(location: 0, length: 0)
      if let box = boxed(name) {
        guard AXValueGetType(box) == .cfRange, AXValueGetValue(box, .cfRange, &range) else { continue }
        json[name] = ["location": range.location, "length": range.length]
      } else if let element = element(name) {
        json[name] = ["ref": ref(element)]
      } else if let text = text(name) ?? url(name)?.absoluteString {
        // Decoding also mends half a surrogate pair, which JSON cannot carry.
        json[name] = String(decoding: Array(text.utf16.prefix(maxLength)), as: UTF16.self)
      } else if let number = (values[name] as? NSNumber)?.doubleValue, number.isFinite {
        json[name] = number
      }
    }
    if let frame { json["frame"] = frame.json }
    return json
  }

  private func boxed(_ name: String) -> AXValue? {
    guard let value = values[name], CFGetTypeID(value) == AXValueGetTypeID() else { return nil }
    return (value as! AXValue)
  }

  private static func element(_ value: AnyObject) -> Element? {
    CFGetTypeID(value) == AXUIElementGetTypeID() ? Element(raw: value as! AXUIElement) : nil
  }
}
