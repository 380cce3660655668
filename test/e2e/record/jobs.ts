import { expect } from "bun:test";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURE_IDS, startFixture } from "../../fixtures/fixture.ts";
import { launchChromium } from "../../support/apps.ts";
import { ROOT, until } from "../../support/desktop.ts";

export const PASSWORD = "hunter2 Secret";

const read = (file) => readFileSync(file, "utf8");

/** Waits for the app's own record of what it did. */
async function comesTo(look, wanted) {
  await until(async () => Bun.deepEquals(await look(), wanted), "", 15_000).catch(() => {});
  expect(await look()).toEqual(wanted);
}

/*
 * A job's `start(desktop, folder)` opens its apps afresh. It gives `check`, which judges by what the apps did,
 * and perhaps `stop`. `folder` is the same empty folder each time, since a script holds the paths that were typed.
 */

const form = (toolkit) => ({
  apps: [FIXTURE_IDS[toolkit]],
  async start(desktop) {
    const app = await startFixture(toolkit, { env: desktop.env });
    const did = async () => {
      const { Name, Password, Subscribe, Colour, Volume } = await app.state();
      const events = app.events().filter(({ event }) => ["press", "menu", "dialog", "drop"].includes(event));
      const said = events.map(({ control, answer, text }) => control ?? [answer, text].join(" ").trim());
      return { Name, Password, Subscribe, Colour, Volume, said };
    };
    const said = ["Press me", "payload", "Second", "Open dialog", "OK it's $HOME"];
    const wanted = {
      Name: "Ada Lovelace",
      Password: PASSWORD,
      Subscribe: true,
      Colour: "Blue",
      Volume: 100,
      said,
    };
    return { check: () => comesTo(did, wanted), stop: app.stop };
  },
  async perform(user) {
    await user.click('textField "Name"');
    await user.type("Ada Lovelaxx");
    await user.key("BackSpace", "BackSpace");
    await user.type("ce");
    await user.click('textField "Password"');
    await user.type(PASSWORD);
    await user.click('checkbox "Subscribe"', { at: [0.05, 0.5] });
    await user.drag(await user.see("slider", [0.255, 0.5]), await user.see("slider", [1.05, 0.5]));
    await user.click("comboBox");
    await user.click("Blue");
    await user.click('button "Press me"');
    await user.drag(await user.see("Drag source"), await user.see("Drop target"));
    await user.menu("File", "Recent", "Second");
    await user.click('button "Open dialog"');
    await user.click('textField "Reason"');
    await user.type("it's $HOME");
    await user.click('button "OK"');
  },
});

/** Tells the server what the page received. */
const WITNESS = `<script>
  const tell = (fact) => navigator.sendBeacon("/", JSON.stringify(fact));
  addEventListener("submit", ({ target }) => tell(Object.fromEntries(new FormData(target))));
  addEventListener("click", ({ target }) => target.closest("tr") && tell(target.closest("tr").cells[0].textContent));
</script>`;

const order = (app, launch) => ({
  apps: [app],
  async start(desktop) {
    const facts = [];
    const page = read(join(ROOT, "docs/jobs/order.html")).replace("n <= 1000", "n <= 100") + WITNESS;
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        if (request.method === "POST") facts.push(await request.json());
        return new Response(page, { headers: { "content-type": "text/html" } });
      },
    });
    await launch(desktop, server.url.href);
    await desktop.json(["wait", 'button "Order"', "--app", app, "--timeout", "90s"]);
    const placed = { name: "Grace Hopper", password: PASSWORD, size: "Large", wrap: "on", quantity: "10" };
    return {
      check: () => comesTo(() => facts, [placed, "Item 3", "Item 40"]),
      stop: () => server.stop(true),
    };
  },
  async perform(user) {
    await user.click('textField "Name"');
    await user.type(`Grace Hopper\t${PASSWORD}`);
    await user.click('comboBox "Size"');
    await user.click("Large");
    await user.click('checkbox "Gift wrap"');
    await user.click("slider", { at: [0.97, 0.5] });
    await user.click('button "Order"');
    await user.see("heading /^Thank you/");
    await user.click('row "Item 3" > button');
    await user.scroll('row "Item 5"', 7);
    // The page glides on for a while.
    await Bun.sleep(600);
    await user.click('row "Item 40" > button');
  },
});

const FIREFOX_PREFERENCES = {
  "browser.aboutwelcome.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.preonboarding.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "signon.rememberSignons": false,
  "security.insecure_field_warning.contextual.enabled": false,
  // Nothing but the page is fetched.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
};

