import AppKit

enum Workspace {
  struct Item: Decodable {
    let path: String?
    let url: String?

    func location() throws -> URL {
      if let path { return URL(fileURLWithPath: path) }
      if let url, let parsed = URL(string: url) { return parsed }
      throw DriverError("INVALID_REQUEST", "macOS does not take this as a URL.", hint: "Percent-encode it.")
    }
  }

  struct Launch: Decodable {
    let path: String
    let item: Item?
    let activate: Bool
    let args: [String]?
    let env: [String: String]?
  }

  static func apps() -> [[String: Any]] {
    let withWindows = Set(ServerWindow.onScreen().map(\.pid))
    return NSWorkspace.shared.runningApplications.compactMap { app in
      let pid = app.processIdentifier
      guard let process = AppProcess.current(pid: pid) else { return nil }
      guard app.activationPolicy != .prohibited || withWindows.contains(pid) else { return nil }
      return [
        "pid": Int(pid), "started": process.started, "name": app.localizedName ?? "",
        "bundleId": app.bundleIdentifier ?? "", "bundlePath": app.bundleURL?.path ?? "",
        "executablePath": app.executableURL?.path ?? "", "active": app.isActive, "hidden": app.isHidden,
      ]
    }
  }

  /// The text entries of a bundle's Info.plist, which is often binary.
  static func bundleInfo(at path: String) -> [String: String] {
    guard let data = FileManager.default.contents(atPath: path + "/Contents/Info.plist"),
      let info = try? PropertyListSerialization.propertyList(from: data, options: [], format: nil)
    else { return [:] }
    return (info as? [String: Any] ?? [:]).compactMapValues { $0 as? String }
  }

  static func handler(for item: Item) throws -> String? {
    NSWorkspace.shared.urlForApplication(toOpen: try item.location())?.path
  }

  static func launch(_ request: Launch) throws {
    let item = try beforeSending { () -> URL? in
      guard let bundleId = bundleInfo(at: request.path)["CFBundleIdentifier"] else {
        throw DriverError("APP_NOT_FOUND", "There is no app at \(request.path).")
      }
      try HardFloor.check(bundleId: bundleId)
      return try request.item?.location()
    }
    let app = URL(fileURLWithPath: request.path)
    let configuration = NSWorkspace.OpenConfiguration()
    configuration.activates = request.activate
    configuration.allowsRunningApplicationSubstitution = false
    configuration.promptsUserIfNeeded = false
    if let args = request.args { configuration.arguments = args }
    if let env = request.env { configuration.environment = env }
    let late = DriverError("APP_UNRESPONSIVE", "macOS has not finished starting \(request.path).")
    let failure: Error? = try waitForCallback(seconds: 25, orThrow: late) { finish in
      if let item {
        NSWorkspace.shared.open([item], withApplicationAt: app, configuration: configuration) { _, error in
          finish(.success(error))
        }
      } else {
        NSWorkspace.shared.openApplication(at: app, configuration: configuration) { _, error in
          finish(.success(error))
        }
      }
    }
    if let failure {
      throw DriverError(
        "DESKTOP_ACTION_FAILED", "macOS could not start \(request.path): \(failure.localizedDescription)",
        hint: "Open it once by hand, in case macOS wants to ask something first.")
    }
  }

  static func quit(_ app: AppProcess) throws {
    try beforeSending { try app.check() }
    guard NSRunningApplication(processIdentifier: app.pid)?.terminate() == true else {
      throw DriverError("DESKTOP_ACTION_FAILED", "macOS could not ask the app to quit.")
    }
  }
}
