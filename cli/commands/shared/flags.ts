import type { Argument, Flags } from "../../framework/command.ts";
import {
  APP,
  duration,
  FILE,
  nonblank,
  oneOf,
  POINT,
  SNAP,
  spellDuration,
  WINDOW,
} from "../../framework/values.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { ROLES } from "../../protocol/vocabulary.ts";

export const APP_ARGUMENT = {
  value: APP,
  help: "An app's name in any letter case, its id, or a pid",
} as const;

export const WINDOW_FLAG = {
  window: {
    value: WINDOW,
    help: "Which window (default: an open menu, else the dialog on top, else the main one)",
  },
} as const satisfies Flags;

export const TIMEOUT_FLAG = {
  timeout: {
    value: duration(LIMITS.waitMs),
    help: `How long to wait (default: ${spellDuration(LIMITS.defaultWaitMs)})`,
  },
} as const satisfies Flags;

export const TEXT_FLAG = {
  text: { help: "Print the outline even when stdout is not a terminal", excludes: ["json"] },
} as const satisfies Flags;

export const WHERE_FLAGS = {
  snap: { value: SNAP, help: "Use this snapshot: a file, a snapshot id, or - for stdin", excludes: ["app"] },
  app: { value: APP, help: "Use this app as it is now, waiting for the target" },
  window: { ...WINDOW_FLAG.window, needs: "app" },
  ...TIMEOUT_FLAG,
} as const satisfies Flags;

export const LABEL_FLAGS = {
  label: {
    value: { ...nonblank("TEXT"), literal: true },
    help: "A label that is never read as a selector: use it for variables",
  },
  role: {
    value: { ...oneOf("ROLE", ROLES), expected: "a role as observe spells it" },
    help: "Narrow --label to one role",
    needs: "label",
  },
} as const satisfies Flags;

export const POINT_FLAGS = {
  at: {
    value: POINT,
    help: "A screen point inside the window, in place of TARGET",
    excludes: ["label", "pixel"],
  },
  pixel: {
    value: POINT,
    help: "A pixel of the snapshot's screenshot, in place of TARGET",
    excludes: ["label", "app"],
  },
} as const satisfies Flags;

export const ONCE_FLAG = {
  once: { value: nonblank("KEY"), help: "Send nothing if an action with this key was sent before" },
} as const satisfies Flags;

export const ACTION_FLAGS = {
  observe: { help: "Add a fresh snapshot and what changed" },
  ...ONCE_FLAG,
  ...TEXT_FLAG,
} as const satisfies Flags;

export const TEXT_FILE_FLAGS = {
  "text-file": { value: FILE, help: "Take TEXT from a file, or from stdin for -, which keeps it out of ps" },
  raw: { help: "Keep the file's final newline", needs: "text-file" },
} as const satisfies Flags;

export const TARGET_ARGUMENT = {
  value: nonblank("TARGET"),
  help: "A selector or, with a snapshot, an element id such as e12",
  optional: true,
  replacedBy: ["label", "at", "pixel"],
} as const satisfies Argument;
