import Foundation

/// The desktop that the file named by `DESKTOP_SIMULATION` describes; see test/simulator/README.md.
public final class Simulation {
  private static let lock = NSRecursiveLock()
  private static var current = Simulation(path: "")

  public let desktop = Thing(id: "desktop")
  private let path: String
  private var version: [Int] = []
  private var things: [String: Thing] = [:]
  private var permissionsAtStart: [String: Bool] = [:]

  private init(path: String) { self.path = path }

  /// Runs `body` alone, on the desktop as the file now describes it.
  public static func use<T>(_ body: (Simulation) -> T) -> T {
    lock.lock()
    defer { lock.unlock() }
    let path = getenv("DESKTOP_SIMULATION").map { String(cString: $0) } ?? ""
    if path != current.path { current = Simulation(path: path) }
    current.reloadIfChanged()
    return body(current)
  }

  /// False if the time ran out first.
  public static func wait(seconds: Double = .infinity, until condition: (Simulation) -> Bool) -> Bool {
    let start = Date()
    while !use(condition) {
      if Date().timeIntervalSince(start) >= seconds { return false }
      usleep(5_000)
    }
    return true
  }

  public var apps: [Thing] { desktop.children }
  public var installedApps: [Thing] { desktop.describedChildren }
  public var frontApp: Thing? { desktop.text("front").flatMap(thing) }

  public func thing(_ id: String) -> Thing? { things[id].flatMap { $0.exists ? $0 : nil } }

  public func app(pid: pid_t) -> Thing? { apps.first { $0.pid == pid } }

  public func log(_ event: String, _ fields: [String: Any] = [:]) {
    let line = try! JSONSerialization.data(withJSONObject: fields.merging(["event": event]) { $1 })
    append(String(decoding: line, as: UTF8.self), to: ".events")
  }

  public func count(call: String) { append(call, to: ".calls") }

  public func isGranted(_ permission: String) -> Bool {
    let granted =
      (desktop["permissions"] as? [String: Bool])?[permission] == true
      || FileManager.default.fileExists(atPath: "\(path).granted-\(permission)")
    if permissionsAtStart[permission] == nil { permissionsAtStart[permission] = granted }
    return granted && (permissionsAtStart[permission] == true || !desktop.flag("grantsNeedRestart"))
  }

  public func prompt(for permission: String) -> Bool {
    log("prompt", ["permission": permission])
    if !isGranted(permission) && (desktop["prompts"] as? [String: String])?[permission] == "grant" {
      append("", to: ".granted-\(permission)")
    }
    return isGranted(permission)
  }

  /// `changes` is `{id: {property: value}}`.
  public func apply(_ changes: Any?) {
    for (id, properties) in changes as? [String: [String: Any]] ?? [:] {
      for (name, value) in properties { things[id]?[name] = value }
    }
  }

  public func holds(_ conditions: Any?) -> Bool {
    (conditions as? [String: [String: Any]] ?? [:]).allSatisfy { id, properties in
      properties.allSatisfy { name, value in Thing.same(things[id]?[name], value) }
    }
  }

  private func append(_ line: String, to suffix: String) {
    guard !path.isEmpty, let file = fopen(path + suffix, "a") else { return }
    fputs(line + "\n", file)
    fclose(file)
  }

  private func reloadIfChanged() {
    var status = stat()
    guard stat(path, &status) == 0 else { return }
    let latest = [Int(status.st_ino), status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size]
    guard latest != version, let data = FileManager.default.contents(atPath: path) else { return }
    version = latest
    let previous = things
    things = [:]
    func load(_ description: [String: Any], as thing: Thing) -> Thing {
      let children = (description["children"] as? [[String: Any]] ?? []).map { child in
        let id = child["id"] as! String
        return load(child, as: previous[id] ?? Thing(id: id))
      }
      thing.describe(as: description.filter { $0.key != "children" }, children: children)
      things[thing.id] = thing
      return thing
    }
    _ = load(try! JSONSerialization.jsonObject(with: data) as! [String: Any], as: desktop)
  }
}
