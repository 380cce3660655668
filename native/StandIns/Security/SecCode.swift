import AppleBase

// The signature of an executable is the JSON file `<executable>.signature`, which
// test/macos/tools/codesign writes.

public var errSecSuccess: OSStatus { 0 }
public var errSecCSNoSuchCode: OSStatus { -67065 }
public var errSecCSUnsigned: OSStatus { -67062 }
public var errSecCSSignatureFailed: OSStatus { -67061 }
public var errSecCSStaticCodeNotFound: OSStatus { -67068 }

public var kSecCSSigningInformation: UInt32 { 1 << 1 }
public let kSecGuestAttributeAudit: CFString = "audit"
public let kSecCodeInfoMainExecutable: CFString = "main-executable"
public let kSecCodeInfoTeamIdentifier: CFString = "teamid"
public let kSecCodeInfoUnique: CFString = "unique"

public struct SecCSFlags: OptionSet {
  public let rawValue: UInt32

  public init(rawValue: UInt32) { self.rawValue = rawValue }
}

struct RecordedSignature: Decodable {
  let identifier: String
  let team: String?
  let anchored: Bool
  let cdhash: String
  /// Stands for the page hashes.
  let size: Int
}

public final class SecStaticCode {
  let executable: URL
  let signature: RecordedSignature?

  init?(path: String) {
    guard FileManager.default.fileExists(atPath: path) else { return nil }
    executable = URL(fileURLWithPath: path)
    let record = FileManager.default.contents(atPath: "\(path).signature")
    signature = record.flatMap { try? JSONDecoder().decode(RecordedSignature.self, from: $0) }
  }
}

public final class SecCode {
  let onDisk: SecStaticCode

  /// As on macOS, a process whose file was replaced has no valid code.
  init?(pid: UInt32) {
    guard let path = try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/\(pid)/exe"),
      let onDisk = SecStaticCode(path: path)
    else { return nil }
    self.onDisk = onDisk
  }
}

public func SecCodeCopySelf(_ flags: SecCSFlags, _ code: UnsafeMutablePointer<SecCode?>) -> OSStatus {
  code.pointee = SecCode(pid: UInt32(getpid()))
  return code.pointee == nil ? errSecCSNoSuchCode : errSecSuccess
}

public func SecCodeCopyGuestWithAttributes(
  _ host: SecCode?, _ attributes: CFDictionary?, _ flags: SecCSFlags, _ guest: UnsafeMutablePointer<SecCode?>
) -> OSStatus {
  guard let token = attributes?[kSecGuestAttributeAudit] as? Data else { return errSecCSNoSuchCode }
  guest.pointee = SecCode(pid: token.withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) })
  return guest.pointee == nil ? errSecCSNoSuchCode : errSecSuccess
}

public func SecCodeCopyStaticCode(
  _ code: SecCode, _ flags: SecCSFlags, _ staticCode: UnsafeMutablePointer<SecStaticCode?>
) -> OSStatus {
  staticCode.pointee = code.onDisk
  return errSecSuccess
}

public func SecStaticCodeCreateWithPath(
  _ path: CFURL, _ flags: SecCSFlags, _ staticCode: UnsafeMutablePointer<SecStaticCode?>
) -> OSStatus {
  var executable = path.path ?? ""
  if let file = FileManager.default.contents(atPath: "\(executable)/Contents/Info.plist"),
    let info = try? PropertyListSerialization.propertyList(from: file, format: nil) as? [String: Any]
  {
    executable += "/Contents/MacOS/\(info["CFBundleExecutable"] as? String ?? "")"
  }
  staticCode.pointee = SecStaticCode(path: executable)
  return staticCode.pointee == nil ? errSecCSStaticCodeNotFound : errSecSuccess
}

public func SecCodeCopySigningInformation(
  _ code: SecStaticCode, _ flags: SecCSFlags, _ information: UnsafeMutablePointer<CFDictionary?>
) -> OSStatus {
  let found = NSMutableDictionary()
  found[kSecCodeInfoMainExecutable] = code.executable
  if let signature = code.signature {
    let digits = Array(signature.cdhash)
    let bytes = stride(from: 0, to: digits.count, by: 2).compactMap { UInt8(String(digits[$0...$0 + 1]), radix: 16) }
    found[kSecCodeInfoUnique] = Data(bytes)
    if flags.contains(SecCSFlags(rawValue: kSecCSSigningInformation)), let team = signature.team {
      found[kSecCodeInfoTeamIdentifier] = team
    }
  }
  information.pointee = found
  return errSecSuccess
}

public func SecCodeCheckValidity(_ code: SecCode, _ flags: SecCSFlags, _ requirement: SecRequirement?) -> OSStatus {
  SecStaticCodeCheckValidity(code.onDisk, flags, requirement)
}

public func SecStaticCodeCheckValidity(
  _ staticCode: SecStaticCode, _ flags: SecCSFlags, _ requirement: SecRequirement?
) -> OSStatus {
  guard let signature = staticCode.signature else { return errSecCSUnsigned }
  var file = stat()
  guard stat(staticCode.executable.path, &file) == 0, file.st_size == signature.size else {
    return errSecCSSignatureFailed
  }
  return requirement?.isMet(by: signature) == false ? errSecCSReqFailed : errSecSuccess
}
