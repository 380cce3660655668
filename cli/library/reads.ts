import { DesktopError, type ErrorBody, errorBody } from "../protocol/errors.ts";
import type { DesktopImage } from "../protocol/index.ts";
import type { Op, Request } from "../protocol/requests.ts";
import type { ClipboardResult, Failure, Image, Inventory, Reply, Result } from "../protocol/results.ts";
import { CLIPBOARD_MARGIN_BYTES } from "./bounds.ts";
import type { FailedInspection } from "./types.ts";

/** Carries a valid request to a host. Never rejects. */
export type Transport = (request: Request, signal?: AbortSignal) => Promise<Reply>;

/** A transport for one call of the client, under that call's signal. Each reply is typed by its request. */
export type Send = <O extends Op>(request: Request & { op: O }) => Promise<Reply<O>>;

/** A result before its size is bounded. */
export interface Answer {
  data: object;
  image?: DesktopImage;
  isError?: boolean;
}

/** What a failed read throws. */
export class ReadError extends Error {
  readonly code: string;
  readonly hint?: string;
  readonly candidates?: string[];

  constructor(
    readonly body: ErrorBody,
    /** With `RESULT_INCOMPLETE`: the result as far as it could be read. */
    readonly partial?: object,
  ) {
    super([`${body.code}: ${body.message}`, body.hint].filter(Boolean).join(" "));
    this.code = body.code;
    this.hint = body.hint;
    this.candidates = body.candidates;
  }
}

export const bodyOf = (error: unknown): ErrorBody =>
  error instanceof ReadError ? error.body : errorBody(error);

export function resultOf<O extends Op>(reply: Result<O> | Failure): Result<O> {
  const { error, ...rest } = reply as Partial<Failure>;
  if (error) throw new ReadError(error, error.code === "RESULT_INCOMPLETE" ? rest : undefined);
  return reply as Result<O>;
}

/** These failures say nothing about the window, so `inspect` throws them and does not describe it. */
const UNANSWERED = ["CANCELLED", "HOST_UNAVAILABLE", "MISSING_PROGRAM", "TARGET_CHANGED"];

export async function read(send: Send, request: Request, maxTextBytes: number): Promise<Answer> {
  switch (request.op) {
    case "apps": {
      const { query, ...rest } = request;
      const listing = resultOf<"apps">(await send(rest));
      return { data: query === undefined ? listing : filtered(listing, query.trim()) };
    }
    case "inspect": {
      const reply = await send(request);
      if (!("error" in reply) || UNANSWERED.includes(reply.error.code))
        return withImageApart(resultOf<"inspect">(reply));
      return { data: await failedInspection(send, request, reply), isError: true };
    }
    case "clipboard-read":
      return clipboard(resultOf<"clipboard-read">(await send(request)), maxTextBytes);
    default:
      return withImageApart(resultOf(await send(request)));
  }
}

export function withImageApart(result: object & { image?: Image }): Answer {
  const { image, ...data } = result;
  if (!image) return { data };
  const { mimeType, width, height } = image;
  const note = "A point is a fraction of this image's width and height, from its top left.";
  return { data: { ...data, ace_image: { width, height, note } }, image: { mimeType, data: image.data } };
}

function filtered(listing: Result<"apps">, query: string): object {
  const fields = ["name", "bundle_id"] as const;
  const wanted = query.toLowerCase();
  const apps = listing.apps.filter((app) =>
    fields.some((field) => app[field]?.toLowerCase().includes(wanted)),
  );
  const counts = { total: listing.apps.length, matched: apps.length };
  return { ...listing, apps, filter: { query, fields, scope: "returned_native_inventory", ...counts } };
}

function clipboard({ image, ...data }: ClipboardResult, maxTextBytes: number): Answer {
  const most = Math.max(maxTextBytes - CLIPBOARD_MARGIN_BYTES, maxTextBytes / 2);
  if (Buffer.byteLength(JSON.stringify(data.text ?? data.files ?? "")) > most) {
    throw new DesktopError(
      "LIMIT_EXCEEDED",
      `The clipboard holds over ${most} bytes.`,
      "Raise maxTextBytes.",
    );
  }
  if (!image) return { data };
  const { data: bytes, ...preview } = image;
  return { data: { ...data, preview }, image: { mimeType: image.mimeType, data: bytes } };
}

async function failedInspection(
  send: Send,
  { pid, window, mode = "accessibility", only_apps }: Request<"inspect">,
  { error }: Failure,
): Promise<FailedInspection> {
  const [apps, windows] = await Promise.all([
    send({ op: "apps", only_apps }),
    send({ op: "windows", pid, only_apps }),
  ]);
  const availability = <Listing extends Inventory, Row>(
    reply: Listing | Failure,
    rowIn: (listing: Listing) => Row | undefined,
  ) =>
    "error" in reply
      ? { error: `${reply.error.code}: ${reply.error.message}` }
      : { inventory_completeness: reply.inventory_completeness, target: rowIn(reply) ?? null };
  return {
    inspection_error: { code: error.code, message: error.message },
    requested_target: { pid, window_id: window, mode },
    target_availability: {
      observed_at: new Date().toISOString(),
      apps: availability(apps, (listing: Result<"apps">) => listing.apps.find((app) => app.pid === pid)),
      windows: availability(windows, (listing: Result<"windows">) =>
        listing.windows.find((row) => row.window_id === window),
      ),
    },
    guidance: error.hint ?? "List the apps and windows again, then inspect a window that is there.",
  };
}
