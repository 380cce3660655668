import DesktopWire
import Foundation

/// Starts and stops servers one after another, without ever blocking its caller.
final class Lifecycle {
  private let work = DispatchQueue(label: "desktop.lifecycle", qos: .userInitiated)
  private var server: Server?

  private let lock = NSLock()
  private var current: JSONObject = ["state": "stopped"]
  private var lastChange = 0

  var status: JSONObject {
    lock.withLock { current }
  }

  func start(socket: String, client: String) {
    replaceServer(meanwhile: "starting", then: "ready") { try Server(path: socket, client: client) }
  }

  func stop() {
    replaceServer(meanwhile: "stopping", then: "stopped") { nil }
  }

  private func replaceServer(meanwhile: String, then reached: String, with make: @escaping () throws -> Server?) {
    lock.withLock {
      current = ["state": meanwhile]
      lastChange += 1
      let change = lastChange
      work.async {
        let status = self.replace(with: make, reaching: reached)
        // A start or stop that was asked for since then decides the state.
        self.lock.withLock { if self.lastChange == change { self.current = status } }
      }
    }
  }

  private func replace(with make: () throws -> Server?, reaching state: String) -> JSONObject {
    server?.stop()
    server = nil
    do {
      server = try make()
      return ["state": state]
    } catch {
      let failure = Failure(from: error)
      return ["state": "error", "error": [failure.message, failure.hint].compactMap { $0 }.joined(separator: " ")]
    }
  }
}
