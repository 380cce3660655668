import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { until, useDesktop } from "../../support/desktop.ts";
import { ENGINES, startEngine } from "./engines.ts";
import { serveSite } from "./site.ts";

const desktop = useDesktop({ allow: Object.values(ENGINES).map(({ id }) => id) });

/** Each is a command, and what the page's own handlers must then have heard. */
// biome-ignore format: a table
const FORM_TASKS = [
  [["type", "Email", "ada@example.org"], { email: "ada@example.org", "email changed": true }],
  [["type", "Phone", "+44 20 7946"], { phone: "+44 20 7946" }],
  [["type", "Query", "Grüße 😀 你"], { query: "Grüße 😀 你" }],
  [["type", "PIN", "1234", "--secure"], { pin: "1234" }],
  [["set", "Amount", "5000004"], { amount: "5000004" }],
  [["set", "Day", "2031-02-03"], { day: "2031-02-03", "day changed": true }],
  [["set", "Alarm", "17:05"], { alarm: "17:05" }],
  [["set", "Start", "2031-12-25T00:30"], { start: "2031-12-25T00:30" }],
  [["set", "Volume", "40"], { volume: "40" }],
  [["type", "City", "Par"], { city: "Par" }],
  [["type", "Card", "12345678"], { card: "1234 5678" }],
  [["type", "Notes", "one\ntwo"], { notes: "one\ntwo" }],
  [["set", "Newsletter", "on"], { news: true }],
  [["set", "All", "off"], { all: false }],
  [["set", "Large", "on"], { large: true }],
  [["set", "Colour", "Blue"], { colour: "Blue" }],
  [["set", "Country", "Nepal"], { country: "Nepal" }],
  [["set", "Fruit", "Pear"], { fruit: "Pear" }],
  [["type", "Story", "Twice upon"], { story: "Twice upon" }],
  [["type", "Holder", "Ada"], { holder: "Ada" }],
  [["click", "Pay"], { pay: 1 }],
  [["type", "Coupon", "TEN"], { coupon: "TEN" }],
  [["click", "Apply"], { apply: 1 }],
];

// biome-ignore format: a table
const COLOUR_STEPS = {
  chromium: [["type", "Red channel", "255"], ["key", "enter"]],
  firefox: [["click", "Custom color"], ["type", "Color Name", "#FF6699"], ["click", "Select"]],
  webkit: [["click", "Custom color"], ["type", "Color Name", "#FF6699"], ["key", "escape"]],
};

