import type { Command } from "../../framework/command.ts";
import type { Manual, Section } from "../../framework/manual/page.ts";
import { ERROR_MEANINGS } from "../../protocol/errors.ts";
import { EXIT } from "../../terminal/exit.ts";
import { ACTION_FLAGS, LABEL_FLAGS, OCR_FLAGS, POINT_FLAGS, WHERE_FLAGS } from "../shared/flags.ts";
import { AGENT_GUIDE } from "./agents.ts";

const firstSteps = {
  "On macOS, pick a control in Safari and click it; the first run leads you through the permissions":
    "desktop observe Safari > snap.json && desktop click --snap snap.json",
  "On macOS, click a link by its label": `desktop click 'link "Learn more"' --app Safari`,
  "On Linux, allow an app, start it and see what it shows":
    "desktop allow Galculator && desktop launch Galculator --observe",
  "On Linux, press a button": `desktop click 'button "7"' --app Galculator`,
};

const syntax: Section = {
  title: "Arguments and flags",
  blocks: [
    "APP is a name in any letter case, a `bundle_id`, a pid, or `frontmost` for the app in front, which must be allowed like any other. When two apps fit, both are listed and neither is used. A DURATION has a unit: `500ms`, `5s`, `2m`, `1h` or `7d`. TEXT is never read as a selector.",
    "At a terminal, a command that lacks only a rule or a permission offers to get it, and then goes on. With stdin or stderr redirected, or `CI` set, it fails with the next step as its hint.",
    "Flags go anywhere after the command, as `--flag VALUE` or `--flag=VALUE`. `--` ends them, even `--help`. A negative number is not a flag. An unknown flag is a usage error.",
  ],
};

const where: Section = {
  title: "Where to act",
  blocks: [
    "`read`, and each action inside a window, is told the window in one of three ways.",
    {
      columns: ["Way", "Meaning"],
      terms: {
        "--app APP":
          "Observe and act in one step. It waits up to `--timeout` for the target to exist, be enabled and not be behind a modal dialog, and scrolls it into view. Input is never repeated.",
        "--snap SNAP":
          "A snapshot id, a file of what `observe` or `find` printed (JSON or outline), or `-` for stdin. A snapshot is good for one action, which is refused if its target has changed since.",
        "... | desktop":
          "With neither flag, stdin is the snapshot. If it holds an earlier failure, nothing is sent and that failure's exit code is passed on. With either flag stdin is left alone, so `while read` loops work.",
      },
    },
    "Without `--window`, the window is the one that you are working in: an open menu, a modal dialog, the window with the focus, or the one on top. If nothing matches there, the app's dialogs and its front main window are searched too.",
    "TARGET is a selector or, with a snapshot, an element id such as `e12`. Without TARGET, the one match of a search is the target. Failing that, a terminal shows a picker. With no terminal, `click` takes the control that has the focus in a plain snapshot, if one has, and says so. Otherwise it is refused, with the candidates and a command that names one.",
    "`--observe` adds a fresh snapshot and what changed, so actions pipe into each other. After an action on a window, it looks again until the window has changed and holds still, or 400 ms have passed; use `wait` for a slower effect. `--once KEY` makes an action safe to run again: if the journal has seen that key sent, the recorded outcome comes back with `replayed: true` and `sent_at`, and nothing is sent. `app_restarted: true` says that the app has ended since.",
    "`bounds`, `--at` and the points of `drag` are screen points. `--pixel` is a pixel of the snapshot's screenshot or, with `--app`, of what `desktop screenshot` saves at full size. A point outside the window is refused.",
  ],
};

const selectors: Section = {
  title: "Selectors",
  blocks: [
    "The role, label and states on a line of the outline are a selector.",
    {
      columns: ["Selector", "Matches"],
      terms: {
        Save: "By label",
        '"Save"': "The same; quotes take JSON's escapes",
        button: "By role, spelled as `observe` spells it",
        'button "Save As"': "By role and label",
        "button /^Save/i": "By role and a pattern for the label",
        'dialog > button "OK"': "Anywhere inside another match",
        "checkbox [checked]": "By state, such as `focused`, `selected` or `disabled`",
        "row [nth=2]": "By position, from 1",
        "cell [row=Ada] [column=Age]": "By a text in its row, and its column's header. Needs `--app`",
        "cell [row=3] [column=2]":
          'By number, from 1 and below the header; `[row="3"]` is a text. With another role, that element in the cell',
        "[identifier=ok]": "By attribute: also `value`, `placeholder`, `description`, `url` and `level`",
        "[value=/^A\\d/]": "By a pattern for an attribute",
        window: "The whole window",
      },
    },
    "Text that is not a selector as a whole is a label. `--label TEXT`, with or without `--role`, is never parsed: use it for variables.",
    "An exact label wins. Failing that, letter case, outer spaces, Unicode form, curly quotes, direction marks and a trailing ellipsis, colon or star are ignored. A part of a label never matches. A control with no label of its own takes the one that labels it, its placeholder or its tooltip.",
    "`type` and `set` prefer what they can act on, and a caption or wrapper leads them to its field. Then a control wins over plain text. Several controls are refused, each listed with a selector that picks it alone. When nothing matches, the nearest labels are listed.",
    "Text that was read from pixels is a `staticText` with the state `[ocr]`, and also `[doubtful]` where it may be misread. A window with no tree is read that way; for drawn text in any other, give `--ocr`.",
  ],
};

