import AppleBase

public var errSecCSReqInvalid: OSStatus { -67052 }
public var errSecCSReqFailed: OSStatus { -67050 }

/// Knows four clauses of the requirement language, joined by `and`. Anything else does not compile.
public final class SecRequirement {
  private var clauses: [(RecordedSignature) -> Bool] = []

  init?(_ text: String) {
    for clause in text.components(separatedBy: " and ") {
      let parts = clause.components(separatedBy: "\"")
      if parts == ["anchor apple generic"] {
        clauses.append { $0.anchored }
        continue
      }
      guard parts.count == 3, parts[2].isEmpty else { return nil }
      switch parts[0] {
      case "identifier ": clauses.append { $0.identifier == parts[1] }
      case "certificate leaf[subject.OU] = ": clauses.append { $0.team == parts[1] }
      case "cdhash H": clauses.append { $0.cdhash == parts[1] }
      default: return nil
      }
    }
  }

  func isMet(by signature: RecordedSignature) -> Bool {
    clauses.allSatisfy { $0(signature) }
  }
}

public func SecRequirementCreateWithString(
  _ text: CFString, _ flags: SecCSFlags, _ requirement: UnsafeMutablePointer<SecRequirement?>
) -> OSStatus {
  requirement.pointee = SecRequirement(text as String)
  return requirement.pointee == nil ? errSecCSReqInvalid : errSecSuccess
}
