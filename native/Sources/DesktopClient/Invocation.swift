import DesktopWire
import Foundation

/// One run of a verb: from arguments and stdin to a request, and from its reply to the envelope.
struct Invocation {
  static let usage = Failure(
    """
    Usage: desktop-tools-client <socket> apps | windows <pid> \
    | inspect <pid> <window> <absolute-png-path> [accessibility|pixels] \
    | action | management | launch | open | menu | menus | clipboard | relay
    """)

  let socket: String
  let verb: String
  let operands: [String]

  func run() throws -> JSONObject {
    switch (verb, operands.count) {
    case ("apps", 0):
      return envelope(try ask(["op": "apps"]))
    case ("windows", 1):
      return envelope(try ask(["op": "windows", "pid": try number(0, upTo: Int(Int32.max))]))
    case ("inspect", 3), ("inspect", 4):
      return try inspect()
    default:
      guard operands.isEmpty, let reading = Verb.all[verb] else { throw Invocation.usage }
      return try send(by: reading)
    }
  }

  private func inspect() throws -> JSONObject {
    let mode = operands.count == 4 ? operands[3] : "accessibility"
    guard operands[2].hasPrefix("/"), ["accessibility", "pixels"].contains(mode) else { throw Invocation.usage }
    let pid = try number(0, upTo: Int(Int32.max))
    let window = try number(1, upTo: Int(UInt32.max))
    var data = try ask(["op": "inspect", "pid": pid, "window": window, "mode": mode])
    let image = data.removeValue(forKey: "image") as? JSONObject
    if let base64 = image?["data"] as? String, let png = Data(base64Encoded: base64) {
      umask(0o077)
      try png.write(to: URL(fileURLWithPath: operands[2]))
    }
    return envelope(data)
  }

  private func send(by reading: Verb) throws -> JSONObject {
    let request: JSONObject
    do {
      request = try reading.readRequest()
    } catch let failure as Failure where reading.refuses {
      let error = Failure(failure.message, code: "INVALID_REQUEST").json
      return envelope(["outcome": "refused", "action": verb, "requires_fresh_observation": false, "error": error])
    }
    var data = try ask(request)
    if data["snapshot_id"] == nil, let snapshot = request["snapshot"] { data["snapshot_id"] = snapshot }
    return envelope(data)
  }

  /// Throws for a read that failed. An action has an outcome, whatever became of it.
  private func ask(_ request: JSONObject) throws -> JSONObject {
    let reply = try connect().reply(to: request)
    guard reply["outcome"] == nil, let error = reply["error"] as? JSONObject else { return reply }
    throw Failure(
      error["message"] as? String ?? "", code: error["code"] as? String ?? "DESKTOP_ERROR",
      hint: error["hint"] as? String)
  }

  /// The verbs have only two codes for a failed handshake.
  private func connect() throws -> Connection {
    do {
      return try Connection(to: socket)
    } catch let failure as Failure where failure.code != "DESKTOP_PROTOCOL_MISMATCH" {
      throw Failure(failure.message, hint: failure.hint)
    }
  }

  private func envelope(_ reply: JSONObject) -> JSONObject {
    var data = reply
    var envelope: JSONObject = ["success": true]
    if let receipt = data.removeValue(forKey: "target_receipt") { envelope["target_receipt"] = receipt }
    envelope["data"] = data
    return envelope
  }

  private func number(_ index: Int, upTo most: Int) throws -> Int {
    guard let value = Int(operands[index]), (1...most).contains(value) else { throw Invocation.usage }
    return value
  }
}