for (const [engine, { id }] of Object.entries(ENGINES)) {
  describe(engine, () => {
    let site;
    let browser;
    const run = ([verb, ...words]) => desktop.run([verb, "--app", id, ...words]);

    async function does(...command) {
      const { code, stdout, stderr } = await run(command);
      if (code !== 0) throw new Error(`Exit ${code} from ${command.join(" ")}\n${stdout}${stderr}`);
      return stdout;
    }

    async function pageSays(question, expected) {
      const check = async () =>
        expect({ answer: await site.ask(question) }).toMatchObject({ answer: expected }) ?? true;
      await until(check, "the page to hear it", 5_000).catch(check);
    }

    async function open(page, selector) {
      await site.go(page);
      await does("wait", selector, "--timeout", "30s");
    }

    beforeAll(async () => {
      site = serveSite();
      browser = startEngine(desktop, engine, site.url("form"));
      await site.opened();
      await does("wait", 'button "Save"', "--timeout", "30s");
    });
    afterAll(async () => {
      await browser.stop();
      site.stop();
    });

    for (const [command, heard] of FORM_TASKS) {
      test(command.join(" ").replace("\n", " "), async () => {
        await does(...command);
        await pageSays("heard", heard);
      });
    }

    test("replaces a selected word", async () => {
      await does("select", "Name", "b");
      await does("insert", "X");
      await pageSays("heard", { name: "aXc" });
      await does("select", "Story", "upon");
      await does("insert", "over");
      await pageSays("heard", { story: "Twice over" });
      expect(await does("read", "Story")).toBe("Twice over");
    });

    test("opens a disclosure", async () => {
      await does("click", "More");
      await pageSays("isOpen", true);
    });

    test("reports a password that was cut short, and refuses a date that does not exist", async () => {
      expect((await run(["type", "PIN", "12345678", "--secure"])).code).toBe(4);
      expect((await run(["set", "Day", "2031-02-30"])).stderr).toContain("such as 2031-12-25");
      await pageSays("heard", { day: "2031-02-03" });
    });

    test("reads prose by lines, and tables by columns", async () => {
      await open("prose", 'table "Prices"');
      const lines = [
        "A short story",
        "Some bold and link text.",
        "Plain 😀 words.",
        "Before",
        "Inside",
        "after code.",
      ];
      expect(await does("read", 'group "Story"')).toBe([...lines, "First", "Second item"].join("\n"));
      expect(await does("read", "Prices")).toBe(
        "Kind\tItem\tPrice\nFruit\tApple\t3\n\tPear (ripe)\t4\nTotal\t\t7\n",
      );
    });

    test("clicks what is below the fold, and then shows it", async () => {
      await does("click", "The end");
      await pageSays("heard", { end: 1 });
      expect((await desktop.run(["observe", id])).stdout).toContain("The end");
    });

    test("sets a month that is shown by its name, and reads no hint as its value", async () => {
      await open("pickers", 'textField "Period"');
      expect(await does("read", 'textField "Period"')).not.toMatch(/\d/);
      await does("set", "Period", "2031-04");
      await pageSays("heard", { period: "2031-04", "period changed": true });
      expect(await does("read", 'textField "Period"')).toContain("2031");
    });

    // WebKitGTK draws a week field with nothing in it to type into.
    if (engine !== "webkit") {
      test("sets a week", async () => {
        await does("set", "Week", "2031-W05");
        await pageSays("heard", { week: "2031-W05" });
      });
    }

    test("sets a fraction, and an option that is scrolled out of its list", async () => {
      await does("set", "Share", "0.35");
      await does("set", "Town", "Ely");
      await pageSays("heard", { share: "0.35", town: "Ely" });
    });

    test("uploads a file from a window in the background", async () => {
      for (const name of ["Grüße", "Grüße 2"]) writeFileSync(desktop.path(name), "");
      const other = desktop.spawn(["xterm", "-geometry", "10x2"]);
      await using _ = { [Symbol.asyncDispose]: () => other.stop() };
      await until(async () => !(await desktop.json(["windows", id])).windows[0].is_key, "the focus to move");
      await does("click", "button /^Receipt/");
      await does("wait", "Cancel", "--timeout", "30s");
      await does("choose", desktop.path("Grüße"));
      await pageSays("heard", { receipt: "C:\\fakepath\\Grüße" });
    });

    test("sets a colour in its picker", async () => {
      await does("click", 'button "Tint"');
      for (const step of COLOUR_STEPS[engine]) await does(...step);
      await pageSays("heard", { tint: "#ff6699" });
    });

    test("never presses the banner that covers a field", async () => {
      await open("overlays", 'button "Remove"');
      const { code, stderr } = await run(["click", "Pinned", "--timeout", "0s"]);
      expect([code, stderr]).toEqual([3, expect.stringContaining("Accept all")]);
      expect(await site.ask("heard")).toEqual({});
    });

    test("presses nothing behind a modal dialog that has left the focus outside", async () => {
      await site.ask("showOnly", "backdrop", "question");
      await does("wait", 'button "Stay"');
      expect((await run(["click", "Remove", "--timeout", "0s"])).stderr).toContain('modal dialog "Question"');
      await does("click", "Stay");
      await pageSays("heard", { stay: 1 });
      expect(await site.ask("heard")).toEqual({ stay: 1 });
    });

    test("sends no click into a layer that has no name", async () => {
      await site.ask("showOnly", "backdrop");
      await does("wait", 'button "Stay"', "--gone");
      expect((await run(["click", "Reason", "--timeout", "0s"])).stderr).toContain("TARGET_OBSCURED");
    });

    test("presses a button beside a dialog that is not modal", async () => {
      await site.ask("showOnly", "note");
      await does("wait", 'button "Got it"');
      await does("click", "Remove");
      await pageSays("heard", { remove: 1 });
    });

    test("lists controls that are drawn over, and clicks a read-only field and the words of a wide block", async () => {
      await open("booking", 'button "Drop"');
      expect((await desktop.run(["observe", id, "--text"])).stdout).toMatch(
        /checkbox "Breakfast".*comboBox "Order"/s,
      );
      await does("click", 'textField "Arrival"', "--kind", "double");
      await pageSays("heard", { doubled: "arrival" });
      await does("click", "Offer", "--kind", "double");
      await does("click", "Extras");
      await pageSays("heard", { doubled: "offer", extras: true });
    });

    test("chooses what a field suggests", async () => {
      await does("set", "Town", "Ely");
      await pageSays("heard", { chosen: "Ely" });
    });

    // WebKitGTK has its questions in no tree.
    if (engine !== "webkit") {
      test("answers the browser's question at once, and presses nothing behind it", async () => {
        await does("click", "Drop");
        await does("wait", 'button "OK"');
        expect((await run(["click", "Drop", "--timeout", "0s"])).code).toBe(3);
        await does("click", "OK");
        await pageSays("heard", { isSure: true, drop: 1 });
      });
    }

    if (engine === "chromium") {
      test("gets a field out from under a header, on a page that scrolls smoothly", async () => {
        await site.ask("scrollAway");
        await does("wait", 'textField "Arrival" [offscreen]');
        await does("click", 'textField "Arrival"', "--kind", "double");
        await pageSays("heard", { doubled: "arrival" });
      });
    }

    test("works Bootstrap's switch, fold and dialog", async () => {
      await open("widgets", 'button "Rename"');
      await does("set", "Dark mode", "on");
      await does("click", "Export");
      await does("click", "As PDF");
      await does("click", "Rename");
      await does("type", "New name", "Report");
      await does("click", "Done");
      await pageSays("heard", { dark: true, pdf: 1, newName: "Report", done: 1 });
    });

    test("works jQuery UI's select menu, spinner and tabs", async () => {
      await does("set", "Speed", "Fast");
      await does("set", "Guests", "4");
      await does("click", 'tab "Details"');
      await pageSays("heard", { speed: "Fast", tab: "At length" });
      await pageSays("guests", 4);
    });

    test("fills a Vue form", async () => {
      await does("type", "Task", "Buy milk");
      await does("click", "Add");
      await pageSays("tasks", ["Buy milk"]);
    });

    test("sets a slider that a script draws", async () => {
      await does("set", "Zoom", "12");
      await pageSays("heard", { zoom: 12 });
    });

    test("sets a toggle button, and opens a menu that listens for the pointer alone", async () => {
      await does("set", "Bold", "on");
      await does("click", 'document > button "Options"');
      await pageSays("heard", { bold: 1, opened: true });
    });

    test("clicks text beside a tall field, or refuses where it cannot tell the text's place", async () => {
      await does("hover", "Remarks");
      if (engine === "webkit") return expect((await run(["click", "Hint"])).code).toBe(3);
      await does("click", "Hint");
      await pageSays("heard", { clicked: "hint" });
    });

    if (engine === "webkit") {
      test("says that a page waits for an answer, and lets the pointer give it", async () => {
        expect((await run(["click", "Erase"])).stderr).toContain("click --pixel");
        await does("hover", "--pixel", "300,300");
      });
    }
  });
}
