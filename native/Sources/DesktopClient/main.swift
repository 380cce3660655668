import DesktopWire
import Foundation

do {
  let arguments = Array(CommandLine.arguments.dropFirst())
  guard arguments.count >= 2 else { throw Invocation.usage }
  if arguments.count == 2 && arguments[1] == "relay" { relay(to: arguments[0]) }
  let invocation = Invocation(socket: arguments[0], verb: arguments[1], operands: Array(arguments.dropFirst(2)))
  printLine(try invocation.run(), to: .standardOutput)
} catch {
  let failure = Failure(from: error)
  var body: JSONObject = ["code": failure.code, "message": failure.message]
  if let hint = failure.hint { body["details"] = hint }
  printLine(["success": false, "error": body], to: .standardOutput)
  exit(1)
}
