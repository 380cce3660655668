import { expect, test } from "bun:test";
import { isAlive, until, useDesktop } from "../support/desktop.ts";
import { startCounter } from "./counter.ts";

const desktop = useDesktop({ allow: ["counter-gtk3"] });

test("a paste that never arrives keeps the clipboard across a restart, and holds up no later text", async () => {
  await desktop.json(["allow", "--clipboard"]);
  await desktop.json(["clipboard", "write", "the user's own"]);
  const app = await startCounter(desktop, "counter-gtk3");
  const insert = async (...args) =>
    (await desktop.run(["insert", ...args, "--app", app.name, "--json"])).json;
  await app.tell("ignore_paste");
  expect(await insert("lost", "--method", "paste")).toMatchObject({
    outcome: "unknown",
    clipboard_ownership: "reserved",
  });

  const { pid } = await desktop.json(["host", "status"]);
  process.kill(pid, "SIGKILL");
  await until(() => !isAlive(pid));
  expect(await insert("x", "--method", "paste")).toMatchObject({ error: { code: "CLIPBOARD_RESERVED" } });
  expect(await insert("typed")).toMatchObject({ outcome: "completed" });
  await app.tell("sync");
  expect(app.arrivals.map(({ got }) => got).join("")).toBe("typed");
  await until(async () => (await desktop.json(["clipboard", "read"])).text === "the user's own");
  await app.stop();
});
