import { managerCaughtUp, serverTime } from "../../cli/drivers/linux/x11/server/barriers.ts";
import { Connection } from "../../cli/drivers/linux/x11/server/connection.ts";

const KEY_PRESS = 2;
const BUTTON_PRESS = 4;
const PRESSES_MASK = 0x5;
const FROM_PAGER = 2;
const STATIC_GRAVITY_WITH_POSITION = 0x30a;

/** A second X client, which disturbs windows. It runs in this process, so a fault comes at its moment. */
export async function openScreen(desktop, arrivals) {
  const leave = desktop.enter();
  const x = await Connection.open(desktop.env.DISPLAY).finally(leave);
  const { client, root, atoms } = x;
  const tellManager = (window, type, data) => client.SendClientMessage(root, window, atoms[type], 32, data);
  const cover = client.AllocID();
  client.CreateWindow(cover, root, 0, 0, 1280, 800, 0, 0, 0, 0, { eventMask: PRESSES_MASK });
  client.on("event", ({ type }) => {
    if (type === KEY_PRESS || type === BUTTON_PRESS) arrivals.push({ control: "cover", got: "" });
  });

  async function focus(window) {
    tellManager(window, "_NET_ACTIVE_WINDOW", [FROM_PAGER, await serverTime(x), 0]);
    await managerCaughtUp(x);
  }

  return {
    focus,
    close: () => x.close(),
    /** After this, every app has been sent all the input that was posted so far. */
    sync: () => managerCaughtUp(x),
    async move(window, left, top) {
      const how = STATIC_GRAVITY_WITH_POSITION | (FROM_PAGER << 12);
      tellManager(window, "_NET_MOVERESIZE_WINDOW", [how, left, top, 0, 0]);
      await managerCaughtUp(x);
    },
    async cover() {
      client.MapWindow(cover);
      await focus(cover);
    },
    async uncover() {
      client.UnmapWindow(cover);
      await managerCaughtUp(x);
    },
    /** All that input could leave changed. */
    async devices() {
      const [keys, { keyMask }, symbols] = await Promise.all([
        x.ask((_, done) => client.QueryKeymap(done)),
        x.ask((_, done) => client.QueryPointer(root, done)),
        x.ask((_, done) => client.GetKeyboardMapping(8, 248, done)),
      ]);
      return {
        keysDown: keys.toString("hex"),
        buttonsAndModifiers: keyMask,
        keymap: Bun.hash(String(symbols.map((key) => key.filter(Boolean).join(" ")))),
      };
    },
  };
}
