import DesktopDriver
import DesktopWire
import Foundation

/// Carries lines between callers and the host, and serves the host the driver. It reads no request.
final class Router {
  private let queue = DispatchQueue(label: "desktop.router", qos: .userInitiated, autoreleaseFrequency: .workItem)
  private let makeHost: () throws -> HostProcess
  private let driver = DesktopDriver()
  private let flushing = DispatchGroup()

  private var host: HostProcess?
  private var callers: [Int: LineWriter] = [:]
  private var lastChannel = 0
  private var isStopping = false

  init(makeHost: @escaping () throws -> HostProcess) {
    self.makeHost = makeHost
  }

  func start() throws {
    try queue.sync { try runningHost() }.waitUntilReady()
  }

  /// Returns once the requests under way are answered and the answers are written.
  func stop() {
    let draining: HostProcess? = queue.sync {
      isStopping = true
      return host
    }
    draining?.drain()
    _ = flushing.wait(timeout: .now() + .seconds(5))
  }

  /// Gives the caller's channel. A dead host is replaced only here, so one that cannot start is not retried in a loop.
  func open(_ caller: LineWriter) throws -> Int {
    try queue.sync {
      if isStopping { throw Failure("The host is stopping.") }
      let host = try runningHost()
      lastChannel += 1
      callers[lastChannel] = caller
      host.send(["channel": lastChannel, "open": true])
      return lastChannel
    }
  }

  func forward(_ line: Data, from channel: Int) {
    // Only an async block gets an autorelease pool. The wait keeps a fast writer from piling up lines.
    queue.async {
      guard self.callers[channel] != nil else { return }
      self.host?.send(["channel": channel, "line": String(decoding: line, as: UTF8.self)])
    }
    queue.sync {}
  }

  func close(_ channel: Int) {
    queue.async {
      guard let caller = self.callers.removeValue(forKey: channel) else { return }
      caller.finish()
      self.host?.send(["channel": channel, "close": true])
    }
  }

  private func runningHost() throws -> HostProcess {
    if let host { return host }
    let started = try makeHost()
    started.read(on: queue, onFrame: { self.take($0, from: started) }, onEnd: { self.hostEnded() })
    host = started
    return started
  }

  private func take(_ frame: JSONObject, from host: HostProcess) {
    if let call = frame["call"] as? Int, let method = frame["method"] as? String {
      driver.handle(method: method, params: frame["params"] as? JSONObject ?? [:]) { result in
        Router.answer(call, with: result, to: host)
      }
    } else if let channel = frame["channel"] as? Int, let line = frame["line"] as? String {
      callers[channel]?.send(Data(line.utf8))
    }
  }

  private static func answer(_ call: Int, with result: Result<Any, DriverError>, to host: HostProcess) {
    switch result {
    case .success(let value):
      if host.send(["call": call, "result": value]) { return }
      host.send(["call": call, "error": Failure("The driver's answer does not fit in JSON.").json])
    case .failure(let error):
      host.send(["call": call, "error": error.json])
    }
  }

  /// Its callers are cut off, and so learn that what they had asked has an unknown outcome.
  private func hostEnded() {
    host = nil
    driver.hostHasGone()
    for caller in callers.values { caller.finish(in: flushing) }
    callers = [:]
  }
}
