import AppKit
import DesktopDriver

// The driver alone on standard input and output, for tests of its TypeScript half. Never shipped.

let driver = DesktopDriver(silence: CommandLine.arguments.dropFirst().first.flatMap { Double($0) } ?? 5)
let output = DispatchQueue(label: "output")

Thread.detachNewThread {
  while let line = readLine() {
    let frame = try! JSONSerialization.jsonObject(with: Data(line.utf8)) as! [String: Any]
    driver.handle(method: frame["method"] as! String, params: frame["params"] as! [String: Any]) { outcome in
      var reply: [String: Any] = ["call": frame["call"]!]
      switch outcome {
      case .success(let result): reply["result"] = result
      case .failure(let error): reply["error"] = error.json
      }
      let json = try! JSONSerialization.data(withJSONObject: reply)
      output.async { FileHandle.standardOutput.write(json + Data("\n".utf8)) }
    }
  }
  driver.hostHasGone()
  exit(0)
}
NSApplication.shared.run()
