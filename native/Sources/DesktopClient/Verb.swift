import DesktopWire
import Foundation

/// A verb that reads its request from stdin.
struct Verb {
  private static let kib = 1024

  static let all: [String: Verb] = [
    "action": Verb(
      ops: ["click", "scroll", "drag", "type", "insert", "select", "key"], maxBytes: 64 * kib, refuses: false),
    "management": Verb(
      ops: ["activate", "quit", "focus", "minimize", "restore", "close", "move", "resize"], maxBytes: 16 * kib,
      refuses: true),
    "launch": Verb(ops: ["launch"], maxBytes: 16 * kib, refuses: true),
    "open": Verb(ops: ["open"], maxBytes: 16 * kib, refuses: true),
    "menu": Verb(ops: ["menu"], maxBytes: 4 * kib, refuses: true),
    "menus": Verb(ops: ["menus"], maxBytes: 4 * kib, refuses: false),
    "clipboard": Verb(ops: ["clipboard-read", "clipboard-write"], maxBytes: 64 * kib, refuses: false),
  ]

  let ops: [String]
  let maxBytes: Int
  /// Whether input that is no request is a refused action rather than a failure.
  let refuses: Bool

  func readRequest() throws -> JSONObject {
    let imageBytes = ops.contains("clipboard-write") ? Wire.requestBytes : maxBytes
    var input = Data()
    while input.count <= imageBytes, let more = try FileHandle.standardInput.read(upToCount: 64 * Verb.kib),
      !more.isEmpty
    {
      input.append(more)
    }
    guard input.count <= imageBytes else { throw Failure("The request is over \(imageBytes) bytes.") }
    guard let request = JSON.object(from: input), let op = request["op"] as? String, ops.contains(op) else {
      throw Failure("Stdin must hold a JSON object whose op is one of: \(ops.joined(separator: ", ")).")
    }
    guard input.count <= maxBytes || request["image"] != nil else {
      throw Failure("The request is over \(maxBytes) bytes.")
    }
    return request
  }
}
