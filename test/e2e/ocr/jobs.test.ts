import { expect, test } from "bun:test";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { recognize } from "../../../cli/drivers/linux/tesseract.ts";
import { connect, expect as expectThat } from "../../../lib/index.js";
import { launchChromium } from "../../support/apps.ts";
import { BINARY, until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["parcel.py", "xterm", "debian-xterm", "thunar", "chromium"] });

/** Runs the script against the app, ends the app, and gives what the script printed. */
async function job(app, script, check) {
  try {
    const { code, stdout, stderr } = await desktop.shell(script);
    expect(code, stderr).toBe(0);
    await check(stdout);
  } finally {
    await app.stop();
  }
}

test("a Tk app: a field, a list, a check box, a button, a menu and a second window", async () => {
  const app = desktop.spawn(["/usr/bin/python3", join(import.meta.dir, "parcel.py")]);
  const script = `
    desktop wait window --window Parcel --app parcel.py --timeout 30s
    desktop insert 'Zoë McKay' --app parcel.py
    desktop click Lima --app parcel.py
    desktop hover Lima --app parcel.py
    desktop click 'Express delivery' --app parcel.py
    desktop click Dispatch --app parcel.py
    desktop wait Finished --app parcel.py --timeout 30s
    desktop click Edit --app parcel.py
    desktop wait 'Show receipt' --app parcel.py --timeout 30s
    desktop key down enter --app parcel.py
    desktop click Print --app parcel.py --window Receipt --timeout 30s
    desktop wait window --gone --window Receipt --app parcel.py
    desktop find 'Größe ändern' --ocr-lang de --app parcel.py --text`;
  await job(app, script, async (stdout) => {
    expect(app.lines).toEqual(["dispatch Zoë McKay Lima 1", "print"]);
    expect(stdout).toContain('staticText "Größe ändern" [ocr]');
  });
});

test("the library and MCP reach the same Tk app", async () => {
  const app = desktop.spawn(["/usr/bin/python3", join(import.meta.dir, "parcel.py")]);
  const client = new Client({ name: "test", version: "1" });
  const leave = desktop.enter();
  try {
    const parcel = connect({ timeout: 30_000 }).app("parcel.py");
    await parcel.getByLabel("Cancel").click();
    await expect(expectThat(parcel.getByLabel("Cancel")).toBeEnabled({ timeout: 0 })).rejects.toThrow(
      "[ocr]",
    );

    await client.connect(new StdioClientTransport({ command: BINARY, args: ["mcp"], env: desktop.env }));
    const use = (name, selector) =>
      client.callTool({ name, arguments: { app: "parcel.py", selector, timeout_ms: 30_000 } });
    await use("click", "Dispatch");
    expect((await use("wait", "Finished")).content[0].text).toContain('staticText "Finished" [ocr]');
    expect(app.lines.map((line) => line.split(" ")[0])).toEqual(["cancel", "dispatch"]);
  } finally {
    leave();
    await Promise.all([client.close(), app.stop()]);
  }
});

test("xterm: a command is typed, awaited, and read in its columns", async () => {
  writeFileSync(
    desktop.path("Bill"),
    "Apples       3    4.50\nPears       12   10.80\nTotal       15   15.30\n",
  );
  const app = await desktop.launch(["xterm", "-e", "sh"]);
  const script = `
    desktop insert 'cat Bill && touch Zoë' --app xterm > /dev/null
    desktop key enter --app xterm > /dev/null
    desktop wait Total --app xterm --timeout 30s > /dev/null
    desktop read --app xterm | grep -E 'Apples|Pears|Total'`;
  await job(app, script, async (stdout) => {
    expect(stdout).toBe(await Bun.file(desktop.path("Bill")).text());
    await until(() => existsSync(desktop.path("Zoë")), "the file that the command makes");
  });
});

test("Thunar's icon view: a file is dragged into a folder, which is then opened", async () => {
  const folder = desktop.path("files");
  for (const name of ["Invoices", "Photos"]) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ["notes.txt", "budget.txt"]) writeFileSync(join(folder, name), name);
  const app = await desktop.launch(["thunar", folder]);
  const script = `
    desktop wait budget.txt --ocr --app thunar --timeout 30s > /dev/null
    desktop observe thunar --ocr --text | grep -F '[ocr]' | cut -d'"' -f2
    desktop drag budget.txt Invoices --ocr --app thunar > /dev/null
    desktop wait budget.txt --gone --ocr --app thunar --timeout 30s > /dev/null
    desktop click Invoices --kind double --ocr --app thunar > /dev/null
    desktop wait budget.txt --ocr --app thunar --timeout 30s > /dev/null`;
  await job(app, script, (stdout) => {
    expect(stdout.trim().split("\n").sort()).toEqual(["Invoices", "Photos", "budget.txt", "notes.txt"]);
    expect(existsSync(join(folder, "Invoices", "budget.txt"))).toBe(true);
  });
});

test("a canvas in a page: a card is dragged, and the button beside another is clicked", async () => {
  const app = await launchChromium(desktop, `file://${join(import.meta.dir, "board.html")}`);
  const script = `
    desktop wait Save --ocr --app chromium --timeout 30s
    desktop drag 'Pay rent' Done --ocr --app chromium
    desktop click Save --ocr --app chromium
    desktop wait 'Saved 1 card' --ocr --app chromium --timeout 30s
    desktop wait 'document "Pay rent to Done, Save"' --app chromium
    desktop read document --ocr --app chromium`;
  await job(app, script, (stdout) => {
    expect(stdout).toMatch(/^Call Ada {2,}Pay rent\nSave {2,}Discard {2,}Saved 1 card/m);
  });
});

test("a language can be named as a locale is, as on macOS, and by Tesseract's own name", async () => {
  const lines = [{ width: 40, height: 40, pixels: new Uint8Array(1_600).fill(255) }];
  for (const tag of ["de_DE", "de-DE", "deu"])
    expect(await recognize({ lines, languages: [tag] })).toHaveLength(1);
  await expect(recognize({ lines, languages: ["xyz_old"] })).rejects.toThrow("the language xyz_old.");
});
