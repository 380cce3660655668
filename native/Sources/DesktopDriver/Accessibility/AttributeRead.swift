import Foundation

/// Some attributes of one element, or null where it is gone.
struct AttributeRead: Decodable {
  let ref: String
  let attributes: [String]
  let maxLength: Int

  func run(in link: AppLink) throws -> Any {
    guard let values = try unlessGone({ try link.element(for: ref)?.read(attributes) }) else { return NSNull() }
    return values.json(attributes, maxLength: maxLength, ref: link.ref(for:))
  }
}
