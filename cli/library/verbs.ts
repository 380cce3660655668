import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CANCELLED_UNSENT, failure } from "../client/session.ts";
import type { Verb } from "../protocol/contract.ts";
import { DesktopError, type ErrorBody, errorBody, errorFrom } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import { refused, unknown } from "../protocol/outcomes.ts";
import { isActionOp, type Request } from "../protocol/requests.ts";
import type { ActionResult, Receipt, Reply } from "../protocol/results.ts";
import { isRecord } from "../protocol/schema.ts";
import { parseJson } from "../system/failures.ts";
import { boundedJpeg } from "./bounds.ts";

/** An app that embeds a runtime, ours or that of desktop-tools. */
export interface Embedder {
  client: string;
  socket: string;
  name: string;
}

type Envelope =
  { success: true; data: object; target_receipt?: Receipt } | { success: false; error: ErrorBody };

const STDOUT_BYTES = 2_000_000;
const OUTCOMES: unknown[] = ["completed", "refused", "unknown"];

/** Runs the client executable once for this request. */
export async function runVerb(
  embedder: Embedder,
  verb: Verb,
  request: Request,
  signal?: AbortSignal,
): Promise<Reply> {
  let spawned = false;
  const run = async (args: string[], stdin = ""): Promise<Envelope> => {
    if (signal?.aborted) throw errorFrom(CANCELLED_UNSENT);
    const child = startClient(embedder, [verb, ...args], stdin, signal);
    spawned = child.spawned;
    return envelopeIn(await child.stdout, embedder);
  };
  try {
    if (request.op === "inspect") return await inspect(request, run);
    if (request.op === "apps") return replyIn(await run([]));
    if (request.op === "windows") return replyIn(await run([String(request.pid)]));
    const envelope = await run([], JSON.stringify(await withFilesRead(request)));
    if (!isActionOp(request.op)) return replyIn(envelope);
    if (envelope.success) return checkedReport(replyIn(envelope) as ActionResult, verb, request);
    const outcome = envelope.error.code === "DESKTOP_PROTOCOL_MISMATCH" ? refused : unknown;
    return outcome(request.op, envelope.error);
  } catch (error) {
    return failure(request.op, errorBody(error), spawned ? unknown : refused);
  }
}

function startClient(
  { client, socket, name }: Embedder,
  args: string[],
  stdin: string,
  signal?: AbortSignal,
): { spawned: boolean; stdout: Promise<string> } {
  let spawned = false;
  const stdout = new Promise<string>((resolve, reject) => {
    const options = { timeout: LIMITS.deadlineMs, killSignal: "SIGKILL", maxBuffer: STDOUT_BYTES } as const;
    const child = execFile(client, [socket, ...args], options, (error, output) => {
      signal?.removeEventListener("abort", cancel);
      // Exit 1 comes with an envelope that says why.
      if (!error || error.code === 1) return resolve(output);
      const cause = error.killed ? "it did not answer in time" : (error.signal ?? error.code);
      reject(new DesktopError("HOST_UNAVAILABLE", `The client of ${name} failed: ${cause}.`));
    });
    const cancel = (): void => {
      reject(new DesktopError("CANCELLED", `Cancelled after the request went to ${name}.`));
      child.kill("SIGKILL");
    };
    spawned = child.pid !== undefined;
    signal?.addEventListener("abort", cancel, { once: true });
    // A client that stops reading has failed, and its exit says how.
    child.stdin?.on("error", () => {}).end(stdin);
  });
  return { spawned, stdout };
}

function envelopeIn(stdout: string, { name }: Embedder): Envelope {
  const envelope = parseJson(stdout) as Envelope | undefined;
  if (envelope?.success === true && isRecord(envelope.data)) return envelope;
  if (envelope?.success === false && typeof envelope.error?.code === "string") return envelope;
  throw new DesktopError("HOST_UNAVAILABLE", `The client of ${name} gave no valid reply.`);
}

function replyIn(envelope: Envelope): Reply {
  if (!envelope.success) return { error: envelope.error };
  const { data, target_receipt } = envelope;
  return { ...data, ...(target_receipt && { target_receipt }) } as Reply;
}

async function inspect(
  { pid, window, mode = "accessibility" }: Request<"inspect">,
  run: (args: string[]) => Promise<Envelope>,
): Promise<Reply> {
  const folder = await mkdtemp(join(tmpdir(), "desktop-inspect-"));
  try {
    const file = join(folder, "window.png");
    const envelope = await run([String(pid), String(window), file, mode]);
    if (!envelope.success) return replyIn(envelope);
    if (!confirms(envelope.target_receipt, { pid, window_id: window })) {
      throw new DesktopError("TARGET_CHANGED", "The inspection has no receipt for the requested window.");
    }
    // One of our runtimes gives no PNG, and says why, when it may not record the screen.
    const image = existsSync(file) ? await boundedJpeg(await readFile(file)) : undefined;
    return { ...replyIn(envelope), image } as Reply;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The client takes an image as its bytes, and fails in a way that reads as `unknown` on a missing file. */
async function withFilesRead(request: Request): Promise<object> {
  const sizeOf = async (path: string): Promise<number> => {
    const file = await stat(path).catch(() => undefined);
    if (!file) throw new DesktopError("INVALID_REQUEST", `There is no file ${JSON.stringify(path)}.`);
    return file.isFile() ? file.size : Infinity;
  };
  const named =
    request.op === "open" ? request.item : request.op === "launch" ? request.application : undefined;
  if (named && "path" in named) await sizeOf(named.path);
  if (request.op !== "clipboard-write") return request;
  await Promise.all(request.paths?.map(sizeOf) ?? []);
  if (!request.path) return request;
  if ((await sizeOf(request.path)) > LIMITS.imageBytes) {
    throw new DesktopError(
      "LIMIT_EXCEEDED",
      `An image must be a file of at most ${LIMITS.imageBytes} bytes.`,
    );
  }
  return { op: request.op, format: request.format, image: await readFile(request.path, "base64") };
}

function checkedReport(report: ActionResult, verb: Verb, request: Request): ActionResult {
  if (!OUTCOMES.includes(report.outcome))
    throw new DesktopError("DESKTOP_ERROR", "The reply has no outcome.");
  if (report.outcome !== "completed" || verb === "action" || verb === "clipboard") return report;
  const expected = "target" in request ? request.target : report.application?.target;
  if (expected && confirms(report.target_receipt, expected)) return report;
  throw new DesktopError("TARGET_CHANGED", "The reply has no receipt for the requested target.");
}

function confirms(receipt: Receipt | undefined, expected: Partial<Receipt>): boolean {
  const names = ["pid", "window_id", "process_start_identity_decimal"] as const;
  return !!receipt && names.every((name) => expected[name] === undefined || expected[name] === receipt[name]);
}
