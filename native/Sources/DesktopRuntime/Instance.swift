import Foundation

/// The files of the one app that serves a socket. cli/client/macos/app.ts reads them.
struct Instance {
  let socket: String

  /// Without `--socket`, as when System Settings reopens the app, it serves the usual one.
  init() {
    if let home = Instance.option("--home") { setenv("DESKTOP_HOME", home, 1) }
    let home = ProcessInfo.processInfo.environment["DESKTOP_HOME"] ?? NSHomeDirectory()
    socket = Instance.option("--socket") ?? "\(home)/Library/Application Support/desktop/host.sock"
  }

  /// False if another copy has the socket. The lock lasts as long as this process.
  func claim() -> Bool {
    try? FileManager.default.createDirectory(
      at: URL(fileURLWithPath: socket).deletingLastPathComponent(), withIntermediateDirectories: true,
      attributes: [.posixPermissions: 0o700])
    let lock = open("\(socket).pid", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    let turn = open("\(socket).pid.turn", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard lock >= 0, turn >= 0 else { giveUp("\(socket).pid cannot be written.") }
    // A command that tests the lock holds it for an instant, and only during its turn.
    defer { _ = close(turn) }
    while flock(turn, LOCK_EX) != 0 && errno == EINTR {}
    guard flock(lock, LOCK_EX | LOCK_NB) == 0 else { return false }
    let pid = "\(getpid())\n"
    return ftruncate(lock, 0) == 0 && write(lock, pid, pid.utf8.count) > 0
  }

  /// The host inherits stderr, so its errors go there too.
  func sendErrorsToLog() {
    let log = open("\(socket).log", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0o600)
    _ = dup2(log, STDERR_FILENO)
  }

  private static func option(_ name: String) -> String? {
    CommandLine.arguments.drop(while: { $0 != name }).dropFirst().first
  }
}

/// The command that started the app looks for this line in the log.
func giveUp(_ reason: String) -> Never {
  try? FileHandle.standardError.write(contentsOf: Data("cannot start: \(reason)\n".utf8))
  exit(1)
}
