import { LIMITS, TEXT_LIMIT } from "./limits.ts";
import { boolean, choice, described, either, integer, list, number, object, string } from "./schema.ts";
import { ROLES } from "./vocabulary.ts";

export const nonblank = (most: number) =>
  string(1, most, { pattern: "\\S", title: `text of at most ${most} characters that is not blank` });

/** What is typed, set, sought or copied. */
export const text = (least: 0 | 1) =>
  string(least, LIMITS.textLength, {
    title: `${least ? "text that is not empty, of" : "text of"} ${TEXT_LIMIT}`,
  });

export const pid = integer(1, 2 ** 31 - 1);
export const windowId = integer(1, 2 ** 32 - 1);
export const app = described("Name, bundle_id or pid", nonblank(256));
export const window = described("Id or title", either("a window id or title", windowId, nonblank(1024)));
export const snapshot = described("A snapshot_id, good for one action", string(1, 256));
export const selector = described(
  'Like OK, button "OK", dialog > textField',
  nonblank(LIMITS.selectorLength),
);
export const timeout_ms = integer(0, LIMITS.waitMs);
export const menuPath = list(nonblank(512), 1, 8);
export const filePath = string(1, 4096, {
  pattern: "^/[^\\u0000]*$",
  title: "an absolute path of at most 4096 characters",
});

const coordinate = number({ minimum: -1e6, maximum: 1e6, title: "a number from -1000000 to 1000000" });
const extent = number({ exclusiveMinimum: 0, maximum: 1e6, title: "a number above 0, at most 1000000" });
const fraction = number({
  minimum: 0,
  exclusiveMaximum: 1,
  title: "a fraction from 0 up to but not including 1",
});

export const position = object({ x: coordinate, y: coordinate });
export const size = object({ width: extent, height: extent });
const point = described("Fractions of the snapshot's screenshot", object({ x: fraction, y: fraction }));

const generation = {
  pid,
  process_start_identity_decimal: string(1, 20, {
    pattern: "^[1-9][0-9]*$",
    title: "a nonzero decimal in a string",
  }),
};
export const appTarget = object(generation);
export const windowTarget = object({
  ...generation,
  window_id: windowId,
  bounds: object({ x: coordinate, y: coordinate, width: extent, height: extent }),
  is_minimized: boolean,
});

export const application = either(
  "an object with exactly one of path (ending in .app) and bundle_id",
  object({ path: string(1, 4096, { pattern: "^/[^\\u0000]*\\.app/?$" }) }),
  object({ bundle_id: string(1, 256, { pattern: "^[A-Za-z0-9.-]+$" }) }),
);
export const item = either(
  "an object with exactly one of path (absolute) and url (encoded, with a scheme)",
  object({ path: filePath }),
  object({ url: string(1, 4096, { pattern: "^[A-Za-z][A-Za-z0-9+.-]*:[!-~]+$" }) }),
);

/** Words for the command line of an app that is launched. */
export const args = list(string(0, 131_072, { pattern: "^[^\\u0000]*$", title: "text without NUL" }), 0, 256);

/** The caller's environment, for an app that it starts. */
export const env = list(
  string(2, 131_072, { pattern: "^[^=\\u0000]+=[^\\u0000]*$", title: "NAME=VALUE" }),
  0,
  4096,
);

export const rowCursor = described(
  "Read a table in parts: start from 0, then send each result's next",
  object({ from: integer(0, 2 ** 31) }, { total: integer(0, 2 ** 31) }),
);

export const within = described("A selector to look inside", selector);

/** Finds elements: by selector, or by a label that is never parsed. */
export const query = { selector, label: string(1, LIMITS.selectorLength), role: choice(ROLES), within };

/** Names one element. */
export const control = { element: described("An id in the snapshot", string(1, 256)), ...query };

/** Names one element or one point. */
export const place = {
  ...control,
  point,
  at: described("A screen point", position),
  pixel: described("In the snapshot's screenshot, or a full-size one", position),
};

export const dragEnd = either(
  "a point of fractions, or an object naming one element or point",
  point,
  object({}, place),
);

/** The window to act in: a snapshot's, or an app's as it is now. */
export const where = { snapshot, app, window, timeout_ms };

/** Taken by the requests that can use text that was read from pixels. */
export const ocrOptions = {
  ocr: described("Also use drawn text", boolean),
  ocr_languages: list(
    string(2, 32, {
      pattern: "^[A-Za-z]{2,3}([_-][A-Za-z0-9]+)*$",
      title: "a language tag such as de or zh-Hant",
    }),
    1,
    8,
  ),
};

/** Taken by every action. */
export const actionOptions = {
  observe: described("Add a fresh snapshot and what changed", boolean),
  once: described("A key that makes a repeat safe", nonblank(256)),
};

/** Taken by every request: ids that narrow the allow list. They never widen it. */
export const narrowing = { only_apps: list(string(1, 256), 0, 10_000) };
