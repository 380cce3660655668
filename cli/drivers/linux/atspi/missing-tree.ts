import { uptime } from "node:os";
import type { Window } from "../../../protocol/model.ts";
import { procFile, statusOf } from "../../../system/processes.ts";

/** An app that is not on the bus at this age is not going to join it by itself. */
const STARTING_SECONDS = 10;
const TICKS_A_SECOND = 100;
const RESTART = "Quit it, and start it again with: desktop launch APP";

/** Known by a file that they load. The first that fits counts, since a browser also loads GTK. */
const TOOLKITS = [
  {
    name: "Java",
    loads: /\/libawt_xawt\.so/,
    isOn: /\/libatk-wrapper\.so/,
    needs: "libatk-wrapper-java-jni",
  },
  { name: "Chromium or Electron", loads: /\/resources\.pak/, isOn: /^ACCESSIBILITY_ENABLED=1$/m },
  { name: "Firefox", loads: /\/libxul\.so/, isOn: /^GNOME_ACCESSIBILITY=1$/m },
  { name: "Qt", loads: /\/libQt\dGui\.so/, isOn: /^QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1$/m },
  { name: "GTK 2", loads: /\/libgtk-x11-2\.0\.so/, isOn: /\/libgail\.so/, needs: "libgail-common" },
  { name: "GTK", loads: /\/libgtk-[34]\.so/, isOn: /\/libgtk-[34]\.so/ },
];

/** Why a process that has windows is not on the accessibility bus, from what it has loaded and its environment. */
export function whyNoTree(pid: number): Pick<Window, "unreadable" | "remedy" | "treeless"> {
  return {
    treeless: uptime() - Number(statusOf(pid)?.started) / TICKS_A_SECOND > STARTING_SECONDS,
    ...causeIn(pid),
  };
}

function causeIn(pid: number): Pick<Window, "unreadable" | "remedy" | "treeless"> {
  const maps = procFile(pid, "maps");
  if (!maps) {
    const unreadable =
      "its app is not on the accessibility bus, and runs as another user or hides its memory";
    return { unreadable, remedy: RESTART };
  }
  const facts = `${maps}\n${procFile(pid, "environ").replaceAll("\0", "\n")}`;
  const toolkit = TOOLKITS.find(({ loads }) => loads.test(facts));
  if (!toolkit)
    return { unreadable: "its app is made with a toolkit that has no accessibility support", treeless: true };
  const [setting] = /^(NO_AT_BRIDGE=1|GTK_A11Y=none)$/m.exec(facts) ?? [];
  if (setting && toolkit.name.startsWith("GTK"))
    return {
      unreadable: `its app was started with ${setting}, which switches accessibility off`,
      treeless: true,
      remedy: RESTART,
    };
  if (toolkit.isOn.test(facts))
    return {
      unreadable: "its app is still starting, or was started before the accessibility bus was",
      remedy: RESTART,
    };
  return {
    unreadable: `its app is made with ${toolkit.name}, and was started with accessibility off`,
    remedy: toolkit.needs ? `Install ${toolkit.needs} if it is missing. ${RESTART}` : RESTART,
  };
}
