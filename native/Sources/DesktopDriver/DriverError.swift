/// A failure in the host's terms. `notSent` is a promise that nothing reached any app.
public struct DriverError: Error {
  public let code: String
  public let message: String
  public var hint: String?
  public var notSent = false

  public var json: [String: Any] {
    var body: [String: Any] = ["code": code, "message": message]
    if let hint { body["hint"] = hint }
    if notSent { body["notSent"] = true }
    return body
  }

  init(_ code: String, _ message: String, hint: String? = nil) {
    self.code = code
    self.message = message
    self.hint = hint
  }

  init(_ error: Error) {
    switch error {
    case let error as DriverError: self = error
    case let failure as AccessibilityFailure: self = failure.driverError
    default: self.init("DESKTOP_ERROR", String(describing: error))
    }
  }
}

/// Runs the checks that come before a change: whatever fails here has sent nothing.
func beforeSending<T>(_ checks: () throws -> T) throws -> T {
  do {
    return try checks()
  } catch {
    var refusal = DriverError(error)
    refusal.notSent = true
    throw refusal
  }
}
