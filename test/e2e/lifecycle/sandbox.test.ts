import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { statusOf } from "../../../cli/system/processes.ts";
import { BINARY, isAlive, TestDesktop, until } from "../../support/desktop.ts";
import { exec, start } from "../../support/processes.ts";
import { processesWith } from "./proc.ts";

setDefaultTimeout(60_000);
const scratch = mkdtempSync("/tmp/sandbox-test-");
afterAll(() => rmSync(scratch, { recursive: true }));

const sandbox = (script, flags = [], options?) =>
  exec([BINARY, "sandbox", ...flags, "--", "sh", "-c", script], options);

test.each([
  ["exit 0", 0],
  ["exit 42", 42],
  ["kill -KILL $$", 137],
])("`%s` inside gives the exit code %d", async (script, code) => {
  expect(await sandbox(script)).toMatchObject({ code, stdout: "", stderr: "" });
});

test("arguments, stdin and the working folder reach the command as they are", async () => {
  const command = ["sh", "-c", 'cat; pwd; printf "[%s]" "$@"', "sh", "", "--help", "$(x) y"];
  const { stdout } = await exec([BINARY, "sandbox", ...command], { stdin: "in\n", cwd: scratch });
  expect(stdout).toBe(`in\n${scratch}\n[][--help][$(x) y]`);
});

test("--size sets the screen, within limits, and a missing command is named", async () => {
  expect((await sandbox("xdotool getdisplaygeometry", ["--size", "640x480"])).stdout).toBe("640 480\n");
  expect((await sandbox("true", ["--size", "99999x480"])).code).toBe(2);
  const missing = await exec([BINARY, "sandbox", "no-such-program"]);
  expect([missing.code, missing.stderr]).toEqual([3, expect.stringContaining('"no-such-program"')]);
});

test("a script that cannot be started is explained", async () => {
  const script = join(scratch, "from-windows");
  writeFileSync(script, "#!/bin/sh\r\ntrue\r\n", { mode: 0o700 });
  const { code, stderr } = await exec([BINARY, "sandbox", script]);
  expect([code, stderr]).toEqual([3, expect.stringContaining("LF line endings")]);
});

test("a read-only folder in its home is removed, and the exit code is still the command's", async () => {
  // Root could remove it as it is.
  const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const outside = mkdtempSync(join(scratch, "kept-"));
  chmodSync(outside, 0o500);
  const script = `echo $HOME; mkdir -p ~/cache/module; ln -s ${outside} ~/cache; chmod 500 ~/cache; exit 42`;
  const { code, stdout, stderr } = await exec([...asUser, BINARY, "sandbox", "sh", "-c", script]);
  expect([code, stderr, existsSync(stdout.trim())]).toEqual([42, "", false]);
  expect(statSync(outside).mode & 0o777).toBe(0o500);
});

test("--allow takes names and ids, and the user's own files are left alone", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const script = "desktop launch galculator && desktop click 7 --app galculator && desktop quit galculator";
  const { stdout, code } = await sandbox(
    `{ ${script}; } >&2 && desktop host reload --json`,
    ["--allow", "Mousepad", "--allow", "galculator"],
    { env: { PATH: process.env.PATH, HOME } },
  );
  expect(code).toBe(0);
  expect(JSON.parse(stdout).allowed.sort()).toEqual(["galculator", "org.xfce.mousepad"]);
  expect(readdirSync(HOME)).toEqual([]);
});

test("HOME is the sandbox's own, and a file that is trashed inside ends up in the user's trash", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const trash = join(HOME, ".local/share/Trash");
  const script = 'echo x >~/.profile; echo x >~/junk; gio trash ~/junk "$THESIS"';
  for (const draft of ["first", "second"]) {
    const THESIS = join(HOME, "my thesis.txt");
    writeFileSync(THESIS, draft);
    const env = { PATH: process.env.PATH, HOME, THESIS };
    expect(await sandbox(script, [], { env })).toMatchObject({ code: 0, stderr: "" });
  }
  expect(readdirSync(HOME)).toEqual([".local"]);
  const names = readdirSync(join(trash, "files"));
  expect(names.map((name) => readFileSync(join(trash, "files", name), "utf8")).sort()).toEqual([
    "first",
    "second",
  ]);
  for (const name of names) {
    expect(readFileSync(join(trash, "info", `${name}.trashinfo`), "utf8")).toContain(
      `Path=${HOME}/my%20thesis.txt`,
    );
  }
});

