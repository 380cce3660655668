import AppleBase
import SimulatedDesktop

// On macOS these come from Darwin, with every framework.

public let PROC_PIDTBSDINFO: Int32 = 3

public struct proc_bsdinfo {
  public var pbi_start_tvsec: UInt64 = 0
  public var pbi_start_tvusec: UInt64 = 0
  public init() {}
}

public func proc_pidinfo(
  _ pid: Int32, _ flavor: Int32, _ arg: UInt64, _ buffer: UnsafeMutableRawPointer!, _ buffersize: Int32
) -> Int32 {
  guard let started = Simulation.use({ $0.app(pid: pid)?.number("started") }) else { return 0 }
  buffer.assumingMemoryBound(to: proc_bsdinfo.self).pointee.pbi_start_tvsec = UInt64(started)
  return buffersize
}