function launchFirefox(desktop, url) {
  const profile = desktop.path("firefox");
  mkdirSync(profile);
  const lines = Object.entries(FIREFOX_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${value});\n`,
  );
  writeFileSync(join(profile, "user.js"), lines.join(""));
  desktop.spawn(["firefox-esr", "--profile", profile, url]);
}

/** In a new profile, a tip opens some seconds after the window and takes the focus. */
const NO_TIP = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`;

async function launchOffice(desktop, app, ready) {
  await Bun.write(join(desktop.env.XDG_CONFIG_HOME, "libreoffice/4/user/registrymodifications.xcu"), NO_TIP);
  await desktop.json(["launch", app, "--timeout", "120s"]);
  await desktop.json(["wait", ready, "--app", app, "--timeout", "60s"]);
}

async function savedXml(desktop, file) {
  const script = "import sys, zipfile; print(zipfile.ZipFile(sys.argv[1]).read('content.xml').decode())";
  return (await desktop.exec(["python3", "-c", script, file])).stdout;
}

async function saveAs(user, file) {
  await user.see('dialog > textField "Name"');
  await user.key("ctrl+a");
  await user.type(file);
  await user.key("Return");
}

const fileComesTo = (file, text) => () => comesTo(() => existsSync(file) && read(file), text);

export const JOBS = {
  "a form in GTK 3": form("gtk3"),
  "a form in GTK 4": form("gtk4"),
  "a form in Qt": form("qt"),
  "an order in Chromium": order("chromium", launchChromium),
  "an order in Firefox": order("firefox-esr", launchFirefox),

  "a letter in Mousepad": {
    apps: ["mousepad"],
    async start(desktop, folder) {
      await desktop.launch(["mousepad", "--disable-server"]);
      return { check: fileComesTo(join(folder, "letter.txt"), "Dear Ada,\n-- see you soon, Ada!") };
    },
    async perform(user, folder) {
      await user.click("textField");
      await user.type("Dear NAME,\n-- see you soon, NAME!");
      await user.menu("Search", "Find and Replace...");
      await user.click("dialog > textField [nth=1]");
      await user.type("NAME");
      await user.click("dialog > textField [nth=2]");
      await user.type("Ada");
      await user.click("Replace all in");
      await user.click('button "Replace All"');
      await user.click('dialog > button "Close"');
      await user.key("ctrl+s");
      await saveAs(user, join(folder, "letter.txt"));
    },
  },

  "an edit in FeatherPad": {
    apps: ["featherpad"],
    async start(desktop, folder) {
      const file = join(folder, "fable.txt");
      writeFileSync(file, "Quick foxes jump.\nLazy dogs sleep.\n");
      await desktop.launch(["featherpad", "--standalone", file]);
      return { check: fileComesTo(file, "SLOW FOXES JUMP.\nLAZY DOGS SLEEP.\nTHE END\n") };
    },
    async perform(user) {
      const text = "textField [value=/foxes/]";
      const [left, top] = await user.see(text, [0, 0]);
      await user.click([left + 25, top + 12], { times: 2 });
      await user.type("Slow");
      await user.click(text);
      await user.type("The end");
      await user.click([left + 25, top + 12], { button: 3 });
      await user.click('menuItem "Select All"');
      await user.menu("Edit", "To Upper Case");
      await user.menu("File", "Save");
    },
  },

  "a sum from Galculator, pasted into Mousepad": {
    apps: ["galculator", "mousepad"],
    async start(desktop, folder) {
      const file = join(folder, "sum.txt");
      writeFileSync(file, "");
      await desktop.launch(["mousepad", "--disable-server", file]);
      await desktop.launch(["galculator"]);
      await desktop.json(["window", "move", "galculator", "--to", "1200,600"]);
      return { check: fileComesTo(file, "Total: 462") };
    },
    async perform(user) {
      await user.click('button "7"', { times: 2 });
      await user.type("*6");
      await user.click('button "="');
      await user.menu("Edit", "Copy Display Value");
      user.app = "mousepad";
      await user.click("textField");
      await user.type("Total: ");
      await user.key("ctrl+v");
      await user.key("ctrl+s");
    },
  },

  "a column in Calc": {
    apps: ["libreoffice-calc"],
    async start(desktop, folder) {
      await launchOffice(desktop, "libreoffice-calc", 'cell "A1"');
      const values = async () =>
        [...(await savedXml(desktop, join(folder, "sum.ods"))).matchAll(/office:value="(.*?)"/g)].map(
          ([, each]) => each,
        );
      return { check: () => comesTo(values, ["12", "7.5", "22.5", "42"]) };
    },
    async perform(user, folder) {
      await user.click('cell "B2"');
      await user.type("12\n7.5\n22.5\n");
      await user.click('cell "D6"');
      await user.type("=B2+B3+B4\n");
      await user.menu("File", "Save As...");
      await saveAs(user, join(folder, "sum.ods"));
    },
  },

  "a note in Writer": {
    apps: ["libreoffice-writer"],
    async start(desktop, folder) {
      await launchOffice(desktop, "libreoffice-writer", "document");
      const paragraphs = async () =>
        [
          ...(await savedXml(desktop, join(folder, "note.odt"))).matchAll(/<text:p [^>]*>(.*?)<\/text:p>/g),
        ].map(([, each]) => each.replace(/<\/?text:span[^>]*>/g, "*"));
      return { check: () => comesTo(paragraphs, ["Minutes", "We met at *noon*"]) };
    },
    async perform(user, folder) {
      await user.type("Minutes\nWe met at ");
      await user.click('button "Bold"');
      await user.type("noon");
      await user.key("ctrl+s");
      await saveAs(user, join(folder, "note.odt"));
    },
  },
};
