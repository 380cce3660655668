import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumFlags } from "../../support/apps.ts";
import { until } from "../../support/until.ts";
import { JOBS, job } from "./job.ts";

const read = (file) => readFileSync(file, "utf8");

test("no job sleeps or names a point", () => {
  const scripts = readdirSync(JOBS).filter((name) => name.endsWith(".sh"));
  expect(scripts).toHaveLength(6);
  for (const name of scripts) expect(read(join(JOBS, name))).not.toMatch(/sleep|--at|--pixel|\d,\d/);
});

job("Mousepad replaces a name and saves as", "org.xfce.mousepad", async (desktop, run) => {
  const file = desktop.path("a letter.txt");
  await run("mousepad.sh", file);
  expect(read(file)).toBe("Dear Zoë, grüße!\nΓειά σου, Zoë. Привет!\n你好 Zoë 👩‍💻");
});

job("FeatherPad saves one edit and discards the next", "featherpad", async (desktop, run) => {
  const file = desktop.path("a fable.txt");
  await Bun.write(file, "The 🦊 is quick.\nThe dog is lazy.\n");
  await run("featherpad.sh", file);
  await until(async () => (await desktop.json(["apps"])).apps.length === 0, "FeatherPad to end");
  expect(read(file)).toBe("The 🦊 is naïve.\nThe dog is lazy.\n");
});

/** Tells the server what the page received, so that the job is not judged by our own reading of it. */
const WITNESS = `<script>
  const tell = (fact) => navigator.sendBeacon("/", JSON.stringify(fact));
  addEventListener("submit", ({ target }) => tell(Object.fromEntries(new FormData(target))));
  addEventListener("click", ({ target }) => target.closest("tr") && tell(target.closest("tr").cells[0].textContent));
</script>`;

job("Chromium submits a form, opens row 900 and gives its table", "chromium", async (desktop, run) => {
  const facts = [];
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method === "POST") facts.push(await request.json());
      return new Response(read(join(JOBS, "order.html")) + WITNESS, {
        headers: { "content-type": "text/html" },
      });
    },
  });
  // A user's Chromium runs without the flag that forces its tree.
  const flags = chromiumFlags(desktop.path("profile"))
    .filter((flag) => !flag.includes("accessibility"))
    .map((flag) => `"${flag}"`);
  await Bun.write(
    join(desktop.env.XDG_DATA_HOME, "applications/chromium.desktop"),
    `[Desktop Entry]\nType=Application\nName=Chromium\nExec=chromium ${flags.join(" ")} %U\n`,
  );
  await run("chromium.sh", server.url.href, "items.tsv");

  await until(() => facts.length >= 2, "the page to report");
  const order = { name: "Zoë 你好", password: "correct horse", size: "Large", wrap: "on", quantity: "7" };
  expect(facts).toEqual([order, "Item 900"]);
  const rows = Array.from({ length: 1000 }, (_, index) => `Item ${index + 1}\t${7 * (index + 1)}\tOpen`);
  expect(read(desktop.path("items.tsv")).trimEnd()).toBe(["Item\tPrice\tAction", ...rows].join("\n"));
});

/** In a new profile, a tip opens some seconds after the window and takes the focus. */
const NO_TIP = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`;

const SAVED_CELLS = `import re, sys, zipfile
print(*re.findall('<table:table-cell [^>]*>', zipfile.ZipFile(sys.argv[1]).read('content.xml').decode()), sep='\\n')`;

job("Calc adds up a column, and shows only the cells in view", "libreoffice-calc", async (desktop, run) => {
  await Bun.write(join(desktop.env.XDG_CONFIG_HOME, "libreoffice/4/user/registrymodifications.xcu"), NO_TIP);
  const file = desktop.path("sum.ods");
  expect(await run("calc.sh", file)).toContain("The sum is 42\n");
  const { stdout } = await desktop.exec(["python3", "-c", SAVED_CELLS, file]);
  const values = [...stdout.matchAll(/office:value="(.*?)"/g)].map(([, value]) => value);
  expect(values).toEqual(["12", "7.5", "-3", "25.5", "42"]);
  expect(stdout).toContain('formula="of:=SUM([.A1:.A4])"');

  const { ui_elements } = await desktop.json(["observe", "libreoffice-calc"]);
  const cells = new Map(
    ui_elements.filter(({ role }) => role === "cell").map((cell) => [cell.label, cell.value]),
  );
  expect([cells.get("A5"), cells.get("J30"), cells.has("A100")]).toEqual(["42", "", false]);

  // Until its first click, Calc places its cells too high by the height of the menu bar.
  await desktop.json(["click", 'cell "C6"', "--app", "libreoffice-calc"]);
  await desktop.json(["wait", 'cell "C6" [focused]', "--app", "libreoffice-calc"]);

  // Keys still arrive after the menu, and reach a cell that is out of view.
  await desktop.json(["type", 'cell "B500"', "=A5*2", "--app", "libreoffice-calc"]);
  expect((await desktop.json(["read", 'cell "B500"', "--app", "libreoffice-calc"])).text).toBe("84");
});

/** The same three controls, as another AT-SPI client finds them. */
const FACTORY_STATE = `import pyatspi
def each(role): return pyatspi.findAllDescendants(pyatspi.Registry.getDesktop(0)[0], lambda o: o.getRoleName() == role)
boxes = each('check box')
print(*[[int(o.getState().contains(pyatspi.STATE_CHECKED)) for o in boxes if o.name == name][:2] for name in ('GtkSwitch', 'checkbutton')])
text = each('text')[2].queryText()
print(text.getText(0, text.characterCount))`;

job("GTK4's widget factory takes three values", "org.gtk.WidgetFactory4", async (desktop, run) => {
  await run("widget-factory.sh", "values.txt");
  expect(read(desktop.path("values.txt"))).toBe("on\non\nGrüße 你好\n");
  const { stdout, stderr } = await desktop.exec(["/usr/bin/python3", "-c", FACTORY_STATE]);
  expect(stdout, stderr).toBe("[1, 0] [1, 1]\nGrüße 你好\n");
});

job("a snapshot taken as Mousepad starts has its text to click", "org.xfce.mousepad", async (desktop) => {
  const { code, stdout, stderr } = await desktop.shell(`
    mousepad > /dev/null 2>&1 &
    until desktop observe Mousepad > snap.json; do :; done
    desktop click --snap snap.json --json`);
  expect(code, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ chosen_by: "focus", element: { role: "textField" } });
});
