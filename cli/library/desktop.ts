import { CANCELLED_UNSENT } from "../client/session.ts";
import { refused } from "../protocol/outcomes.ts";
import { type ActionOp, isActionOp, parseRequest, type Request, watchesUser } from "../protocol/requests.ts";
import { type ActionAnswer, act, observationFailure, splitResult } from "./actions.ts";
import { boundedText, TEXT_BYTES } from "./bounds.ts";
import { type Answer, bodyOf, ReadError, read, type Send } from "./reads.ts";
import { transportFor } from "./transports.ts";
import type { DesktopClient, DesktopClientResult, DesktopConfig } from "./types.ts";

const LEAST_TEXT_BYTES = 1_000;
const ONLY_A_COMMAND = {
  code: "INVALID_REQUEST",
  message: "Only the commands desktop record and desktop inspect watch what the user does.",
} as const;

/** A read that fails throws. An action never does: it has an outcome. */
export function createDesktop(config: DesktopConfig = {}): DesktopClient {
  const { maxTextBytes = TEXT_BYTES } = config;
  if (!(maxTextBytes >= LEAST_TEXT_BYTES)) {
    throw new RangeError(`maxTextBytes must be at least ${LEAST_TEXT_BYTES}.`);
  }
  const transport = transportFor(config);

  const bounded = ({ data, image, isError }: Answer): DesktopClientResult => {
    const text = boundedText(data, maxTextBytes);
    return { text, data: JSON.parse(text), ...(image && { image }), ...(isError && { isError }) };
  };

  const boundedAction = (answer: ActionAnswer): DesktopClientResult => {
    const { outcome, action } = answer.data.action;
    const verdict = { outcome, isError: outcome !== "completed" };
    try {
      return { ...bounded(answer), ...verdict };
    } catch (error) {
      const data = { action: { outcome, action, ...observationFailure(error) } };
      return { ...bounded({ data }), ...verdict };
    }
  };

  const desktop = async (request: Request, signal?: AbortSignal): Promise<DesktopClientResult> => {
    const send = ((each: Request) => transport(each, signal)) as Send;
    try {
      if (watchesUser(parseRequest(request).op)) throw new ReadError(ONLY_A_COMMAND);
      if (signal?.aborted) throw new ReadError(CANCELLED_UNSENT);
      if (!isActionOp(request.op)) return bounded(await read(send, request, maxTextBytes));
    } catch (error) {
      if (!isActionOp(request?.op)) throw error instanceof ReadError ? error : new ReadError(bodyOf(error));
      return boundedAction(splitResult(refused(request.op, bodyOf(error))));
    }
    return boundedAction(await act(send, request as Request<ActionOp>));
  };
  return desktop as DesktopClient;
}
