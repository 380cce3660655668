import AppKit
import ScreenCaptureKit

enum Capture {
  struct Request: Decodable {
    let app: AppProcess
    let window: CGWindowID
  }

  /// ScreenCaptureKit is prone to hang when calls overlap.
  static let queue = DispatchQueue(label: "desktop.capture", autoreleaseFrequency: .workItem)

  static func take(_ request: Request) throws -> [String: Any] {
    try request.app.check()
    guard CGPreflightScreenCaptureAccess() else {
      throw Permissions.missing("PERMISSION_DENIED_SCREEN_RECORDING", "Screen Recording")
    }
    // Without a connection to the window server, making the filter aborts the process.
    try onMainThread { _ = NSApplication.shared }
    let window = try shareableWindow(request)
    let filter = SCContentFilter(desktopIndependentWindow: window)
    // A picture of more than this window would send every click that is read from it astray.
    guard abs(filter.contentRect.width - window.frame.width) < 2,
      abs(filter.contentRect.height - window.frame.height) < 2
    else { throw failed("it shows this window only together with another") }
    let scale = CGFloat(filter.pointPixelScale)
    let configuration = SCStreamConfiguration()
    configuration.width = max(1, Int((filter.contentRect.width * scale).rounded()))
    configuration.height = max(1, Int((filter.contentRect.height * scale).rounded()))
    configuration.showsCursor = false
    configuration.ignoreShadowsSingleWindow = true
    configuration.includeChildWindows = false
    let image: CGImage = try waitForCallback(seconds: 3, orThrow: failed("it gave no picture in time")) { finish in
      SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration) { image, error in
        finish(result(image, error))
      }
    }
    guard let png = NSBitmapImageRep(cgImage: image).representation(using: .png, properties: [:]) else {
      throw failed("the picture could not be encoded")
    }
    return [
      "png": png.base64EncodedString(), "width": image.width, "height": image.height, "frame": window.frame.json,
    ]
  }

  private static func shareableWindow(_ request: Request) throws -> SCWindow {
    let late = failed("it did not list the windows in time")
    let content: SCShareableContent = try waitForCallback(seconds: 5, orThrow: late) { finish in
      SCShareableContent.getExcludingDesktopWindows(true, onScreenWindowsOnly: false) { content, error in
        finish(result(content, error))
      }
    }
    guard let window = content.windows.first(where: { $0.windowID == request.window }),
      let owner = window.owningApplication?.processID, owner == request.app.pid || isPanelService(pid: owner)
    else { throw DriverError("WINDOW_NOT_FOUND", "The app has no window \(request.window) to capture.") }
    return window
  }

  private static func result<T>(_ value: T?, _ error: Error?) -> Result<T, Error> {
    if let value { return .success(value) }
    return .failure(failed(error?.localizedDescription ?? "it gave no reason"))
  }

  private static func failed(_ reason: String) -> DriverError {
    DriverError(
      "CAPTURE_FAILED", "macOS did not capture the window: \(reason)",
      hint: "Answer any screen recording alert that is showing, and try again.")
  }
}
