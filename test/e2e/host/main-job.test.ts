import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { launchMousepad } from "../../support/apps.ts";
import { until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["galculator"] });

test("Galculator computes 7 × 6", async () => {
  await desktop.launch(["galculator"]);
  const { code, stderr } = await desktop.shell(`
    desktop wait 'button "7"' --app Galculator
    for key in 7 '*' 6 =; do desktop observe Galculator --find "button \\"$key\\"" | desktop click; done
    desktop wait textField --value 42 --app Galculator`);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
});

test("Mousepad is listed, allowed, clicked and typed in, and saves the exact bytes", async () => {
  const { file } = await launchMousepad(desktop, "old text");
  await until(async () =>
    (await desktop.shell("desktop apps --json | jq '.apps[].name'")).stdout.includes('"Mousepad"'),
  );
  const { code, stderr } = await desktop.shell(`
    desktop allow mousepad
    desktop observe Mousepad > snap.json && desktop click --snap snap.json
    desktop type textField "Grüße 你好" --app Mousepad && desktop key ctrl+s --app Mousepad`);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  await until(() => readFileSync(file).equals(Buffer.from("Grüße 你好")), "the saved file");
});
