import ApplicationServices
import Foundation

/// Queues what apps announce about their elements until the host asks for it.
enum Subscriptions {
  struct Request: Decodable { let notifications: [String] }
  struct Handle: Decodable { let id: Int }

  private struct Notice: Equatable {
    let name: String
    let element: Element
  }

  private struct Subscription {
    let observer: AXObserver
    let link: AppLink
    var queued: [Notice] = []
    var waiting: ((Any) -> Void)?
  }

  private static let maxQueued = 256
  private static let lastId = Locked(0)
  private static let all = Locked([Int: Subscription]())

  static func subscribe(_ request: Request, in link: AppLink) throws -> Int {
    let id = lastId.use { last -> Int in
      last += 1
      return last
    }
    var created: AXObserver?
    // A C callback can capture nothing, so the id travels as its pointer argument.
    let error = AXObserverCreate(
      link.app.pid,
      { _, element, name, pointer in
        Subscriptions.note(name as String, of: Element(raw: element), for: Int(bitPattern: pointer))
      }, &created)
    guard let observer = created else { throw AccessibilityFailure(error: error) }
    let app = Element.application(pid: link.app.pid).raw
    var answers: [AXError] = []
    for name in request.notifications where answers.last != .cannotComplete {
      answers.append(
        AXObserverAddNotification(observer, app, name as CFString, UnsafeMutableRawPointer(bitPattern: id)))
    }
    guard answers.contains(.success), answers.last != .cannotComplete else {
      throw AccessibilityFailure(error: answers.last ?? .illegalArgument)
    }
    all.use { $0[id] = Subscription(observer: observer, link: link) }
    CFRunLoopAddSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(observer), .defaultMode)
    return id
  }

  /// Answers once something is queued, and with null once the subscription has ended.
  static func next(_ id: Int, answer: @escaping (Any) -> Void) {
    let unanswerable = all.use { all -> ((Any) -> Void)? in
      guard let subscription = all[id] else { return answer }
      all[id]?.waiting = answer
      return subscription.waiting
    }
    unanswerable?(NSNull())
    deliver(id)
  }

  static func unsubscribe(_ id: Int) {
    guard let ended = all.use({ $0.removeValue(forKey: id) }) else { return }
    ended.waiting?(NSNull())
    // The observer must outlive any callback, and those run on the main thread.
    DispatchQueue.main.async {
      CFRunLoopRemoveSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(ended.observer), .defaultMode)
    }
  }

  static func unsubscribeAll() {
    for id in all.use({ Array($0.keys) }) { unsubscribe(id) }
  }

  private static func note(_ name: String, of element: Element, for id: Int) {
    let notice = Notice(name: name, element: element)
    all.use { all in
      guard let queued = all[id]?.queued, queued.count < maxQueued, !queued.contains(notice) else { return }
      all[id]?.queued.append(notice)
    }
    DispatchQueue.global().async { deliver(id) }
  }

  private static func deliver(_ id: Int) {
    let due = all.use { all -> Subscription? in
      guard let subscription = all[id], subscription.waiting != nil, !subscription.queued.isEmpty else { return nil }
      all[id] = Subscription(observer: subscription.observer, link: subscription.link)
      return subscription
    }
    guard let due else { return }
    due.waiting?(due.queued.map { ["name": $0.name, "ref": due.link.ref(for: $0.element)] })
  }
}
