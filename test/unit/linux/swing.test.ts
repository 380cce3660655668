import { expect, test } from "bun:test";
import { withoutMarkup } from "../../../cli/drivers/linux/atspi/toolkits/swing.ts";

test("a text that Swing draws as a page reads as it shows, and any other stays as it is", () => {
  expect(withoutMarkup("<html> <b>S</b>ave<br>a &lt; b</html>")).toBe("Save a < b");
  expect(withoutMarkup("Insert <b>")).toBe("Insert <b>");
});
