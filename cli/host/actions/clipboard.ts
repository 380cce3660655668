import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { ClipboardContent } from "../../drivers/driver.ts";
import { DesktopError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import type { ClipboardResult } from "../../protocol/results.ts";
import { quote } from "../../tree/spelling.ts";
import type { Context } from "../context.ts";
import type { Facts } from "../input/steps.ts";
import { CLIPBOARD_LANE, type Plan } from "./plan.ts";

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
  const { imageForReply } = await import("../images/clipboard-image.ts");
  return { ...present, ...(await imageForReply(Buffer.from(content.data, "base64"), request.whole_as)) };
}

export async function writeClipboard(
  { access, clipboard, job }: Context,
  request: Request<"clipboard-write">,
): Promise<Plan> {
  const reader = access.clipboard();
  const { content, ...facts } = await contentOf(request);
  return {
    apps: [],
    lane: CLIPBOARD_LANE,
    target: `clipboard ${request.format ?? "text"}`,
    facts,
    async *steps() {
      using _ = await clipboard.lock(job);
      let count: number | undefined;
      yield {
        delivery: "system",
        async send(driver) {
          count = await driver.writeClipboard({ content });
        },
      };
      return { clipboard_changed: true, verified: count === (await reader.clipboardChangeCount()) };
    },
  };
}

async function contentOf(
  request: Request<"clipboard-write">,
): Promise<Facts & { content: ClipboardContent }> {
  const { text, paths, path, image = "" } = request;
  if (text !== undefined) return { content: { format: "text", text } };
  for (const file of paths ?? (path ? [path] : [])) {
    if (!statSync(file, { throwIfNoEntry: false }))
      throw new DesktopError("INVALID_REQUEST", `${quote(file)} does not exist.`, "Give an existing file.");
  }
  if (paths) return { content: { format: "files", paths }, file_count: paths.length };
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
  return { content: { format: "image", mimeType: source.mimeType, data: bytes.toString("base64") }, source };
}
