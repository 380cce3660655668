import { join } from "node:path";
import { PNG } from "pngjs";
import { until } from "../../support/desktop.ts";

/** Ways to see and disturb a display that share no code with the product. */

export const AT_REST = { keys: [], buttons: [], group: 0, lockedModifiers: 0 };

export async function output(desktop, ...command) {
  const { code, stdout, stderr } = await desktop.exec(command.map(String));
  if (code !== 0) throw new Error(`Exit ${code} from ${command.join(" ")}\n${stderr}`);
  return stdout;
}

export async function inputState(desktop) {
  return JSON.parse(await output(desktop, "python3", join(import.meta.dir, "input-state.py")));
}

export function switchGroup(desktop, group) {
  return output(desktop, "python3", join(import.meta.dir, "input-state.py"), group);
}

/** The symbols of every key. */
export async function keymap(desktop) {
  const dump = await output(desktop, "xkbcomp", "-xkb", desktop.env.DISPLAY, "-");
  return /^xkb_symbols.*?^};/ms.exec(dump)[0];
}

/** Alt and Shift then switch the group, as they do for most people with two layouts. */
export function setLayout(desktop, layout) {
  return output(desktop, "setxkbmap", "-layout", layout, "-option", "", "-option", "grp:alt_shift_toggle");
}

/** Gives every keycode that has no meaning one. */
export async function fillSpareKeys(desktop) {
  const dump = await output(desktop, "xkbcomp", "-xkb", desktop.env.DISPLAY, "-");
  const names = new Map([...dump.matchAll(/^\s*(<\S+>) = (\d+);/gm)].map(([, name, code]) => [+code, name]));
  let [keycodes, symbols] = ["", ""];
  for (let code = 9; code < 256; code++) {
    const name = names.get(code) ?? `<Z${code}>`;
    if (!names.has(code)) keycodes += `${name} = ${code};\n`;
    if (!dump.includes(` ${name} {`)) symbols += `key ${name} { [ F35 ] };\n`;
  }
  const file = join(desktop.folder, "full.xkb");
  await Bun.write(
    file,
    dump.replace(/^xkb_keycodes.*\n/m, `$&${keycodes}`).replace(/^xkb_symbols.*\n/m, `$&${symbols}`),
  );
  await output(desktop, "xkbcomp", file, desktop.env.DISPLAY);
}

export async function activePid(desktop) {
  return Number((await desktop.exec(["xdotool", "getactivewindow", "getwindowpid"])).stdout);
}

export function windowOf(desktop, app) {
  const search = ["xdotool", "search", "--onlyvisible", "--pid", app.pid];
  return until(async () => Number((await output(desktop, ...search)).trim().split("\n").at(-1)));
}

export async function geometry(desktop, window) {
  const info = await output(desktop, "xwininfo", "-id", window);
  const [x, y, width, height] = ["Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"].map(
    (name) => Number(new RegExp(`${name}: +(-?\\d+)`).exec(info)[1]),
  );
  return { x, y, width, height };
}

/** Puts a red window of another process in front of `area`, with the focus. `lines` holds the input that it gets. */
export async function cover(desktop, { x, y, width, height }, ...flags) {
  const app = desktop.spawn([
    "/usr/bin/python3",
    join(import.meta.dir, "cover.py"),
    ...[x, y, width, height].map(String),
    ...flags,
  ]);
  await until(() => app.lines.includes("ready"), "the cover");
  if (!flags.includes("--grab"))
    await until(async () => (await activePid(desktop)) === app.pid, "the cover's focus");
  app.lines.length = 0;
  return app;
}

export function centre({ x, y, width, height }) {
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

export function decode(png) {
  const { width, height, data } = PNG.sync.read(Buffer.from(png));
  const at = (x, y) => data.readUIntBE(4 * (y * width + x), 3);
  const count = (colour) => {
    let found = 0;
    for (let offset = 0; offset < data.length; offset += 4)
      if (data.readUIntBE(offset, 3) === colour) found++;
    return found;
  };
  return { width, height, data, at, count };
}

/** The flags that name an app by its pid. */
export const inApp = (app) => ["--app", String(app.pid)];
