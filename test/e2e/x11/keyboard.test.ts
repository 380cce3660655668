import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { FIXTURE_IDS, startFixture, TOOLKITS } from "../../fixtures/fixture.ts";
import { until, useDesktop } from "../../support/desktop.ts";
import {
  AT_REST,
  fillSpareKeys,
  inApp,
  inputState,
  keymap,
  output,
  setLayout,
  switchGroup,
} from "./display.ts";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const MIXED = "ÀÉÑ ß ø 你好 👩‍💻";
/** More different characters than there are spare keycodes to carry at once. */
const MANY = String.fromCharCode(...Array.from({ length: 50 }, (_, index) => 0x4e00 + 7 * index));

const desktop = useDesktop({ allow: Object.values(FIXTURE_IDS) });

describe.each(TOOLKITS)("%s", (toolkit) => {
  let app;
  beforeAll(async () => {
    await setLayout(desktop, "us");
    app = await startFixture(toolkit, { env: desktop.env });
    await desktop.json(["click", 'textField "Name"', ...inApp(app), "--timeout", "20s"]);
  });
  afterAll(() => app.stop());
  afterEach(async () => {
    const { group, lockedModifiers } = await inputState(desktop);
    if (group) await switchGroup(desktop, 0);
    if (lockedModifiers) await output(desktop, "xdotool", "key", "66");
  });

  /** Replaces the field's text by keys alone, and checks that the keyboard is left as it was. */
  async function typesExactly(text, state = AT_REST) {
    const symbols = await keymap(desktop);
    await app.command("setText", { control: "Name", text: "old" });
    await desktop.json(["key", "ctrl+a", ...inApp(app)]);
    await desktop.json(["insert", "--method", "keys", ...inApp(app), "--", text]);
    expect((await app.state()).Name).toBe(text);
    expect(await inputState(desktop)).toEqual(state);
    expect(await keymap(desktop)).toBe(symbols);
  }

  test("any script arrives exactly", () => typesExactly(MIXED + MANY));

  test.each(["us,ru", "fr", "de", "ru"])("printable ASCII arrives exactly under %s", async (layout) => {
    await setLayout(desktop, layout);
    await typesExactly(ASCII);
  });

  test("so it does in the second group, which stays the user's", async () => {
    await setLayout(desktop, "us,ru");
    await switchGroup(desktop, 1);
    await typesExactly(`${ASCII} Привет`, { ...AT_REST, group: 1 });
  });

  test("and with Caps Lock on, which stays on", async () => {
    await setLayout(desktop, "us");
    await output(desktop, "xdotool", "key", "66");
    await typesExactly(`${ASCII} éÉ`, { ...AT_REST, lockedModifiers: 2 });
  });

  test("with no spare keycode, a key that was lent to another letter types its own again", async () => {
    await setLayout(desktop, "ru");
    await fillSpareKeys(desktop);
    await typesExactly("qйqЙ");
  });

  test("a capital letter as a chord types that letter, where Shift on its key would give a digit", async () => {
    await setLayout(desktop, "fr");
    await app.command("setText", { control: "Name", text: "" });
    await desktop.json(["key", "H", "É", ...inApp(app)]);
    await app.saw({ event: "text", control: "Name", text: "HÉ" });
  });

  test("a chord takes any key, even one that the layout lacks or that would switch it", async () => {
    await setLayout(desktop, "us,ru");
    app.clear();
    await desktop.json(["key", "ctrl+é", "f19", "alt+shift+y", "ctrl+[", ...inApp(app)]);
    const pressed = () =>
      app
        .events({ event: "key", down: true })
        .map(({ key, modifiers }) =>
          [...modifiers, key.toLowerCase().replace("eacute", "é").replace("bracketleft", "[")].join("+"),
        )
        .filter((chord) => /(é|f19|\+y|\[)$/.test(chord));
    await until(() => pressed().length === 4);
    expect(pressed()).toEqual(["control+é", "f19", "option+shift+y", "control+["]);
    expect(await inputState(desktop)).toEqual(AT_REST);
  });
});
