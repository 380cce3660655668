import Foundation

private let newline: UInt8 = 10

/// Reads lines from a blocking descriptor, in time proportional to their length.
public final class LineReader {
  public enum Event: Equatable {
    case line(Data)
    case ended
    case tooLong
    case timedOut
  }

  private let descriptor: Int32
  private let maxBytes: Int
  private var chunk = [UInt8](repeating: 0, count: 64 * 1024)
  private var unread = 0..<0

  public init(_ descriptor: Int32, maxBytes: Int = .max) {
    self.descriptor = descriptor
    self.maxBytes = maxBytes
  }

  /// After anything but a line, the reader is of no more use.
  public func next(until deadline: Date? = nil) -> Event {
    var line = Data()
    while true {
      let end = chunk[unread].firstIndex(of: newline)
      let piece = unread.lowerBound..<(end ?? unread.upperBound)
      if piece.count > maxBytes - line.count { return .tooLong }
      line.append(contentsOf: chunk[piece])
      if let end {
        unread = (end + 1)..<unread.upperBound
        return .line(line)
      }
      if let deadline, !isReadable(by: deadline) { return .timedOut }
      let size = chunk.count
      let count = read(descriptor, &chunk, size)
      if count == 0 || (count < 0 && errno != EINTR) { return .ended }
      unread = 0..<max(count, 0)
    }
  }

  private func isReadable(by deadline: Date) -> Bool {
    var watched = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    while deadline.timeIntervalSinceNow > 0 {
      if poll(&watched, 1, Int32(deadline.timeIntervalSinceNow * 1000) + 1) > 0 { return true }
    }
    return false
  }
}

/// Writes lines in order and off the caller's thread, so a peer that stops reading holds up only itself.
public final class LineWriter {
  private let socket: UnixSocket
  private let queue = DispatchQueue(label: "desktop.writer", qos: .userInitiated)

  public init(_ socket: UnixSocket) {
    self.socket = socket
    socket.giveUpWriting(afterSeconds: Wire.deadlineSeconds)
  }

  public func send(_ line: Data) {
    queue.async { [socket] in
      if !socket.write(line.terminated) { socket.hangUp() }
    }
  }

  @discardableResult
  public func send(_ object: JSONObject) -> Bool {
    guard let line = JSON.data(from: object) else { return false }
    send(line)
    return true
  }

  /// Hangs up once all that was sent has been written.
  public func finish(in group: DispatchGroup? = nil) {
    queue.async(group: group) { [socket] in socket.hangUp() }
  }
}

extension Data {
  public var terminated: Data {
    var line = self
    line.append(newline)
    return line
  }
}