const output: Section = {
  title: "Output",
  blocks: [
    "Results go to stdout; progress, prompts and errors to stderr. `observe`, `find` and an action with `--observe` print JSON when stdout is not a terminal, and `--text` forces the outline. Tables are aligned at a terminal, and elsewhere are TSV with no header.",
    {
      code: [
        'snapshot s_9f2c41d07be3a655 · Mousepad · "notes.txt"',
        "e1 menuBar",
        '  e2 menu "File"',
        'e9 textField [focused] = "Dear Ada,"',
        'e10 button "Save" [disabled]',
      ],
    },
    "`--json` prints one object, on failure too.",
    {
      columns: ["Result", "Fields"],
      terms: {
        snapshot:
          "`snapshot_id`, `application_name`, `window_title`, `target_receipt`, `element_count`, `truncated`, and `ui_elements`, a flat list in reading order. With `--screenshot`, `image.path`. With `--diff`, `changes`.",
        element:
          "`id`, `parent`, `role`, `label`, `value`, `bounds`, `is_enabled`, and where they apply `is_focused`, `is_checked`, `is_mixed` (partly checked), `is_selected`, `is_expanded`, `description` (a tooltip), `url`, `level` (in a tree), `contents` (the cells of a row that was found) and `actions`. A password's value never appears.",
        action:
          "`outcome` (`completed`, `refused` or `unknown`), the `element` that it hit, `delivery` and `verified`. With `--observe`, a fresh snapshot's fields and `changes`.",
        failure:
          "`error` with a stable `code`, a `message` and a `hint`; for an action, `outcome` too. With `RESULT_INCOMPLETE`, also the fields of the part that was read. A failure passed down a pipe has `exit_code`.",
      },
    },
  ],
};

const exitCodes: Section = {
  title: "Exit status",
  blocks: [
    {
      columns: ["Code", "Meaning"],
      terms: {
        [EXIT.done]: "Done. An action's outcome is `completed`.",
        [EXIT.no]: "The answer is no: nothing matches, `wait` ran out, or `doctor` found a problem.",
        [EXIT.usage]: "Usage: an unknown flag, a bad value or an unreadable snapshot. Nothing was sent.",
        [EXIT.refused]: "The action was `refused`, or a read failed or is incomplete. Nothing was sent.",
        [EXIT.unknown]: "The outcome is `unknown`: input may have been delivered. Observe before doing more.",
      },
    },
    "Ctrl-C or SIGTERM cancels a request, and the exit code is that of its true outcome. In a script at a terminal, Ctrl-C prints that outcome and then ends the script too.",
  ],
};

const errors: Section = {
  title: "Error codes",
  blocks: [
    "A code names the cause, and is stable. Whether input was sent is told by `outcome` alone.",
    { columns: ["Code", "Cause"], terms: ERROR_MEANINGS },
  ],
};

const environment: Section = {
  title: "Environment",
  blocks: [
    {
      columns: ["Variable", "Meaning"],
      terms: {
        DESKTOP_SOCKET:
          "The socket of the host to use. On Linux the default is the host of `DISPLAY`, else your only running host.",
        DESKTOP_HOME:
          "Stands in for the home folder in the paths of the files that `desktop help files` lists.",
        DESKTOP_TRACE: "Set by `desktop trace`, to which each command then reports. Pass it on to be traced.",
        NO_COLOR: "Turns colour off, unless it is empty.",
      },
    },
  ],
};

const files: Section = {
  title: "Files",
  blocks: [
    {
      columns: ["Path", "Holds"],
      terms: {
        "~/.agents/permissions/groups/":
          "The group files, whose rules are the allow list. `allow` and `revoke` edit `desktop.yaml`.",
        "~/.agents/.system/permissions/groups/": "More group files, which are only read.",
        "~/.config/desktop/peers.json": "On Linux, other programs that may call the host.",
        "~/.local/state/desktop/": "The journal.",
      },
    },
  ],
};

function topicsFor({ args = {} }: Command): string[] {
  const takesSelector = Object.values(args).some(({ value }) =>
    /^(TARGET|SELECTOR|FROM)$/.test(value?.name ?? ""),
  );
  return [...("snap" in args ? ["where"] : []), ...(takesSelector ? ["selectors"] : [])];
}

export const MANUAL: Manual = {
  description:
    "`desktop` reads the windows of the apps that you allow as outlines of their controls, and acts on those controls. The first command starts a host, which checks each request against the allow list, never acts on a target that has changed, and never repeats input.",
  firstSteps,
  topics: {
    syntax,
    where,
    selectors,
    output,
    "exit-codes": exitCodes,
    errors,
    environment,
    files,
    agents: AGENT_GUIDE,
  },
  topicsFor,
  localize: (command) => command,
  sharedFlags: { ...WHERE_FLAGS, ...LABEL_FLAGS, ...POINT_FLAGS, ...OCR_FLAGS, ...ACTION_FLAGS },
};
