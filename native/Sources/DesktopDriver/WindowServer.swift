import AppKit

/// A window as the window server knows it. Reading these asks no app anything.
struct ServerWindow {
  let id: CGWindowID
  let pid: pid_t
  let layer: Int
  let frame: CGRect
  let alpha: Double
  /// Always false without the Screen Recording permission.
  let hasTitle: Bool

  var isMenu: Bool { layer == 101 }

  /// Front to back.
  static func onScreen() -> [ServerWindow] { list(.optionOnScreenOnly) }

  static func onEverySpace() -> [ServerWindow] { list(.optionAll) }

  /// The window that a click there would reach, which passes through transparent overlays.
  static func under(_ point: CGPoint) throws -> ServerWindow? {
    // AppKit counts from the bottom of the primary display.
    let flipped = CGPoint(x: point.x, y: CGDisplayBounds(CGMainDisplayID()).height - point.y)
    let number = try onMainThread { NSWindow.windowNumber(at: flipped, belowWindowWithWindowNumber: 0) }
    let windows = onScreen()
    // In some sessions AppKit names no window of another app.
    return windows.first { Int($0.id) == number } ?? windows.first { $0.frame.contains(point) && $0.mayTakeClicks }
  }

  /// From layer 500 up are dragged images and the pointer. The Dock has a window over the whole screen.
  private var mayTakeClicks: Bool {
    let coversScreen = frame.width > 500 && frame.height > 500
    return alpha > 0 && layer < 500 && !(coversScreen && bundleId(ofPid: pid) == "com.apple.dock")
  }

  var json: [String: Any] {
    ["id": Int(id), "pid": Int(pid), "layer": layer, "frame": frame.json, "hasTitle": hasTitle]
  }

  private static func list(_ option: CGWindowListOption) -> [ServerWindow] {
    let rows = CGWindowListCopyWindowInfo([option, .excludeDesktopElements], kCGNullWindowID)
    return (rows as? [[String: Any]] ?? []).compactMap { row in
      guard let id = row[kCGWindowNumber as String] as? Int,
        let pid = row[kCGWindowOwnerPID as String] as? Int,
        let layer = row[kCGWindowLayer as String] as? Int,
        let bounds = row[kCGWindowBounds as String] as? [String: Double],
        let x = bounds["X"], let y = bounds["Y"], let width = bounds["Width"], let height = bounds["Height"]
      else { return nil }
      return ServerWindow(
        id: CGWindowID(truncatingIfNeeded: id), pid: pid_t(truncatingIfNeeded: pid), layer: layer,
        frame: CGRect(x: x, y: y, width: width, height: height), alpha: row[kCGWindowAlpha as String] as? Double ?? 1,
        hasTitle: (row[kCGWindowName as String] as? String)?.isEmpty == false)
    }
  }
}

/// What the menu bar and the Dock leave free of each display. Empty while the main thread is busy.
func workAreas() -> [CGRect] {
  let height = CGDisplayBounds(CGMainDisplayID()).height
  // AppKit counts from the bottom of the primary display.
  let frames = try? onMainThread(seconds: 0.2) { NSScreen.screens.map { $0.visibleFrame } }
  return (frames ?? []).map { CGRect(x: $0.minX, y: height - $0.maxY, width: $0.width, height: $0.height) }
}

extension CGRect {
  var json: [String: Double] {
    ["x": Double(minX), "y": Double(minY), "width": Double(width), "height": Double(height)]
  }
}