test("a trashed link reaches the user's trash, though it leads nowhere from there", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const LINK = join(HOME, "latest");
  writeFileSync(join(HOME, "draft.txt"), "draft");
  symlinkSync("draft.txt", LINK);
  const env = { PATH: process.env.PATH, HOME, LINK };
  expect(await sandbox('gio trash "$LINK"', [], { env })).toMatchObject({ code: 0, stderr: "" });
  expect(readlinkSync(join(HOME, ".local/share/Trash/files/latest"))).toBe("draft.txt");
});

test("a key of --once holds in the next sandbox, which says when it was sent", async () => {
  const env = { PATH: process.env.PATH, HOME: mkdtempSync(join(scratch, "home-")) };
  const script = `desktop launch galculator >&2 && desktop click 7 --app galculator --once seven --json &&
    desktop read textField --app galculator --json`;
  const run = async () => {
    const { stdout } = await sandbox(script, ["--allow", "galculator"], { env });
    return Bun.JSONL.parse(stdout);
  };
  const began = Date.now();
  expect((await run())[0]).not.toHaveProperty("replayed");
  const ended = Date.now();
  const [replay, display] = await run();
  expect([replay, display.text]).toMatchObject([{ replayed: true, app_restarted: true }, "0"]);
  expect(Date.parse(replay.sent_at)).toBeWithin(began, ended);
});

test("a launched app gets its arguments, and the environment of the command that launched it", async () => {
  const script = `desktop host stop >&2; FIRST=1 desktop apps >&2; echo text >'my notes.txt'
    pid=$(SECOND=2 desktop launch mousepad --json -- --disable-server 'my notes.txt' | jq .application.target.pid)
    tr '\\0' '\\n' </proc/$pid/environ | grep -E '^(FIRST|SECOND)='; desktop wait textField --value 'text\n' --app mousepad >&2`;
  expect(await sandbox(script, ["--allow", "mousepad"], { cwd: scratch })).toMatchObject({
    code: 0,
    stdout: "SECOND=2\n",
  });
});

test("a named sandbox stays between commands until it is stopped", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const env = { PATH: process.env.PATH, HOME, XDG_RUNTIME_DIR: HOME };
  const run = (...args) => exec([BINARY, "sandbox", ...args], { env });
  const { socket } = (await run("--json", "--start", "calc", "--allow", "galculator")).json;
  const folder = dirname(dirname(dirname(socket)));
  try {
    expect((await run("--start", "calc")).stderr).toContain("running already");
    for (const args of [
      ["launch", "galculator"],
      ["click", "7", "--app", "galculator"],
    ]) {
      expect((await run("--in", "calc", "desktop", ...args)).code).toBe(0);
    }
    const script = "desktop wait textField --value 7 --app galculator >/dev/null && yes | head -1 && exit 42";
    expect(await run("--in", "calc", "sh", "-c", script)).toMatchObject({
      code: 42,
      stdout: "y\n",
      stderr: "",
    });
    expect(await run("--in", "clac", "true")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("are: calc"),
    });
  } finally {
    expect((await run("--json", "--stop", "calc")).json).toEqual({ stopped: true });
  }
  expect([existsSync(folder), processesWith(`XAUTHORITY=${folder}`)]).toEqual([false, []]);
  expect((await run("--start", "bad", "--allow", "No Such App")).stderr).toContain("No Such App");
});

test("a named sandbox keeps its keys under a DESKTOP_HOME that is a relative path", async () => {
  const HOME = mkdtempSync(join(scratch, "home-"));
  const DESKTOP_HOME = HOME.slice(1);
  const env = { PATH: process.env.PATH, HOME, XDG_RUNTIME_DIR: HOME, DESKTOP_HOME };
  const run = (...args) => exec([BINARY, "sandbox", ...args], { env, cwd: HOME });
  await run("--start", "keys", "--allow", "galculator");
  const { code } = await run("--in", "keys", "desktop", "launch", "galculator", "--once", "first");
  await run("--stop", "keys");
  const journal = join(HOME, DESKTOP_HOME, ".local/state/desktop/journal.sqlite");
  expect([code, existsSync(journal)]).toEqual([0, true]);
});

