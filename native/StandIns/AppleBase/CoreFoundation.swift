@_exported import Foundation

// With these aliases, casts behave as they do on macOS, and a forgotten `as CFString` does not compile.
public typealias CFString = NSString
public typealias CFArray = NSArray
public typealias CFDictionary = NSDictionary
public typealias CFData = NSData
public typealias CFURL = NSURL
public typealias CFTypeRef = AnyObject
public typealias CFIndex = Int
public typealias CFTypeID = UInt
public typealias OSStatus = Int32

public var noErr: OSStatus { 0 }

public struct CFRange {
  public var location: CFIndex
  public var length: CFIndex

  public init(location: CFIndex, length: CFIndex) {
    self.location = location
    self.length = length
  }
}

public func CFGetTypeID(_ cf: CFTypeRef!) -> CFTypeID { typeID(of: type(of: cf!)) }

public func typeID(of type: Any.Type) -> CFTypeID { CFTypeID(bitPattern: ObjectIdentifier(type)) }

public func CFDataGetBytePtr(_ theData: CFData!) -> UnsafePointer<UInt8>! {
  theData.bytes.assumingMemoryBound(to: UInt8.self)
}

public final class CFRunLoop {}

public struct CFRunLoopMode {
  public static let defaultMode: CFRunLoopMode! = CFRunLoopMode()
}

/// Looks for work on the main thread every few milliseconds, for as long as it is in a run loop.
public final class CFRunLoopSource {
  fileprivate let timer = DispatchSource.makeTimerSource(queue: .main)

  package init(poll: @escaping () -> Void) {
    timer.schedule(deadline: .now(), repeating: .milliseconds(20))
    timer.setEventHandler(handler: poll)
  }
}

public func CFRunLoopGetMain() -> CFRunLoop! { CFRunLoop() }

public func CFRunLoopAddSource(_ rl: CFRunLoop!, _ source: CFRunLoopSource!, _ mode: CFRunLoopMode!) {
  source.timer.resume()
}

public func CFRunLoopRemoveSource(_ rl: CFRunLoop!, _ source: CFRunLoopSource!, _ mode: CFRunLoopMode!) {
  source.timer.cancel()
}

public final class CFAllocator {}

public final class CFMachPort {
  package var isEnabled = true
  fileprivate let poll: (CFMachPort) -> Void

  package init(poll: @escaping (CFMachPort) -> Void) { self.poll = poll }
}

public func CFMachPortCreateRunLoopSource(_ allocator: CFAllocator!, _ port: CFMachPort!, _ order: CFIndex)
  -> CFRunLoopSource!
{
  CFRunLoopSource { port.poll(port) }
}

public func CFMachPortInvalidate(_ port: CFMachPort!) { port.isEnabled = false }
