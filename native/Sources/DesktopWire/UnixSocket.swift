import Foundation
import Security  // On Linux its stand-in gives SOCK_STREAM the type that it has on macOS.

/// Owns one descriptor of a Unix stream socket, which closes with its last reference.
public final class UnixSocket {
  /// `sun_path` has 104 bytes on macOS, one of them the NUL.
  public static let maxPathBytes = 103

  public let descriptor: Int32

  private init(owning descriptor: Int32) throws {
    guard descriptor >= 0 else { throw UnixSocket.failure("open a socket") }
    self.descriptor = descriptor
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    // macOS starts with 8 KiB, which makes a screenshot hundreds of writes.
    var size: Int32 = 256 * 1024
    _ = setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &size, socklen_t(MemoryLayout<Int32>.size))
    _ = setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &size, socklen_t(MemoryLayout<Int32>.size))
  }

  deinit {
    _ = close(descriptor)
  }

  public static func connected(to path: String) throws -> UnixSocket {
    let made = try UnixSocket(owning: socket(AF_UNIX, SOCK_STREAM, 0))
    guard try withAddress(path, { connect(made.descriptor, $0, $1) }) == 0 else {
      throw failure("connect to \(path)", code: "HOST_UNAVAILABLE")
    }
    return made
  }

  /// Only its owner can connect. It never blocks in `next`.
  public static func listening(at path: String) throws -> UnixSocket {
    let made = try UnixSocket(owning: socket(AF_UNIX, SOCK_STREAM, 0))
    guard try withAddress(path, { bind(made.descriptor, $0, $1) }) == 0,
      chmod(path, 0o600) == 0,
      fcntl(made.descriptor, F_SETFL, O_NONBLOCK) == 0,
      listen(made.descriptor, Int32(Wire.connections)) == 0
    else { throw failure("listen at \(path)") }
    return made
  }

  public static func pair() throws -> (UnixSocket, UnixSocket) {
    var ends: [Int32] = [-1, -1]
    _ = socketpair(AF_UNIX, SOCK_STREAM, 0, &ends)
    return (try UnixSocket(owning: ends[0]), try UnixSocket(owning: ends[1]))
  }

  public static func checkLength(of path: String) throws {
    guard (1...maxPathBytes).contains(path.utf8.count) else {
      throw Failure("A socket's path has 1 to \(maxPathBytes) bytes, and \"\(path)\" has \(path.utf8.count).")
    }
  }

  /// A caller that is waiting on this listener.
  public func next() -> UnixSocket? {
    guard let caller = try? UnixSocket(owning: accept(descriptor, nil, nil)) else { return nil }
    // On macOS it inherits O_NONBLOCK.
    _ = fcntl(caller.descriptor, F_SETFL, 0)
    return caller
  }

  /// False once the peer has gone or has stopped reading. It never raises SIGPIPE in the embedding app.
  @discardableResult
  public func write(_ data: Data) -> Bool {
    data.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> Bool in
      guard let start = bytes.baseAddress else { return true }
      var sent = 0
      while sent < bytes.count {
        let count = send(descriptor, start + sent, bytes.count - sent, Int32(MSG_NOSIGNAL))
        if count < 0 && errno != EINTR { return false }
        sent += max(count, 0)
      }
      return true
    }
  }

  public func giveUpWriting(afterSeconds seconds: Int) {
    var limit = timeval(tv_sec: seconds, tv_usec: 0)
    _ = setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
  }

  /// Also wakes a thread that is reading.
  public func hangUp() {
    _ = shutdown(descriptor, Int32(SHUT_RDWR))
  }

  private static func withAddress(
    _ path: String, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32
  ) throws -> Int32 {
    try checkLength(of: path)
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    return withUnsafePointer(to: &address) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        body($0, socklen_t(MemoryLayout<sockaddr_un>.size))
      }
    }
  }

  private static func failure(_ attempt: String, code: String = "DESKTOP_ERROR") -> Failure {
    let cause = String(cString: strerror(errno))
    return Failure("Cannot \(attempt): \(cause).", code: code)
  }
}
