import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["order"] });

test("a Swing app that launch started has its field, combo box, button, table and Save dialog worked", async () => {
  const log = desktop.path("order.log");
  const command = `java "${join(import.meta.dir, "Order.java")}" "${log}"`;
  const entry = join(desktop.env.XDG_DATA_HOME, "applications/order.desktop");
  await Bun.write(entry, `[Desktop Entry]\nType=Application\nName=Order\nExec=${command}\n`);
  await desktop.json(["launch", "Order", "--timeout", "40s"]);
  const act = (...words) => desktop.json([...words, "--app", "Order", "--timeout", "20s"]);
  await act("type", "Name", "Zoë");
  await act("set", "Colour", "Blue");
  await act("click", "Send");
  expect(await until(() => readFileSync(log, "utf8"), "the order")).toBe("Zoë Blue\n");
  const logs = (line) => until(() => readFileSync(log, "utf8").includes(line), line);

  expect((await act("read", "table")).text).toStartWith("Item\tCount\nItem 1\t7\n");
  await act("click", 'cell [row="Item 11"] [column=Count]');
  await act("key", "f2");
  // Until the editor has the focus, the table would take Ctrl+A, and close the editor.
  await act("wait", "cell [focused]");
  await act("key", "ctrl+a");
  await act("insert", "5");
  await act("key", "enter");
  await logs("[Item 11, 5]");

  await act("click", "Export");
  await act("wait", "File Name");
  await act("choose", desktop.path("new.txt"));
  await logs(desktop.path("new.txt"));

  expect((await desktop.run(["quit", "Order"])).code).toBe(4);
  await act("click", "OK");
  await act("wait", "Send");
  await desktop.json(["quit", "Order"]);
});
