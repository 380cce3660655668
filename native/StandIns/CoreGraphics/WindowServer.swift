@_exported import AppleBase
import SimulatedDesktop

public typealias CGWindowID = UInt32
public typealias CGDirectDisplayID = UInt32

public struct CGWindowListOption: OptionSet {
  public let rawValue: UInt32
  public init(rawValue: UInt32) { self.rawValue = rawValue }

  public static let optionAll = CGWindowListOption([])
  public static let optionOnScreenOnly = CGWindowListOption(rawValue: 1)
  public static let excludeDesktopElements = CGWindowListOption(rawValue: 16)
}

public let kCGNullWindowID: CGWindowID = 0
public let kCGWindowNumber: CFString = "kCGWindowNumber"
public let kCGWindowOwnerPID: CFString = "kCGWindowOwnerPID"
public let kCGWindowLayer: CFString = "kCGWindowLayer"
public let kCGWindowBounds: CFString = "kCGWindowBounds"
public let kCGWindowAlpha: CFString = "kCGWindowAlpha"
public let kCGWindowName: CFString = "kCGWindowName"

public func CGWindowListCopyWindowInfo(_ option: CGWindowListOption, _ relativeToWindow: CGWindowID) -> CFArray? {
  Simulation.use { simulation in
    let windows = simulation.serverWindows.filter { $0.isOnScreen || !option.contains(.optionOnScreenOnly) }
    let givesTitles = simulation.isGranted("screenRecording")
    return NSArray(
      array: windows.map { window -> [String: Any] in
        let frame = window.serverFrame
        let bounds = ["X": frame.minX, "Y": frame.minY, "Width": frame.width, "Height": frame.height]
        var row: [String: Any] = [
          "kCGWindowNumber": Int(window.number("windowId")!), "kCGWindowOwnerPID": Int(window.windowOwner),
          "kCGWindowLayer": window.layer, "kCGWindowBounds": bounds.mapValues { Double($0) },
          "kCGWindowAlpha": window.number("alpha") ?? 1,
        ]
        if givesTitles { row["kCGWindowName"] = window.text("AXTitle") }
        return row
      })
  }
}

public func CGMainDisplayID() -> CGDirectDisplayID { 1 }

public func CGDisplayBounds(_ display: CGDirectDisplayID) -> CGRect { CGRect(x: 0, y: 0, width: 1440, height: 900) }

public func CGSessionCopyCurrentDictionary() -> CFDictionary? {
  Simulation.use { simulation in
    var session: [String: Any] = [:]
    if simulation.desktop.flag("locked") { session["CGSSessionScreenIsLocked"] = true }
    session["kCGSSessionSecureInputPID"] = simulation.desktop.number("secureInput").map { Int($0) }
    return NSDictionary(dictionary: session)
  }
}

public func CGPreflightScreenCaptureAccess() -> Bool { Simulation.use { $0.isGranted("screenRecording") } }
public func CGRequestScreenCaptureAccess() -> Bool { Simulation.use { $0.prompt(for: "screenRecording") } }
/// It keeps its first answer for the life of the process.
public func CGPreflightPostEventAccess() -> Bool { firstPostEventAccess }
private let firstPostEventAccess = Simulation.use { $0.isGranted("eventSynthesizing") }
public func CGRequestPostEventAccess() -> Bool { Simulation.use { $0.prompt(for: "eventSynthesizing") } }
