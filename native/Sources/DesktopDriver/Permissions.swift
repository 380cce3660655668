import AppKit
import ApplicationServices

public enum Permissions {
  /// The preflight keeps its first answer for the life of the process, and the Accessibility grant covers this too.
  static var mayPostEvents: Bool { AXIsProcessTrusted() || CGPreflightPostEventAccess() }

  /// Preflights only: asking ScreenCaptureKit anything can raise an alert.
  public static func status() -> [String: Any] {
    let policy = Clipboard.readPolicy()
    let clipboardRead: [String: Any] = [
      "policy": policy ?? "unavailable_on_this_os",
      "readAdmitted": policy == nil || policy == "always_allow",
      "policyAvailable": policy != nil,
    ]
    return [
      "accessibility": AXIsProcessTrusted(),
      "screenRecording": CGPreflightScreenCaptureAccess(),
      "eventSynthesizing": mayPostEvents,
      "clipboardRead": clipboardRead,
    ]
  }

  /// Shows the system's prompt, which also puts this app in the list in System Settings.
  public static func request(_ kind: String) {
    switch kind {
    case "accessibility":
      _ = AXIsProcessTrustedWithOptions(["AXTrustedCheckOptionPrompt": true] as CFDictionary)
    case "screenRecording": _ = CGRequestScreenCaptureAccess()
    case "eventSynthesizing": _ = CGRequestPostEventAccess()
    default: break
    }
  }

  static func missing(_ code: String, _ name: String) -> DriverError {
    DriverError(code, "macOS has not granted the \(name) permission.", hint: "Run `desktop setup`.")
  }
}
