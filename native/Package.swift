// swift-tools-version: 6.0
import PackageDescription

// On Linux, small modules named after Apple's let the same sources compile and run, against a simulated
// desktop. On macOS none of them is part of the package.
#if os(Linux)
  func standIn(_ name: String, on dependencies: [Target.Dependency] = []) -> Target {
    .target(name: name, dependencies: dependencies, path: "StandIns/\(name)")
  }
  let standIns = [
    standIn("AppleBase"),
    standIn("SimulatedDesktop"),
    standIn("CoreGraphics", on: ["AppleBase", "SimulatedDesktop"]),
    standIn("ApplicationServices", on: ["CoreGraphics"]),
    standIn("AppKit", on: ["ApplicationServices"]),
    standIn("Carbon", on: ["ApplicationServices"]),
    standIn("ScreenCaptureKit", on: ["CoreGraphics"]),
    standIn("Vision", on: ["CoreGraphics"]),
    standIn("Security", on: ["AppleBase"]),
  ]
#else
  let standIns: [Target] = []
#endif

@MainActor func apple(_ frameworks: String...) -> [Target.Dependency] {
  standIns.isEmpty ? [] : frameworks.map { .target(name: $0) }
}

let package = Package(
  name: "Desktop",
  platforms: [.macOS(.v15)],
  products: [
    .library(name: "DesktopTools", type: .dynamic, targets: ["DesktopTools"]),
    .executable(name: "desktop-tools-client", targets: ["DesktopClient"]),
    .executable(name: "DesktopRuntime", targets: ["DesktopRuntime"]),
  ],
  targets: standIns + [
    .target(
      name: "DesktopDriver",
      dependencies: apple("AppKit", "ApplicationServices", "Carbon", "CoreGraphics", "ScreenCaptureKit", "Vision")),
    .target(name: "DesktopWire", dependencies: apple("Security")),
    .target(name: "DesktopTools", dependencies: ["DesktopWire", "DesktopDriver"]),
    .executableTarget(name: "DesktopClient", dependencies: ["DesktopWire"]),
    .executableTarget(name: "DesktopRuntime", dependencies: apple("AppKit")),
    .executableTarget(name: "DriverOnPipes", dependencies: ["DesktopDriver"], path: "Tests/DriverOnPipes"),
    .testTarget(name: "DesktopDriverTests", dependencies: ["DesktopDriver"]),
    .testTarget(name: "DesktopWireTests", dependencies: ["DesktopWire"]),
  ],
  swiftLanguageModes: [.v5]
)
