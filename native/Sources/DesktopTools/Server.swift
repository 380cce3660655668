import DesktopWire
import Foundation

/// Listens on the socket and lets through only callers with the client's signature.
final class Server {
  private let path: String
  private let admitted: Requirement
  private let router: Router
  private let queue = DispatchQueue(label: "desktop.listener", qos: .userInitiated, autoreleaseFrequency: .workItem)
  private let arrivals: DispatchSourceRead
  private var connections = 0

  /// Returns once the host is ready. The socket exists from then on.
  init(path: String, client: String) throws {
    let app = try Signature.own()
    let ownClient = app.executable.deletingLastPathComponent().appendingPathComponent("desktop-tools-client")
    let admitted = try app.requirement(forPeer: client, orIfAdHoc: ownClient)
    try Server.clear(path)

    let router = Router { try HostProcess(executable: HostProcess.executable(for: app), socket: path) }
    try router.start()
    let listener: UnixSocket
    do {
      listener = try UnixSocket.listening(at: path)
    } catch {
      router.stop()
      throw error
    }

    self.path = path
    self.admitted = admitted
    self.router = router
    arrivals = DispatchSource.makeReadSource(fileDescriptor: listener.descriptor, queue: queue)
    arrivals.setEventHandler { [weak self] in
      while let caller = listener.next() { self?.receive(caller) }
    }
    // The descriptor must stay open until the source has let go of it.
    arrivals.setCancelHandler { withExtendedLifetime(listener) {} }
    arrivals.resume()
  }

  func stop() {
    unlink(path)
    arrivals.cancel()
    router.stop()
  }

  /// Makes the folder, and removes a socket that a dead server left. Any other file stays.
  private static func clear(_ path: String) throws {
    try UnixSocket.checkLength(of: path)
    let files = FileManager.default
    try files.createDirectory(
      at: URL(fileURLWithPath: path).deletingLastPathComponent(), withIntermediateDirectories: true,
      attributes: [.posixPermissions: 0o700])
    var found = stat()
    guard lstat(path, &found) == 0 else { return }
    guard found.st_mode & S_IFMT == S_IFSOCK else { throw Failure("\(path) exists and is not a socket.") }
    guard (try? UnixSocket.connected(to: path)) == nil else { throw Failure("Another process serves \(path).") }
    unlink(path)
  }

  private func receive(_ socket: UnixSocket) {
    let caller = LineWriter(socket)
    guard connections < Wire.connections else {
      return reject(caller, "busy", "The host already has \(Wire.connections) connections.")
    }
    connections += 1
    Thread.detachNewThread {
      self.serve(socket, caller)
      self.queue.async { self.connections -= 1 }
    }
  }

  private func serve(_ socket: UnixSocket, _ caller: LineWriter) {
    guard admitted.isMet(byPeerOf: socket) else {
      return reject(caller, "peer_denied", "The host admits only a client that meets: \(admitted.text)")
    }
    guard let channel = try? router.open(caller) else { return caller.finish() }
    defer { router.close(channel) }

    let lines = LineReader(socket.descriptor, maxBytes: Wire.requestBytes)
    var event = lines.next()
    while case .line(let line) = event {
      router.forward(line, from: channel)
      event = lines.next()
    }
    if event == .tooLong {
      reject(caller, "bad_request", "A request can have at most \(Wire.requestBytes) bytes.")
    }
  }

  private func reject(_ caller: LineWriter, _ code: String, _ message: String) {
    caller.send(["id": NSNull(), "error": ["code": code, "message": message]])
    caller.finish()
  }
}
