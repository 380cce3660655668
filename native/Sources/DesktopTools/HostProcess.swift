import DesktopWire
import Foundation

/// One run of `desktop host run --pipes`. The frames are described in cli/host/server/pipes.ts.
final class HostProcess {
  /// The host gets no other variable: one such as `DYLD_INSERT_LIBRARIES` would run other code in it.
  private static let inherited: Set<String> = ["HOME", "USER", "LOGNAME", "TMPDIR", "DESKTOP_HOME"]
  private static let startSeconds = 30

  private let process = Process()
  private let input: LineWriter
  private let output: UnixSocket
  private let startedOrEnded = DispatchSemaphore(value: 0)
  private let ended = DispatchSemaphore(value: 0)
  private var isReady = false

  /// The `desktop` executable in the app's bundle. It gets the app's powers, so it needs the app's team.
  static func executable(for app: Signature) throws -> URL {
    let folder = app.executable.deletingLastPathComponent()
    let contents = folder.deletingLastPathComponent()
    let folders = [contents.appendingPathComponent("Frameworks"), contents.appendingPathComponent("Helpers"), folder]
    let places = folders.map { $0.appendingPathComponent("desktop") }
    guard let found = places.first(where: { FileManager.default.isExecutableFile(atPath: $0.path) }) else {
      throw Failure("The desktop executable is in none of \(folders.map(\.path).joined(separator: ", ")).")
    }
    if let team = app.team, try !Requirement(team: team).isMet(byFileAt: found) {
      throw Failure("\(found.path) is not signed by team \(team).", hint: "Install the app again.")
    }
    return found
  }

  init(executable: URL, socket: String) throws {
    // Sockets, since only they can be written without the risk of SIGPIPE.
    let (ourInput, theirInput) = try UnixSocket.pair()
    let (ourOutput, theirOutput) = try UnixSocket.pair()
    input = LineWriter(ourInput)
    output = ourOutput

    var environment = ProcessInfo.processInfo.environment.filter { HostProcess.inherited.contains($0.key) }
    environment["PATH"] = "/usr/bin:/bin:/usr/sbin:/sbin"
    environment["DESKTOP_SOCKET"] = socket
    process.environment = environment
    process.executableURL = executable
    process.arguments = ["host", "run", "--pipes"]
    process.currentDirectoryURL = URL(fileURLWithPath: "/")
    process.qualityOfService = .userInitiated
    process.standardInput = FileHandle(fileDescriptor: theirInput.descriptor, closeOnDealloc: false)
    process.standardOutput = FileHandle(fileDescriptor: theirOutput.descriptor, closeOnDealloc: false)
    try withExtendedLifetime((theirInput, theirOutput)) { try process.run() }
  }

  /// Both handlers run on `queue`, and `onEnd` after the last frame.
  func read(on queue: DispatchQueue, onFrame: @escaping (JSONObject) -> Void, onEnd: @escaping () -> Void) {
    Thread.detachNewThread {
      let lines = LineReader(self.output.descriptor)
      while case .line(let line) = lines.next() {
        queue.async {
          guard let frame = JSON.object(from: line) else { return }
          if frame["ready"] == nil { return onFrame(frame) }
          self.isReady = true
          self.startedOrEnded.signal()
        }
      }
      queue.async {
        self.input.finish()
        onEnd()
        self.startedOrEnded.signal()
        self.ended.signal()
      }
    }
  }

  @discardableResult
  func send(_ frame: JSONObject) -> Bool {
    input.send(frame)
  }

  func waitUntilReady() throws {
    guard startedOrEnded.wait(timeout: .now() + .seconds(HostProcess.startSeconds)) == .success else {
      kill(process.processIdentifier, SIGKILL)
      throw Failure("The host did not start within \(HostProcess.startSeconds) s.")
    }
    guard isReady else { throw Failure("The host ended as it started.") }
  }

  /// Returns once the host has answered the requests under way and ended.
  func drain() {
    send(["drain": true])
    if ended.wait(timeout: .now() + .seconds(Wire.deadlineSeconds + 5)) == .timedOut {
      kill(process.processIdentifier, SIGKILL)
      ended.wait()
    }
  }
}
