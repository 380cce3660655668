import Foundation

final class Locked<Value> {
  private let lock = NSLock()
  private var value: Value

  init(_ value: Value) { self.value = value }

  func use<T>(_ body: (inout Value) throws -> T) rethrows -> T {
    lock.lock()
    defer { lock.unlock() }
    return try body(&value)
  }
}

/// Waits for a callback, and abandons one that is late: some system calls never call back.
func waitForCallback<T>(
  seconds: Double, orThrow late: DriverError, _ start: (@escaping (Result<T, Error>) -> Void) -> Void
) throws -> T {
  let outcome = Locked<Result<T, Error>?>(nil)
  let finished = DispatchSemaphore(value: 0)
  start { result in
    outcome.use { $0 = result }
    finished.signal()
  }
  _ = finished.wait(timeout: .now() + seconds)
  guard let result = outcome.use({ $0 }) else { throw late }
  return try result.get()
}

/// Runs `work` on `queue` with a deadline. Work that has not begun by then never does.
func runAbandonably<T>(
  on queue: DispatchQueue, seconds: Double, orThrow late: DriverError, _ work: @escaping () throws -> T
) throws -> T {
  let deadline = DispatchTime.now() + seconds
  return try waitForCallback(seconds: seconds, orThrow: late) { finish in
    queue.async {
      if DispatchTime.now() < deadline { finish(Result { try work() }) }
    }
  }
}

func onMainThread<T>(seconds: Double = 5, _ work: @escaping () throws -> T) throws -> T {
  let stuck = DriverError(
    "HOST_BUSY", "The main thread of the app that holds the desktop host is not running.",
    hint: "An app that embeds the library must keep its main run loop going.")
  return try runAbandonably(on: .main, seconds: seconds, orThrow: stuck, work)
}
