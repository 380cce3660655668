// Whole jobs that run alike on the simulated Mac and on a real one. Each is judged by what the app did.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FORM = `<title>Order</title><h1>Order</h1><form method=post>
  <p><label>Name <input name=name></label><p><label>Notes <textarea name=notes></textarea></label>
  <p><label><input type=checkbox name=gift> Gift wrap</label><p style="margin-top:2000px"><button>Send</button></form>`;

/**
 * `open(app)` starts that app behind another and gives `{ folder, shell }`, to be used with `await using`. Finder
 * shows the folder, which holds `draft.txt`, and TextEdit has a new plain-text document.
 */
export function jobs(open) {
  test("Safari loads an address, and a form is filled and sent", async () => {
    const sent = [];
    await using site = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        if (request.method === "POST") sent.push(Object.fromEntries(await request.formData()));
        const page = request.method === "POST" ? "<title>Thank you</title><h1>Thank you</h1>" : FORM;
        return new Response(page, { headers: { "content-type": "text/html; charset=utf-8" } });
      },
    });
    await using mac = await open("Safari");
    await mac.shell(`
      desktop type 'textField[identifier=WEB_BROWSER_ADDRESS_AND_SEARCH_FIELD]' ${site.url} --app Safari
      desktop key enter --app Safari
      desktop type 'textField "Name"' 'Ada' --app Safari --timeout 30s
      desktop type 'textField "Notes"' 'ring twice' --app Safari
      desktop set 'checkbox "Gift wrap"' on --app Safari
      desktop click 'button "Send"' --app Safari
      desktop wait 'heading "Thank you"' --app Safari --timeout 30s`);
    expect(sent).toEqual([{ name: "Ada", notes: "ring twice", gift: "on" }]);
  });

  test("Finder renames a file", async () => {
    await using mac = await open("Finder");
    await mac.shell(`
      desktop set 'tree[identifier=ListView]' draft.txt --app Finder
      desktop key enter --app Finder
      desktop insert final --app Finder
      desktop key enter --app Finder
      desktop wait 'cell "final.txt"' --app Finder`);
    expect(readdirSync(mac.folder).filter((name) => !name.startsWith("."))).toEqual(["final.txt"]);
  });

  test("TextEdit saves a document through the Save panel", async () => {
    await using mac = await open("TextEdit");
    const file = join(mac.folder, "letter.txt");
    const { stdout } = await mac.shell(`
      desktop type 'textField[identifier="First Text View"]' 'dear "Ada", teh end' --app TextEdit >&2
      desktop menu TextEdit File Save >&2
      desktop choose '${file}' --app TextEdit >&2
      desktop windows TextEdit --json`);
    expect(readFileSync(file, "utf8")).toBe('dear "Ada", teh end');
    expect(JSON.parse(stdout).windows.map(({ document }) => document)).toContain(file);
  });

  test("Calculator multiplies, and its answer is read", async () => {
    await using mac = await open("Calculator");
    const { stdout } = await mac.shell(`
      for key in One Seven Multiply Two Four Equals; do
        desktop click "button[identifier=$key]" --app Calculator >&2
      done
      desktop read 'scrollArea[identifier=StandardInputView] > staticText' --app Calculator`);
    expect(stdout.trim()).toBe("408");
  });
}
