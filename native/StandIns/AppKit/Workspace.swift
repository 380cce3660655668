import ApplicationServices
import SimulatedDesktop

public final class NSRunningApplication {
  public let processIdentifier: pid_t
  public let bundleIdentifier: String?
  public let localizedName: String?
  public let bundleURL: URL?
  public let executableURL: URL?
  public let activationPolicy: NSApplication.ActivationPolicy
  public let isActive: Bool
  public let isHidden: Bool

  public init?(processIdentifier pid: pid_t) {
    guard let app = Simulation.use({ $0.app(pid: pid) }) else { return nil }
    processIdentifier = pid
    (bundleIdentifier, localizedName, bundleURL, activationPolicy, isActive, isHidden) = Simulation.use {
      (
        app.text("bundleId"), app.text("AXTitle"), app.text("path").map { URL(fileURLWithPath: $0) },
        app.flag("agent") ? .accessory : .regular, app === $0.frontApp, app.flag("AXHidden")
      )
    }
    executableURL = bundleURL?.appendingPathComponent("Contents/MacOS/\(localizedName ?? "")")
  }

  @discardableResult public func terminate() -> Bool {
    Simulation.use { simulation in
      guard let app = simulation.app(pid: processIdentifier) else { return false }
      simulation.log("quit", ["id": app.id])
      simulation.apply(simulation.effect(of: "quit", on: app)["set"] ?? [app.id: ["absent": true]])
      return true
    }
  }
}

public final class NSWorkspace {
  public final class OpenConfiguration {
    public var activates = true
    public var allowsRunningApplicationSubstitution = true
    public var promptsUserIfNeeded = true
    public var arguments: [String] = []
    public var environment: [String: String] = [:]
    public init() {}
  }

  public static let shared = NSWorkspace()

  public var runningApplications: [NSRunningApplication] {
    Simulation.use { $0.apps.compactMap { NSRunningApplication(processIdentifier: $0.pid) } }
  }

  public var frontmostApplication: NSRunningApplication? {
    Simulation.use { $0.frontApp.flatMap { NSRunningApplication(processIdentifier: $0.pid) } }
  }

  public func urlForApplication(toOpen url: URL) -> URL? {
    let kind = url.isFileURL ? url.pathExtension : url.scheme ?? ""
    return Simulation.use { simulation in
      simulation.installedApps.first { $0.texts("opens").contains(kind) }?.text("path").map { URL(fileURLWithPath: $0) }
    }
  }

  public func openApplication(
    at applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, Error?) -> Void)? = nil
  ) {
    open([], withApplicationAt: applicationURL, configuration: configuration, completionHandler: completionHandler)
  }

  public func open(
    _ urls: [URL], withApplicationAt applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, Error?) -> Void)? = nil
  ) {
    let started: NSRunningApplication? = Simulation.use { simulation in
      guard let app = simulation.installedApps.first(where: { $0.text("path") == applicationURL.path }) else {
        return nil
      }
      simulation.log("launch", ["id": app.id, "urls": urls.map(\.absoluteString)])
      if !configuration.arguments.isEmpty || !configuration.environment.isEmpty {
        simulation.log("configured", ["args": configuration.arguments, "env": configuration.environment])
      }
      app["absent"] = false
      if configuration.activates { simulation.desktop["front"] = app.id }
      return NSRunningApplication(processIdentifier: app.pid)
    }
    completionHandler?(started, started == nil ? CocoaError(.fileNoSuchFile) : nil)
  }
}
