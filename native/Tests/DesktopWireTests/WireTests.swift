import DesktopWire
import Foundation
import XCTest

final class LinesTests: XCTestCase {
  func testLinesArriveWholeAndInOrder() throws {
    let (near, far) = try UnixSocket.pair()
    let lines = [Data("one".utf8), Data(), Data(repeating: 120, count: 3_000_000), Data("żółć".utf8)]
    let writer = LineWriter(near)
    for line in lines { writer.send(line) }
    writer.finish()
    withExtendedLifetime(far) {
      let reader = LineReader(far.descriptor)
      for line in lines { XCTAssertEqual(reader.next(), .line(line)) }
      XCTAssertEqual(reader.next(), .ended)
    }
  }

  func testALineOverTheLimitIsRefusedBeforeItEnds() throws {
    let (near, far) = try UnixSocket.pair()
    near.write(Data("1234\n12345".utf8))
    withExtendedLifetime((near, far)) {
      let reader = LineReader(far.descriptor, maxBytes: 4)
      XCTAssertEqual(reader.next(), .line(Data("1234".utf8)))
      XCTAssertEqual(reader.next(), .tooLong)
    }
  }

  func testHalfALineTimesOut() throws {
    let (near, far) = try UnixSocket.pair()
    near.write(Data("half".utf8))
    withExtendedLifetime((near, far)) {
      XCTAssertEqual(LineReader(far.descriptor).next(until: Date(timeIntervalSinceNow: 0.01)), .timedOut)
    }
  }

  func testWritingToAPeerThatHasGoneRaisesNoSignal() throws {
    let near = try UnixSocket.pair().0
    XCTAssertFalse(near.write(Data("x".utf8)))
  }

  func testNotANumberIsNoJSON() {
    XCTAssertNil(JSON.data(from: ["x": Double.nan]))
  }
}

final class SocketTests: XCTestCase {
  private let path = "/tmp/desktop-test-\(UUID().uuidString).sock"

  override func tearDown() {
    unlink(path)
  }

  func testOnlyTheOwnerCanConnectAndCallersBlock() throws {
    let listener = try UnixSocket.listening(at: path)
    XCTAssertNil(listener.next())
    let mode = try FileManager.default.attributesOfItem(atPath: path)[.posixPermissions] as? NSNumber
    XCTAssertEqual(mode?.intValue, 0o600)
    let client = try UnixSocket.connected(to: path)
    let caller = try XCTUnwrap(listener.next())
    withExtendedLifetime((client, caller)) { XCTAssertEqual(fcntl(caller.descriptor, F_GETFL) & O_NONBLOCK, 0) }
  }

  func testALongPathIsRefusedAndNotCut() {
    XCTAssertThrowsError(try UnixSocket.listening(at: "/tmp/" + String(repeating: "é", count: 50))) {
      XCTAssertTrue(Failure(from: $0).message.contains("has 105"))
    }
  }
}

final class RequirementTests: XCTestCase {
  func testATeamNeedsApplesAnchor() throws {
    XCTAssertEqual(
      try Requirement(team: "1BCDE23456", identifier: "org.example.client").text,
      #"identifier "org.example.client" and anchor apple generic and certificate leaf[subject.OU] = "1BCDE23456""#)
  }

  func testAnIdentifierCannotAddAClause() {
    for identifier in ["", #"a" or identifier "b"#, "a\\", "a b", "é"] {
      XCTAssertThrowsError(try Requirement(team: "ABCDE12345", identifier: identifier))
    }
  }

  func testAPeerWithAnotherHashIsRefused() throws {
    let (near, far) = try UnixSocket.pair()
    let requirement = try Requirement(codeHash: String(repeating: "ab", count: 20), identifier: nil)
    withExtendedLifetime(far) { XCTAssertFalse(requirement.isMet(byPeerOf: near)) }
  }
}
