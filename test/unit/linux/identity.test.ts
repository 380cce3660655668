import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { commandLine, launching, withAccessibility } from "../../../cli/drivers/linux/launching.ts";
import { entries, readEntry } from "../../../cli/system/xdg/entries.ts";
import { identityOf, installedApps } from "../../../cli/system/xdg/installed.ts";
import { snapOf } from "../../../cli/system/xdg/process.ts";
import { programOf } from "../../../cli/system/xdg/program.ts";

const root = mkdtempSync(join(tmpdir(), "desktop-identity-"));
const before = ["XDG_DATA_HOME", "XDG_DATA_DIRS", "LANGUAGE"].map((name) => [name, process.env[name]]);

function write(name, text) {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

beforeAll(() => {
  Object.assign(process.env, { XDG_DATA_HOME: root, XDG_DATA_DIRS: root });
  const program = (name, body = "") => write(name, `#!/bin/sh\n${body}\n`);
  const office = `${program("bin/flatpak")} run --branch=stable --command=office --file-forwarding org.example.Office`;
  const lines = {
    "firefox-esr": `${program("lib/firefox-esr")} %u`,
    jedit: program("bin/jedit", 'run_java org.gjt.sp.jedit.jEdit "$@"; /usr/bin/zenity --error'),
    molecules: program("bin/molecules", `jar=${root}/share/Viewer.jar; java -jar $jar`),
    "org.example.Office.calc": `${office} --calc @@u %U @@`,
    "org.example.Office.writer": `${office} --writer @@u %U @@`,
    suite_draw: `env HINT=1 ${program("snap/bin/suite.draw")} %U`,
    suite_paint: `env HINT=1 ${program("snap/bin/suite.paint")} %U`,
    maps: program("share/maps/maps.sh", 'java -jar "$folder/starter.jar"'),
    inline: 'sh -c "viewer"',
  };
  for (const [id, exec] of Object.entries(lines))
    write(`applications/${id}.desktop`, `[Desktop Entry]\nType=Application\nExec=${exec}\n`);
});
afterAll(() => {
  for (const [name, value] of before) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  rmSync(root, { recursive: true });
});

const idOf = ([executable, ...args], packageId?) =>
  identityOf(programOf(executable, args, root), packageId).bundleId;

test("an app has the short names that people use", () => {
  expect(installedApps().find(({ bundleId }) => bundleId === "firefox-esr").aliases).toEqual(["firefox"]);
  expect(identityOf(programOf("/opt/gimp-2.10", [], "/")).aliases).toEqual(["gimp"]);
});

test("an app has the name that the user's menus show", () => {
  write(
    "applications/sums.desktop",
    "[Desktop Entry]\nType=Application\nExec=true\nName[de]=Rechner\nName[es]=Suma\n",
  );
  process.env.LANGUAGE = "de_AT";
  expect(installedApps().find(({ bundleId }) => bundleId === "sums").aliases).toEqual(["Rechner"]);
});

test("a wrapper script names its Java class, but not the tools that it calls", () => {
  expect(idOf(["/usr/bin/java", "-classpath", "a.jar", "org.gjt.sp.jedit.jEdit"])).toBe("jedit");
  expect(idOf(["/usr/bin/java", "--add-opens", "a/b=ALL-UNNAMED", "org.gjt.sp.jedit.jEdit"])).toBe("jedit");
  expect(idOf(["/usr/bin/zenity"])).toBe("zenity");
});

test("a wrapper script may name its archive through a link", () => {
  const link = join(root, "share/Viewer.jar");
  symlinkSync(write("share/java/Viewer-2.jar", ""), link);
  expect(idOf(["/usr/bin/java", "-jar", link])).toBe("molecules");
});

test("a wrapper script needs no whole path for an archive in its own folder, but a namesake is another app", () => {
  expect(idOf(["/usr/bin/java", "-jar", write("share/maps/starter.jar", "")])).toBe("maps");
  expect(idOf(["/usr/bin/java", "-jar", write("share/other/starter.jar", "")])).toBe("starter.jar");
});

test("a Flatpak is one of its own entries, or else its id", () => {
  expect(idOf(["/app/bin/office", "--writer"], "org.example.Office")).toBe("org.example.Office.writer");
  expect(idOf([join(root, "lib/firefox-esr")], "org.example.Other")).toBe("org.example.Other");
});

test("each app of a snap is its own, and a program started from a snap's terminal is none", () => {
  const group = "0::/user.slice/app.slice/snap.suite.paint-6f1c2a9e-0b1d-4c7e-9a55-3d2f8e7b1c40.scope\n";
  expect(idOf(["/snap/suite/7/bin/main"], snapOf("/snap/suite/7/bin/main", group))).toBe("suite_paint");
  expect(snapOf("/snap/suite/7/bin/main", group.replace("paint-", "suite."))).toBe("suite");
  expect(snapOf("/usr/bin/mousepad", group)).toBeUndefined();
});

test("arguments stay outside a Flatpak's forwarded files, and never reach a shell", () => {
  const line = (id) =>
    commandLine(
      entries().find((entry) => entry.id === id),
      undefined,
      ["--norestore"],
    );
  expect(line("org.example.Office.calc").slice(-4)).toEqual(["--calc", "--norestore", "@@u", "@@"]);
  expect(() => line("inline")).toThrow("could run as code");
});

test("a file's URL goes to that file's app, as a path where the app takes no URL", async () => {
  const viewer = write("bin/viewer", "#!/bin/sh\n");
  const lines = `[Desktop Entry]\nType=Application\nExec=${viewer} %f\nMimeType=inode/directory;\n`;
  const path = write("applications/viewer.desktop", lines);
  const folder = dirname(write("my papers/letter", ""));
  const item = { url: pathToFileURL(folder).href };
  try {
    expect(await launching.handlerFor(item)).toEqual(await launching.handlerFor({ path: folder }));
    expect(commandLine(readEntry(path), item)).toEqual([viewer, folder]);
  } finally {
    rmSync(path);
  }
});

test("switching accessibility on keeps the user's modules, and adds ours once", () => {
  const environment = withAccessibility(withAccessibility({ GTK_MODULES: "canberra", NO_AT_BRIDGE: "1" }));
  expect(environment.GTK_MODULES).toBe("canberra:gail:atk-bridge");
  expect(environment).not.toHaveProperty("NO_AT_BRIDGE");
  expect(withAccessibility({}, true)).not.toHaveProperty("JAVA_TOOL_OPTIONS");
});
