import Foundation
import Security

/// What a program's code signature says of it.
public struct Signature {
  /// Nil for an ad-hoc signature.
  public let team: String?
  public let codeHash: String
  public let executable: URL

  /// This process's signature. One that names a team must hold up under Apple's anchor.
  public static func own() throws -> Signature {
    var running: SecCode?
    var onDisk: SecStaticCode?
    guard SecCodeCopySelf([], &running) == errSecSuccess, let running,
      SecCodeCopyStaticCode(running, [], &onDisk) == errSecSuccess, let onDisk,
      let signature = Signature(of: onDisk)
    else { throw Failure("This program has no code signature.", hint: "Sign it with codesign.") }
    if let team = signature.team, try !Requirement(team: team).isMet(by: running) {
      throw Failure("This program's signature is not a valid one of team \(team).", hint: "Install it again.")
    }
    return signature
  }

  /// The signature of an executable or a bundle.
  public init?(at url: URL) {
    guard let code = staticCode(at: url) else { return nil }
    self.init(of: code)
  }

  private init?(of code: SecStaticCode) {
    var copied: CFDictionary?
    let flags = SecCSFlags(rawValue: kSecCSSigningInformation)
    guard SecCodeCopySigningInformation(code, flags, &copied) == errSecSuccess,
      let information = copied as? [String: Any],
      let hash = information[kSecCodeInfoUnique as String] as? Data,
      let executable = information[kSecCodeInfoMainExecutable as String] as? URL
    else { return nil }
    self.team = information[kSecCodeInfoTeamIdentifier as String] as? String
    self.codeHash = hash.map { String(format: "%02x", $0) }.joined()
    self.executable = executable.resolvingSymlinksInPath()
  }

  /// Who this program talks to: its team, or if it has none, exactly the code at `partner` in its bundle.
  public func requirement(forPeer identifier: String?, orIfAdHoc partner: URL) throws -> Requirement {
    if let team { return try Requirement(team: team, identifier: identifier) }
    guard let signature = Signature(at: partner) else {
      throw Failure(
        "This program is signed ad hoc, so it trusts only \(partner.path), which is missing or unsigned.",
        hint: "Sign both with a Developer ID, or keep both in one app bundle.")
    }
    return try Requirement(codeHash: signature.codeHash, identifier: identifier)
  }
}

func staticCode(at url: URL) -> SecStaticCode? {
  var code: SecStaticCode?
  return SecStaticCodeCreateWithPath(url as CFURL, [], &code) == errSecSuccess ? code : nil
}
