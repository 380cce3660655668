import Foundation
import Vision

/// Reads the text in a picture. It has no deadline: the first request loads a model, which can take half a minute.
enum TextRecognition {
  struct Request: Decodable {
    let png: Data
    /// Vision detects the language where there are none.
    let languages: [String]
  }

  static let queue = DispatchQueue(label: "desktop.vision", autoreleaseFrequency: .workItem)

  static func languages() throws -> [String] { try newRequest().supportedRecognitionLanguages() }

  /// Boxes run from 0 to 1, from the bottom left.
  static func lines(_ request: Request) throws -> [[String: Any]] {
    let recognition = newRequest()
    if request.languages.isEmpty {
      recognition.automaticallyDetectsLanguage = true
    } else {
      recognition.recognitionLanguages = request.languages
    }
    try VNImageRequestHandler(data: request.png, options: [:]).perform([recognition])
    return (recognition.results ?? []).compactMap { observation -> [String: Any]? in
      guard let best = observation.topCandidates(1).first else { return nil }
      return ["text": best.string, "confidence": Double(best.confidence), "box": numbers(observation.boundingBox)]
    }
  }

  /// The fast level garbles the text of interfaces, and correction turns names and numbers into words.
  private static func newRequest() -> VNRecognizeTextRequest {
    let request = VNRecognizeTextRequest()
    request.recognitionLevel = .accurate
    request.usesLanguageCorrection = false
    request.minimumTextHeight = 0
    return request
  }

  private static func numbers(_ box: CGRect) -> [Double] {
    [Double(box.minX), Double(box.minY), Double(box.width), Double(box.height)]
  }
}
