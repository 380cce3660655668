import AppKit

/// One generation of one process: pids are reused, start times are not.
struct AppProcess: Decodable, Hashable {
  let pid: pid_t
  let started: String

  var isRunning: Bool { Self.current(pid: pid) == self }

  static func current(pid: pid_t) -> AppProcess? {
    var info = proc_bsdinfo()
    let size = Int32(MemoryLayout<proc_bsdinfo>.size)
    guard proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, size) == size else { return nil }
    return AppProcess(pid: pid, started: String(info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec))
  }

  /// Throws unless it still runs and may be touched.
  func check() throws {
    guard isRunning else {
      throw DriverError(
        "APP_NOT_FOUND", "The app with pid \(pid) has ended.", hint: "See what runs with `desktop apps`.")
    }
    try HardFloor.check(pid: pid)
  }
}

func bundleId(ofPid pid: pid_t) -> String? {
  NSRunningApplication(processIdentifier: pid)?.bundleIdentifier
}

/// Whether this is the service that draws the Open and Save panels of other apps.
func isPanelService(pid: pid_t) -> Bool {
  bundleId(ofPid: pid) == "com.apple.appkit.xpc.openAndSavePanelService"
}

/// The apps that grant permissions, and this one. The host refuses them too, but it is a script runtime
/// whose signature does not prove what code it runs.
enum HardFloor {
  private static let granters = [
    "com.apple.tccd", "com.apple.SecurityAgent", "com.apple.systempreferences", "com.apple.loginwindow",
    "com.apple.UserNotificationCenter", "com.apple.accessibility.universalAccessAuthWarn",
    "com.apple.LocalAuthentication.UIAgent", "com.apple.coreservices.uiagent",
  ]
  private static let bundleIds = Set((granters + [Bundle.main.bundleIdentifier ?? ""]).map { $0.lowercased() })

  static func check(bundleId: String?) throws {
    if let bundleId, !bundleId.isEmpty, bundleIds.contains(bundleId.lowercased()) { throw excluded(bundleId) }
  }

  static func check(pid: pid_t) throws {
    if pid == getpid() { throw excluded("The app that holds the desktop host") }
    try check(bundleId: bundleId(ofPid: pid))
  }

  private static func excluded(_ name: String) -> DriverError {
    DriverError("TARGET_EXCLUDED", "\(name) can never be read or driven.", hint: "Do this step by hand.")
  }
}
