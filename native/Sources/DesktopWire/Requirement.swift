import Foundation
import Security

/// A condition on code, in Apple's requirement language.
public struct Requirement {
  public let text: String
  private let compiled: SecRequirement

  public init(team: String, identifier: String? = nil) throws {
    try self.init("anchor apple generic and certificate leaf[subject.OU] = \(try quoted(team))", identifier)
  }

  public init(codeHash: String, identifier: String?) throws {
    try self.init("cdhash H\(try quoted(codeHash))", identifier)
  }

  private init(_ origin: String, _ identifier: String?) throws {
    let text = try identifier.map { "identifier \(try quoted($0)) and \(origin)" } ?? origin
    var compiled: SecRequirement?
    guard SecRequirementCreateWithString(text as CFString, [], &compiled) == errSecSuccess, let compiled else {
      throw Failure("This is not a code requirement: \(text)")
    }
    self.text = text
    self.compiled = compiled
  }

  /// Goes by the kernel's audit token, which unlike a pid cannot come to name another process.
  public func isMet(byPeerOf socket: UnixSocket) -> Bool {
    var token = audit_token_t()
    var size = socklen_t(MemoryLayout<audit_token_t>.size)
    guard getsockopt(socket.descriptor, SOL_LOCAL, LOCAL_PEERTOKEN, &token, &size) == 0 else { return false }
    let data = withUnsafeBytes(of: &token) { Data($0) }
    let attributes = [kSecGuestAttributeAudit: data] as CFDictionary
    var peer: SecCode?
    guard SecCodeCopyGuestWithAttributes(nil, attributes, [], &peer) == errSecSuccess, let peer else {
      return false
    }
    return isMet(by: peer)
  }

  public func isMet(byFileAt url: URL) -> Bool {
    guard let code = staticCode(at: url) else { return false }
    return SecStaticCodeCheckValidity(code, [], compiled) == errSecSuccess
  }

  func isMet(by running: SecCode) -> Bool {
    SecCodeCheckValidity(running, [], compiled) == errSecSuccess
  }
}

/// Refuses what could end the string and add a clause of its own.
private func quoted(_ name: String) throws -> String {
  let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-_".contains($0)) }
  guard isPlain, !name.isEmpty else {
    throw Failure("A signing identifier has only letters, digits, dots, hyphens and underscores, unlike \"\(name)\".")
  }
  return "\"\(name)\""
}
