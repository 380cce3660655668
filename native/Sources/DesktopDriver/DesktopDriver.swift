import Foundation

/// Serves the host the few primitives that need Apple's frameworks. Their shapes are declared, and turned
/// into the host's terms, in cli/drivers/macos.
public final class DesktopDriver {
  private struct OnApp: Decodable {
    let app: AppProcess
    /// For a read that was asked for before the apps were listed anew: `exec` keeps a pid and its start time.
    let onlyIfBundleId: String?
  }
  private struct Paths: Decodable { let paths: [String] }
  private struct Events: Decodable {
    let events: [EventPoster.Event]
    let keysFor: AppProcess?
  }
  private struct Permission: Decodable { let permission: String }
  private typealias Job = (queue: DispatchQueue, work: () throws -> Any)

  private let silence: Double
  /// As many elements as all the host's snapshots can hold.
  private let refs = Locked(RefTable(capacity: 200_000))
  private let links = Locked([AppProcess: AppLink]())
  private let poster = EventPoster()

  public convenience init() { self.init(silence: 5) }

  /// `silence` is how many seconds an app may take over one read.
  public init(silence: Double) {
    self.silence = silence
    Element.systemWide.setTimeout(seconds: silence)
  }

  /// Returns at once, and replies on another thread.
  public func handle(method: String, params: [String: Any], reply: @escaping (Result<Any, DriverError>) -> Void) {
    // This one can wait for hours, so it holds no thread.
    if method == "notifications", let id = params["id"] as? Int {
      return DispatchQueue.global().async { Subscriptions.next(id) { reply(.success($0)) } }
    }
    do {
      let job = try beforeSending { try self.job(for: method, JSONSerialization.data(withJSONObject: params)) }
      job.queue.async { reply(Result { try job.work() }.mapError { DriverError($0) }) }
    } catch {
      DispatchQueue.global().async { reply(.failure(DriverError(error))) }
    }
  }

  /// Drops the input that is still to be posted, lets go of every key and button, and stops watching apps.
  public func hostHasGone() {
    poster.releaseAll()
    Subscriptions.unsubscribeAll()
    Listeners.stopAll()
  }

  private func job(for method: String, _ json: Data) throws -> Job {
    func params<T: Decodable>(_ type: T.Type) throws -> T { try JSONDecoder().decode(type, from: json) }
    func job<T: Decodable>(
      _ type: T.Type, on queue: DispatchQueue = .global(qos: .userInitiated), _ work: @escaping (T) throws -> Any
    ) throws -> Job {
      let request = try params(type)
      return (
        queue,
        { () -> Any in
          let result = try work(request)
          return result is Void ? NSNull() : result
        }
      )
    }
    func read<T: Decodable>(_ type: T.Type, _ work: @escaping (T, AppLink) throws -> Any) throws -> Job {
      let target = try params(OnApp.self)
      let link = self.link(to: target.app)
      let askedAt = DispatchTime.now()
      return try job(type, on: link.reads) { request in
        if let expected = target.onlyIfBundleId, bundleId(ofPid: target.app.pid) != expected {
          throw DriverError("APP_NOT_FOUND", "The process with pid \(target.app.pid) is no longer \(expected).")
        }
        return try link.read(askedAt: askedAt) { try work(request, link) }
      }
    }
    // Not on the app's queue: a press can last until the dialog that it opened has been read and answered.
    func change<T: Decodable>(_ type: T.Type, _ work: @escaping (T, AppLink) throws -> Void) throws -> Job {
      let link = self.link(to: try params(OnApp.self).app)
      return try job(type) { request in try work(request, link) }
    }
    func plain(_ work: @escaping () throws -> Any) -> Job { (.global(qos: .userInitiated), work) }

    switch method {
    case "permissions": return plain { Permissions.status() }
    case "requestPermission": return try job(Permission.self) { Permissions.request($0.permission) }
    case "apps": return plain { Workspace.apps() }
    case "isRunning": return try job(OnApp.self) { $0.app.isRunning }
    case "bundles": return try job(Paths.self) { $0.paths.map { Workspace.bundleInfo(at: $0) } }
    case "handler": return try job(Workspace.Item.self) { try Workspace.handler(for: $0) ?? "" }
    case "launch": return try job(Workspace.Launch.self) { try Workspace.launch($0) }
    case "quit": return try job(OnApp.self) { try Workspace.quit($0.app) }
    case "windows": return try read(OnApp.self) { _, link in try WindowList.read(in: link) }
    case "walk": return try read(TreeWalk.Request.self) { try TreeWalk.run($0, in: $1) }
    case "rawTree": return try read(RawTree.Request.self) { try RawTree.read($0, in: $1) }
    case "read": return try read(Reads.Values.self) { try Reads.values($0, in: $1) }
    case "actions": return try read(Reads.Target.self) { try Reads.actions($0, in: $1) }
    case "isSettable": return try read(Reads.Settable.self) { try Reads.isSettable($0, in: $1) }
    case "search": return try read(Reads.Search.self) { try Reads.search($0, in: $1) }
    case "selectedText": return try read(Reads.Target.self) { try Reads.selectedText($0, in: $1) }
    case "subscribe": return try read(Subscriptions.Request.self) { try Subscriptions.subscribe($0, in: $1) }
    case "unsubscribe": return try job(Subscriptions.Handle.self) { Subscriptions.unsubscribe($0.id) }
    case "recognizeText":
      return try job(TextRecognition.Request.self, on: TextRecognition.queue) { try TextRecognition.lines($0) }
    case "recognitionLanguages": return plain { try TextRecognition.languages() }
    case "perform": return try change(Changes.Action.self) { try Changes.perform($0, in: $1) }
    case "set": return try change(Changes.Assignment.self) { try Changes.assign($0, in: $1) }
    case "capture": return try job(Capture.Request.self, on: Capture.queue) { try Capture.take($0) }
    case "session":
      let poster = self.poster
      return try job(Session.Query.self) { try Session.state($0, poster: poster) }
    case "keyboardLayout": return plain { try KeyboardLayout.current() }
    case "post":
      let (poster, generation) = (self.poster, self.poster.generation)
      return try job(Events.self, on: poster.queue) {
        try poster.post($0.events, keysFor: $0.keysFor?.pid, generation: generation)
      }
    case "listen": return plain { try Listeners.start() }
    case "follow": return try job(Listeners.Following.self) { Listeners.follow($0) }
    case "heard": return try job(Subscriptions.Handle.self) { Listeners.take($0.id) }
    case "stopListening": return try job(Subscriptions.Handle.self) { Listeners.stop($0.id) }
    case "pasteboardCount": return plain { try Clipboard.changeCount() }
    case "readPasteboard": return try job(Clipboard.Read.self) { try Clipboard.read($0) }
    case "writePasteboard": return try job(Clipboard.Write.self) { try Clipboard.write($0) }
    default: throw DriverError("DESKTOP_PROTOCOL_MISMATCH", "The runtime has no primitive named \(method).")
    }
  }

  private func link(to app: AppProcess) -> AppLink {
    links.use { links in
      if let link = links[app] { return link }
      links = links.filter { $0.key.isRunning }
      let link = AppLink(app: app, refs: refs, silence: silence)
      links[app] = link
      return link
    }
  }
}
