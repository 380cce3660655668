import Foundation

/// libDesktopTools, reached through its C interface as any other app would.
struct Library {
  private typealias Start = @convention(c) (UnsafePointer<CChar>?, UnsafePointer<CChar>?) -> Void
  private typealias Stop = @convention(c) () -> Void
  private typealias Status = @convention(c) () -> UnsafeMutablePointer<CChar>?
  private typealias Free = @convention(c) (UnsafeMutableRawPointer?) -> Void

  private let handle: UnsafeMutableRawPointer

  init(at url: URL) {
    guard let handle = dlopen(url.path, RTLD_NOW) else { giveUp(String(cString: dlerror())) }
    self.handle = handle
  }

  func start(socket: String, client: String) {
    function("start", as: Start.self)(socket, client)
  }

  func stop() {
    function("stop", as: Stop.self)()
  }

  func status() -> [String: Any] {
    guard let text = function("status", as: Status.self)() else { return [:] }
    defer { function("free", as: Free.self)(text) }
    let json = Data(String(cString: text).utf8)
    return (try? JSONSerialization.jsonObject(with: json)) as? [String: Any] ?? [:]
  }

  private func function<Function>(_ name: String, as type: Function.Type) -> Function {
    guard let symbol = dlsym(handle, "desktop_tools_\(name)") else { giveUp(String(cString: dlerror())) }
    return unsafeBitCast(symbol, to: type)
  }
}
