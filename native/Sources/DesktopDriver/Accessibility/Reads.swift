import Foundation

/// Questions about one element. Each answers null where the element is gone.
enum Reads {
  struct Target: Decodable { let ref: String }

  struct Values: Decodable {
    let ref: String
    let attributes: [String]
    let maxLength: Int
  }

  struct Settable: Decodable {
    let ref: String
    let attribute: String
  }

  struct Search: Decodable {
    let ref: String
    let text: String
    let limit: Int
  }

  static func values(_ request: Values, in link: AppLink) throws -> Any {
    try ask(request.ref, in: link) {
      try $0.read(request.attributes).json(request.attributes, maxLength: request.maxLength, ref: link.ref(for:))
    }
  }

  static func actions(_ request: Target, in link: AppLink) throws -> Any {
    try ask(request.ref, in: link) { try $0.actions() }
  }

  static func isSettable(_ request: Settable, in link: AppLink) throws -> Any {
    try ask(request.ref, in: link) { try $0.isSettable(request.attribute) }
  }

  static func selectedText(_ request: Target, in link: AppLink) throws -> Any {
    try ask(request.ref, in: link) { try $0.selectedTextOfPage() }
  }

  /// Also null where the element cannot search.
  static func search(_ request: Search, in link: AppLink) throws -> Any {
    try ask(request.ref, in: link) { try $0.search(text: request.text, limit: request.limit)?.map(link.ref(for:)) }
  }

  private static func ask(_ ref: String, in link: AppLink, _ question: (Element) throws -> Any?) throws -> Any {
    guard let element = link.element(for: ref), let answer = try unlessGone({ try question(element) }) else {
      return NSNull()
    }
    return answer
  }
}
