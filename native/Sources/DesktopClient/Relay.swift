import DesktopWire
import Foundation

/// Joins stdin and stdout to the host, greeting included, until either side ends.
func relay(to path: String) -> Never {
  let connection: Connection
  do {
    connection = try Connection(to: path)
  } catch {
    printLine(["error": Failure(from: error).json], to: .standardError)
    exit(3)
  }
  Thread.detachNewThread {
    let requests = LineReader(STDIN_FILENO)
    while case .line(let line) = requests.next(), connection.socket.write(line.terminated) {}
    connection.socket.hangUp()
  }
  var event = LineReader.Event.line(connection.greeting)
  while case .line(let line) = event, (try? FileHandle.standardOutput.write(contentsOf: line.terminated)) != nil {
    event = connection.lines.next()
  }
  exit(0)
}

func printLine(_ object: JSONObject, to stream: FileHandle) {
  try? stream.write(contentsOf: JSON.data(from: object)?.terminated ?? Data())
}
