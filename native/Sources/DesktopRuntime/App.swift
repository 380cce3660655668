import AppKit
import Foundation

/// Desktop.app: it holds the permissions and embeds the library, and has no windows.
@main
enum App {
  @MainActor
  static func main() {
    let instance = Instance()
    guard instance.claim() else { return }
    instance.sendErrorsToLog()
    signal(SIGPIPE, SIG_IGN)
    // Screen capture aborts in a process that has not connected to the window server.
    let application = NSApplication.shared

    let contents = contentsFolder()
    let library = Library(at: contents.appendingPathComponent("Frameworks/libDesktopTools.dylib"))
    let signals = [SIGTERM, SIGINT].map { number in
      handle(number) {
        library.stop()
        exitIfOver(library)
      }
    }
    library.start(socket: instance.socket, client: "\(bundleIdentifier(in: contents)).client")
    exitIfOver(library)
    // App Nap would slow an app that has no windows.
    let awake = ProcessInfo.processInfo.beginActivity(
      options: .userInitiatedAllowingIdleSystemSleep, reason: "Serving desktop commands")
    withExtendedLifetime((signals, awake)) { application.run() }
  }

  private static func contentsFolder() -> URL {
    guard let executable = Bundle.main.executableURL else { giveUp("The app cannot find its own executable.") }
    return executable.deletingLastPathComponent().deletingLastPathComponent()
  }

  private static func bundleIdentifier(in contents: URL) -> String {
    guard let file = try? Data(contentsOf: contents.appendingPathComponent("Info.plist")),
      let info = try? PropertyListSerialization.propertyList(from: file, format: nil) as? [String: Any],
      let identifier = info["CFBundleIdentifier"] as? String
    else { giveUp("\(contents.path)/Info.plist has no CFBundleIdentifier.") }
    return identifier
  }

  private static func handle(_ number: Int32, with handler: @escaping () -> Void) -> DispatchSourceSignal {
    signal(number, SIG_IGN)
    let source = DispatchSource.makeSignalSource(signal: number, queue: .main)
    source.setEventHandler { handler() }
    source.resume()
    return source
  }

  /// Follows a start or a stop to its end.
  private static func exitIfOver(_ library: Library) {
    let status = library.status()
    switch status["state"] as? String {
    case "ready": return
    case "stopped": exit(0)
    case "error": giveUp(status["error"] as? String ?? "")
    default: DispatchQueue.main.asyncAfter(deadline: .now() + .milliseconds(20)) { exitIfOver(library) }
    }
  }
}
