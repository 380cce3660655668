@_exported import CoreGraphics
import SimulatedDesktop

public final class SCRunningApplication {
  public let processID: pid_t

  fileprivate init(processID: pid_t) { self.processID = processID }
}

public final class SCWindow {
  public let windowID: CGWindowID
  public let frame: CGRect
  public let owningApplication: SCRunningApplication?

  fileprivate init(_ window: Thing) {
    windowID = CGWindowID(window.number("windowId")!)
    frame = window.serverFrame
    owningApplication = SCRunningApplication(processID: window.windowOwner)
  }
}

public final class SCShareableContent {
  public let windows: [SCWindow]

  private init(windows: [SCWindow]) { self.windows = windows }

  public class func getExcludingDesktopWindows(
    _ excludeDesktopWindows: Bool, onScreenWindowsOnly: Bool,
    completionHandler: @escaping (SCShareableContent?, Error?) -> Void
  ) {
    let windows = Simulation.use { simulation in
      simulation.log("shareableContent")
      return simulation.serverWindows.filter { $0.isOnScreen || !onScreenWindowsOnly }.map { SCWindow($0) }
    }
    completionHandler(SCShareableContent(windows: windows), nil)
  }
}

public final class SCContentFilter {
  public let contentRect: CGRect
  public let pointPixelScale = Float(Simulation.use { $0.desktop.number("scale") ?? 1 })

  public init(desktopIndependentWindow window: SCWindow) { contentRect = window.frame }
}

public final class SCStreamConfiguration {
  public var width = 1920
  public var height = 1080
  public var showsCursor = true
  public var ignoreShadowsSingleWindow = false
  public var includeChildWindows = true
  public init() {}
}

public final class SCScreenshotManager {
  public class func captureImage(
    contentFilter: SCContentFilter, configuration config: SCStreamConfiguration,
    completionHandler: ((CGImage?, Error?) -> Void)? = nil
  ) {
    if Simulation.use({ $0.desktop.flag("captureHangs") }) { return }
    completionHandler?(CGImage(width: config.width, height: config.height), nil)
  }
}
