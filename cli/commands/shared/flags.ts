import { type Input, option, positional, type Term, toggle, type Value } from "../../framework/command.ts";
import {
  duration,
  FILE,
  formatDuration,
  nonblank,
  oneOf,
  POINT,
  SELECTOR,
  SNAP,
  WINDOW,
} from "../../framework/values.ts";
import { LIMITS, TEXT_LIMIT } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/requests.ts";
import { ROLES } from "../../protocol/vocabulary.ts";

/** For Tab. It never starts a host. */
async function appNames(running: boolean): Promise<Term[]> {
  return (await import("./known-apps.ts")).namesToComplete(running);
}

export const APP = nonblank("APP", () => appNames(true));
export const INSTALLED_APP = nonblank("APP", () => appNames(false));

export const APP_ARGUMENT = positional(APP, "An app's name in any letter case, its id, or a pid");

export const WINDOW_FLAG = {
  window: option(WINDOW, "Which window (default: an open menu or modal dialog, else the one in use)"),
};

export const TIMEOUT = duration(LIMITS.waitMs);

export const TIMEOUT_FLAG = {
  timeout: option(TIMEOUT, `How long to wait (default: ${formatDuration(LIMITS.defaultWaitMs)})`),
};

export const TEXT_FLAG = {
  text: toggle("Print the outline even when stdout is not a terminal", { excludes: ["json"] }),
};

export const WHERE_FLAGS = {
  snap: option(SNAP, "Use this snapshot: a file, a snapshot id, or - for stdin", { excludes: ["app"] }),
  app: option(APP, "Use this app as it is now, waiting for the target"),
  window: { ...WINDOW_FLAG.window, needs: "app" },
  ...TIMEOUT_FLAG,
};

const LABEL: Value<string> = { ...nonblank("TEXT"), literal: true };
const ROLE = { ...oneOf("ROLE", ROLES), expected: "a role as observe spells it" };

export const LABEL_FLAGS = {
  label: option(LABEL, "A label that is never read as a selector: use it for variables"),
  role: option(ROLE, "Narrow --label to one role", { needs: "label" }),
  within: option(SELECTOR, "Look only inside this element, which is faster in a large window"),
};

export const TARGET_FLAGS = { ...WHERE_FLAGS, ...LABEL_FLAGS };

export const OCR_FLAGS = {
  ocr: toggle("Also use text that the window only draws; a window with no tree needs no flag"),
  "ocr-lang": option(nonblank("TAGS"), "The languages of drawn text, such as de or ja,en"),
};

export function ocrOf(
  args: Partial<Input<typeof OCR_FLAGS>>,
): Pick<Request<"read">, "ocr" | "ocr_languages"> {
  return { ocr: args.ocr, ocr_languages: args["ocr-lang"]?.split(/[\s,+]+/).filter(Boolean) };
}

export const POINT_FLAGS = {
  at: option(POINT, "A screen point inside the window, in place of TARGET", {
    excludes: ["label", "within", "pixel"],
  }),
  pixel: option(POINT, "A pixel of the window's screenshot, in place of TARGET", {
    excludes: ["label", "within"],
  }),
};

export const ONCE_FLAG = {
  once: option(nonblank("KEY"), "Send nothing if an action with this key was sent before"),
};

export const ACTION_FLAGS = {
  observe: toggle("Add a fresh snapshot and what changed"),
  ...ONCE_FLAG,
  ...TEXT_FLAG,
};

export const TEXT_FILE_FLAGS = {
  "text-file": option(
    FILE,
    `Take TEXT from a file of ${TEXT_LIMIT}, or from stdin for -, which keeps it out of ps`,
  ),
  raw: toggle("Keep the file's final newline", { needs: "text-file" }),
};

export const TARGET_ARGUMENT = positional(
  nonblank("TARGET"),
  "A selector or, with a snapshot, an element id such as e12",
  { required: false, replacedBy: ["label", "at", "pixel"] },
);
