import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { ClipboardContent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { ClipboardResult } from "../../protocol/results.ts";
import { quote } from "../../tree/spelling.ts";
import type { Action, Done } from "../actions/action.ts";
import type { Context } from "../context.ts";

const LISTED_FILES = 32;

export async function readClipboard(
  { access }: Context,
  request: Request<"clipboard-read">,
): Promise<ClipboardResult> {
  const driver = access.clipboard();
  const [change_count, content] = await Promise.all([
    driver.clipboardChangeCount(),
    driver.readClipboard(request.format ?? "text"),
  ]);
  if (!content || content.format === "saved") return { present: false, change_count };
  const present = { present: true, change_count };
  if (content.format === "text") return { ...present, text: content.text };
  if (content.format === "files") {
    if (content.paths.length > LISTED_FILES) {
      const message = `The clipboard holds ${content.paths.length} files, and at most ${LISTED_FILES} are read.`;
      throw new DesktopError("LIMIT_EXCEEDED", message, "Copy fewer, or their folder.");
    }
    return { ...present, files: content.paths.map((path) => ({ url: pathToFileURL(path).href, path })) };
  }
  const { previewImage } = await import("../images/clipboard-image.ts");
  return { ...present, ...(await previewImage(Buffer.from(content.data, "base64"))) };
}

export async function writeClipboard(action: Action, request: Request<"clipboard-write">): Promise<Done> {
  const { access, loan, job } = action.context;
  const driver = access.clipboard();
  action.entry.target = `clipboard ${request.format ?? "text"}`;
  const content = await contentOf(action, request);
  return action.inLane("clipboard", () =>
    loan.gate(job, async () => {
      const count = await action.send(() => driver.writeClipboard({ content }));
      action.report.clipboard_changed = true;
      return { delivery: "system", verified: count === (await driver.clipboardChangeCount()) };
    }),
  );
}

async function contentOf(
  { report }: Action,
  { text, paths, path, image = "" }: Request<"clipboard-write">,
): Promise<ClipboardContent> {
  if (text !== undefined) return { format: "text", text };
  for (const file of paths ?? (path ? [path] : [])) {
    if (!statSync(file, { throwIfNoEntry: false }))
      throw new DesktopError("INVALID_REQUEST", `${quote(file)} does not exist.`, "Give an existing file.");
  }
  if (paths) {
    report.file_count = paths.length;
    return { format: "files", paths };
  }
  const status = path ? statSync(path) : undefined;
  if (status && !status.isFile())
    throw new DesktopError(
      "INVALID_REQUEST",
      "The image is no plain file.",
      "Give a PNG, JPEG or TIFF file.",
    );
  if ((status?.size ?? Buffer.byteLength(image, "base64")) > LIMITS.imageBytes) {
    throw new DesktopError(
      "LIMIT_EXCEEDED",
      `An image can have at most ${LIMITS.imageBytes} bytes.`,
      "Make it smaller.",
    );
  }
  const bytes = path ? readFileSync(path) : Buffer.from(image, "base64");
  const { identifyImage } = await import("../images/clipboard-image.ts");
  const source = await identifyImage(bytes);
  report.source = source;
  return { format: "image", mimeType: source.mimeType, data: bytes.toString("base64") };
}
