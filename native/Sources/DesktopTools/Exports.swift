import DesktopDriver
import DesktopWire
import Foundation

// The C interface, which native/include/desktop_tools.h describes.

private let lifecycle = Lifecycle()

private func text(_ pointer: UnsafePointer<CChar>?) -> String {
  pointer.map { String(cString: $0) } ?? ""
}

@_cdecl("desktop_tools_start")
public func desktopToolsStart(_ socket: UnsafePointer<CChar>?, _ client: UnsafePointer<CChar>?) {
  lifecycle.start(socket: text(socket), client: text(client))
}

@_cdecl("desktop_tools_stop")
public func desktopToolsStop() {
  lifecycle.stop()
}

@_cdecl("desktop_tools_status")
public func desktopToolsStatus() -> UnsafeMutablePointer<CChar>? {
  let status = Permissions.status().merging(lifecycle.status) { _, own in own }
  return JSON.data(from: status).flatMap { strdup(String(decoding: $0, as: UTF8.self)) }
}

@_cdecl("desktop_tools_permission")
public func desktopToolsPermission(_ kind: UnsafePointer<CChar>?) {
  let name = text(kind)
  DispatchQueue.main.async { Permissions.request(name) }
}

@_cdecl("desktop_tools_free")
public func desktopToolsFree(_ status: UnsafeMutableRawPointer?) {
  free(status)
}
