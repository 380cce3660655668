import DesktopWire
import Foundation

/// A connection to a runtime whose signature and epoch have been checked.
struct Connection {
  private static let handshakeSeconds = 5.0
  private static let requestSeconds = 25.0

  let socket: UnixSocket
  let lines: LineReader
  let greeting: Data

  init(to path: String) throws {
    let client = try Signature.own()
    // The client is <app>/Contents/MacOS/desktop-tools-client.
    let ownApp = client.executable.deletingLastPathComponent().deletingLastPathComponent().deletingLastPathComponent()
    let trusted = try client.requirement(forPeer: nil, orIfAdHoc: ownApp)

    let socket = try UnixSocket.connected(to: path)
    let lines = LineReader(socket.descriptor, maxBytes: 512 * 1024 * 1024)
    let greeting = try Connection.firstLine(of: lines)
    let frame = JSON.object(from: greeting) ?? [:]
    // A runtime that turns us away hangs up, and then has no signature to check.
    if let rejection = Connection.rejection(in: frame) { throw rejection }
    guard trusted.isMet(byPeerOf: socket) else {
      throw Failure(
        "What serves \(path) does not meet: \(trusted.text)", code: "PEER_DENIED", hint: "Run: desktop doctor")
    }
    guard let epoch = (frame["hello"] as? JSONObject)?["epoch"] as? Int, epoch == Wire.epoch else {
      throw Failure(
        "The host does not speak protocol \(Wire.epoch).", code: "DESKTOP_PROTOCOL_MISMATCH",
        hint: "Run: desktop host stop")
    }
    self.socket = socket
    self.lines = lines
    self.greeting = greeting
  }

  func reply(to request: JSONObject) throws -> JSONObject {
    guard let line = JSON.data(from: ["id": 1, "request": request]) else { throw Failure("The request is not JSON.") }
    socket.giveUpWriting(afterSeconds: Int(Connection.requestSeconds))
    socket.write(line.terminated)
    switch lines.next(until: Date(timeIntervalSinceNow: Connection.requestSeconds)) {
    case .line(let answer):
      let frame = JSON.object(from: answer) ?? [:]
      if let reply = frame["reply"] as? JSONObject { return reply }
      throw Connection.rejection(in: frame) ?? Failure("The host's answer cannot be read.", code: "decodingFailed")
    case .timedOut:
      throw Failure("The host did not answer within \(Int(Connection.requestSeconds)) s.", code: "timeout")
    case .ended, .tooLong:
      throw Failure("The connection to the host ended before its answer.")
    }
  }

  private static func firstLine(of lines: LineReader) throws -> Data {
    switch lines.next(until: Date(timeIntervalSinceNow: handshakeSeconds)) {
    case .line(let line): return line
    case .timedOut: throw Failure("The host does not answer.", code: "HOST_BUSY", hint: "Run: desktop host stop")
    case .ended, .tooLong: throw Failure("The host hung up before its greeting.", code: "HOST_UNAVAILABLE")
    }
  }

  private static func rejection(in frame: JSONObject) -> Failure? {
    guard let error = frame["error"] as? JSONObject, let message = error["message"] as? String else { return nil }
    switch error["code"] as? String {
    case "peer_denied": return Failure(message, code: "PEER_DENIED", hint: "Run: desktop doctor")
    case "busy": return Failure(message, code: "HOST_BUSY", hint: "Run fewer commands at once.")
    default: return Failure(message, code: "INVALID_REQUEST")
    }
  }
}
