@_exported import CoreGraphics
import SimulatedDesktop

public enum VNRequestTextRecognitionLevel: Int { case accurate, fast }

public struct VNImageOption: Hashable {}

public class VNRequest {}

public class VNRectangleObservation {
  public let boundingBox: CGRect

  init(_ box: CGRect) { boundingBox = box }
}

public final class VNRecognizedText {
  public let string: String
  public let confidence: Float
  private let box: CGRect

  init(_ line: [String: Any]) {
    let sides = line["box"] as! [Double]
    string = line["text"] as! String
    confidence = Float(line["confidence"] as? Double ?? 1)
    box = CGRect(x: sides[0], y: sides[1], width: sides[2], height: sides[3])
  }

  var observation: VNRecognizedTextObservation { VNRecognizedTextObservation(self, box) }
}

public final class VNRecognizedTextObservation: VNRectangleObservation {
  private let text: VNRecognizedText

  init(_ text: VNRecognizedText, _ box: CGRect) {
    self.text = text
    super.init(box)
  }

  public func topCandidates(_ maxCandidateCount: Int) -> [VNRecognizedText] { [text] }
}

public final class VNRecognizeTextRequest: VNRequest {
  public var recognitionLevel = VNRequestTextRecognitionLevel.accurate
  public var usesLanguageCorrection = true
  public var minimumTextHeight: Float = 1 / 32
  public var recognitionLanguages = ["en-US"]
  public var automaticallyDetectsLanguage = false
  public var results: [VNRecognizedTextObservation]? { found }
  fileprivate var found: [VNRecognizedTextObservation]?

  public override init() {}

  public func supportedRecognitionLanguages() throws -> [String] {
    ["en-US", "fr-FR", "it-IT", "de-DE", "es-ES", "pt-BR", "zh-Hans", "zh-Hant", "ko-KR", "ja-JP", "ru-RU"]
  }
}

/// Finds the desktop's `recognized` lines in any picture.
public final class VNImageRequestHandler {
  public init(data imageData: Data, options: [VNImageOption: Any] = [:]) {}

  public func perform(_ requests: [VNRequest]) throws {
    for case let request as VNRecognizeTextRequest in requests {
      Simulation.use { simulation in
        simulation.log(
          "recognize", ["languages": request.automaticallyDetectsLanguage ? [] : request.recognitionLanguages])
        request.found = (simulation.desktop["recognized"] as? [[String: Any]] ?? []).map {
          VNRecognizedText($0).observation
        }
      }
    }
  }
}
