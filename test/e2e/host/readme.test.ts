import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { launchMousepad } from "../../support/apps.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import { codeBlock } from "../../support/markdown.ts";

const desktop = useDesktop();

test("the README's first example works as written, from an empty allow list", async () => {
  await desktop.launch(["galculator"]);
  const { file } = await launchMousepad(desktop, "old text");
  const { code, stdout, stderr } = await desktop.shell(codeBlock("README.md", "desktop allow"));
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain('"Mousepad"');
  await until(() => readFileSync(file).equals(Buffer.from("Grüße 你好")), "the saved file");
  await desktop.json(["wait", "textField", "--value", "7", "--app", "Galculator"]);
});
