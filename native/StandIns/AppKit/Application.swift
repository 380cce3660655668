@_exported import ApplicationServices
import SimulatedDesktop

public final class NSApplication {
  public enum ActivationPolicy: Int { case regular, accessory, prohibited }

  public static let shared = NSApplication()

  public func run() {
    // A run loop with nothing to wait for returns at once.
    RunLoop.main.add(Timer(timeInterval: 86_400, repeats: true) { _ in }, forMode: .default)
    RunLoop.main.run()
  }
}

public final class NSWindow {
  public class func windowNumber(at point: NSPoint, belowWindowWithWindowNumber windowNumber: Int) -> Int {
    precondition(Thread.isMainThread)
    let flipped = CGPoint(x: point.x, y: CGDisplayBounds(CGMainDisplayID()).height - point.y)
    return Simulation.use { simulation in
      simulation.desktop.flag("hitTestFails") ? 0 : Int(simulation.window(at: flipped)?.number("windowId") ?? 0)
    }
  }
}

public final class NSScreen {
  public class var screens: [NSScreen] {
    precondition(Thread.isMainThread)
    return [NSScreen()]
  }

  /// Above a Dock of 70 points, and below the menu bar.
  public var visibleFrame: NSRect { NSRect(x: 0, y: 70, width: 1440, height: 806) }
}

public final class NSBitmapImageRep {
  public enum FileType: UInt { case png = 4 }
  public struct PropertyKey: Hashable {}

  private let image: CGImage

  public init(cgImage: CGImage) { image = cgImage }

  public func representation(using storageType: FileType, properties: [PropertyKey: Any]) -> Data? { image.png }
}

/// In Foundation on macOS.
extension ProcessInfo {
  public struct ActivityOptions: OptionSet {
    public let rawValue: UInt64
    public init(rawValue: UInt64) { self.rawValue = rawValue }

    public static let userInitiatedAllowingIdleSystemSleep = ActivityOptions(rawValue: 0x00EF_FFFF)
  }

  public func beginActivity(options: ActivityOptions, reason: String) -> NSObjectProtocol { NSObject() }
}