test("sandboxes side by side share no apps, rules or display access", async () => {
  const desktops = await Promise.all(
    [["galculator"], [], []].map((allow) => new TestDesktop().open({ allow })),
  );
  try {
    const [first, second] = desktops;
    expect(new Set(desktops.map(({ env }) => env.DISPLAY)).size).toBe(3);
    const { pid } = await first.launch(["galculator"]);
    await until(async () => (await first.json(["apps"])).apps.some((app) => app.pid === pid && app.allowed));
    expect((await second.json(["apps"])).apps).toEqual([]);
    expect((await second.json(["host", "reload"])).allowed).toEqual([]);
    const across = await second.exec(["xprop", "-root"], { env: { DISPLAY: first.env.DISPLAY } });
    expect(across.stderr).toContain("unable to open display");
  } finally {
    await Promise.all(desktops.map((desktop) => desktop.close()));
  }
});

/** A sandbox under a shell, with a daemon inside that has left its session and ignores SIGTERM. */
async function crowdedSandbox() {
  const report = join(mkdtempSync(join(scratch, "report-")), "report");
  const daemon = `(setsid sh -c 'trap "" TERM; exec sleep 600' &)`;
  const script = `${daemon}; echo "$DESKTOP_HOME $$ $PPID" >${report}; exec sleep 600`;
  const shell = start(["sh", "-c", '"$@"; exit', "sh", BINARY, "sandbox", "sh", "-c", script], {
    env: { ...process.env, MARK: report },
    detached: true,
  });
  const [home, command, keeper] = (await until(() => readFileSync(report, "utf8").trim())).split(" ");
  const pids = { shell: shell.pid, front: statusOf(+keeper).parent, keeper: +keeper, command: +command };
  return {
    ...pids,
    done: shell.done,
    folder: dirname(home),
    processes: () => processesWith(`MARK=${report}`),
  };
}

test.concurrent.each([
  ["its command ends", ({ command }) => process.kill(command, "SIGTERM"), 143],
  ["it gets SIGTERM", ({ front }) => process.kill(front, "SIGTERM"), 143],
  ["it gets SIGINT", ({ front }) => process.kill(front, "SIGINT"), 130],
  ["it gets SIGKILL", ({ front }) => process.kill(front, "SIGKILL"), 137],
  ["its keeper gets SIGKILL", ({ keeper }) => process.kill(keeper, "SIGKILL"), 137],
  ["its parent gets SIGKILL", ({ shell }) => process.kill(shell, "SIGKILL"), 137],
  ["its whole process group gets SIGKILL", ({ shell }) => process.kill(-shell, "SIGKILL"), 137],
])("a sandbox leaves nothing behind when %s", async (_, end, code) => {
  const running = await crowdedSandbox();
  expect(running.processes().length).toBeGreaterThan(8);
  end(running);
  expect((await running.done).code).toBe(code);
  await until(() => running.processes().length === 0);
  expect(existsSync(running.folder)).toBe(false);
});

test("a process that the sandbox did not start outlives it, even as its child", async () => {
  const script = 'sleep 600 >/dev/null 2>&1 & echo $!; exec "$0" sandbox true';
  const pid = Number((await exec(["sh", "-c", script, BINARY])).stdout);
  expect(isAlive(pid)).toBe(true);
  process.kill(pid);
});

test("at a terminal the command reads the keyboard, and gets one SIGINT for one Ctrl-C", async () => {
  let screen = "";
  const script = 'trap "echo interrupted" INT; echo ready; until read -r word; do :; done; echo "read $word"';
  const child = Bun.spawn([BINARY, "sandbox", "sh", "-c", script], {
    terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) },
  });
  await until(() => screen.includes("ready"));
  child.terminal.write("\x03");
  await until(() => screen.includes("interrupted"));
  child.terminal.write("on\n");
  expect(await child.exited).toBe(0);
  await until(() => screen.includes("read on"));
  expect(screen.match(/interrupted/g)).toHaveLength(1);
});

test("the demo runs for a user who is not root and has no home folder", async () => {
  chmodSync(scratch, 0o755);
  copyFileSync(BINARY, join(scratch, "desktop"));
  const asNobody =
    process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
  const env = { PATH: "/usr/bin:/bin", HOME: "/nonexistent" };
  const { code, stdout, stderr } = await exec([...asNobody, join(scratch, "desktop"), "demo"], {
    env,
    cwd: "/",
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain("7 × 6 = 42");
});
