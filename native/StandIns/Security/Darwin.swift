@_exported import AppleBase

// What importing Security brings in from Darwin and Glibc lacks.

/// Glibc's is an enum.
public let SOCK_STREAM: Int32 = 1

/// Asking for the peer's token gives Linux's `ucred`, whose first word is the pid.
public let SOL_LOCAL: Int32 = SOL_SOCKET
public let LOCAL_PEERTOKEN: Int32 = SO_PEERCRED

public struct audit_token_t {
  public var val: (UInt32, UInt32, UInt32, UInt32, UInt32, UInt32, UInt32, UInt32) = (0, 0, 0, 0, 0, 0, 0, 0)

  public init() {}
}
