import Foundation

/// The numbers of cli/protocol that Swift needs too. A test keeps the two in step.
public enum Wire {
  public static let epoch = 1
  public static let requestBytes = 14 * 1024 * 1024
  public static let connections = 128
  public static let deadlineSeconds = 30
}

public struct Failure: Error {
  public let code: String
  public let message: String
  public let hint: String?

  public init(_ message: String, code: String = "DESKTOP_ERROR", hint: String? = nil) {
    self.code = code
    self.message = message
    self.hint = hint
  }

  public init(from error: Error) {
    self = error as? Failure ?? Failure(error.localizedDescription)
  }

  public var json: JSONObject {
    var object: JSONObject = ["code": code, "message": message]
    if let hint { object["hint"] = hint }
    return object
  }
}

public typealias JSONObject = [String: Any]

public enum JSON {
  public static func object(from data: Data) -> JSONObject? {
    (try? JSONSerialization.jsonObject(with: data)) as? JSONObject
  }

  /// Nil for what JSON cannot hold, such as NaN, on which Apple's encoder would end the process.
  public static func data(from object: JSONObject) -> Data? {
    guard JSONSerialization.isValidJSONObject(object) else { return nil }
    return try? JSONSerialization.data(withJSONObject: object, options: [.withoutEscapingSlashes])
  }
}
