import XCTest

@testable import DesktopDriver

final class RefTableTests: XCTestCase {
  private let app = AppProcess(pid: 1, started: "1")

  /// Making an application's element asks nothing of anyone, so these run without any permission.
  private func element(_ number: Int) -> Element { Element.application(pid: pid_t(90_000 + number)) }

  func testAnElementKeepsItsRef() {
    var table = RefTable(capacity: 4)
    let ref = table.ref(for: element(1), of: app)
    XCTAssertEqual(table.ref(for: element(1), of: app), ref)
    XCTAssertNotEqual(table.ref(for: element(2), of: app), ref)
    XCTAssertEqual(table.element(for: ref, of: app), element(1))
  }

  func testARefIsOfNoUseToAnotherProcess() {
    var table = RefTable(capacity: 4)
    let ref = table.ref(for: element(1), of: app)
    XCTAssertNil(table.element(for: ref, of: AppProcess(pid: 1, started: "2")))
    XCTAssertNil(table.element(for: "not a ref", of: app))
  }

  func testItForgetsTheOldestAndNeverReusesTheirRefs() {
    var table = RefTable(capacity: 4)
    let refs = (0..<100).map { table.ref(for: element($0), of: app) }
    XCTAssertEqual(Set(refs).count, 100)
    let kept = refs.indices.filter { table.element(for: refs[$0], of: app) != nil }
    XCTAssertEqual(kept, Array(92..<100))
    XCTAssertFalse(refs.contains(table.ref(for: element(0), of: app)))
  }

  func testWhatIsSeenAgainStays() {
    var table = RefTable(capacity: 4)
    let ref = table.ref(for: element(0), of: app)
    for number in 1..<100 {
      _ = table.ref(for: element(number), of: app)
      XCTAssertEqual(table.ref(for: element(0), of: app), ref)
    }
  }
}
