// Calculator as others have reported it. README.md in this folder names the sources in brackets.
import { application, appWindow, button, element, group, menuBar, staticText } from "../elements.ts";

const DIGITS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
const OPERATORS = { AllClear: "All Clear", Add: "Add", Multiply: "Multiply", Equals: "Equals" };
/** Each number starts with this direction mark. [xa11y] */
const MARK = "\u200e";

function calculate() {
  let [total, operator, entry] = [0, "Add", ""];
  return (mac, { id, what }) => {
    if (what !== "AXPress") return;
    if (DIGITS.includes(id)) entry += DIGITS.indexOf(id);
    else {
      if (entry) total = operator === "Add" ? total + Number(entry) : total * Number(entry);
      [operator, entry] = [id, ""];
      if (id === "AllClear") [total, operator] = [0, "Add"];
    }
    const shown = entry || String(total);
    mac.change("answer", { AXValue: MARK + shown });
    // The identifier holds the value too. [sl]
    mac.change("input", { AXIdentifier: `StandardInputView;value:${shown}` });
  };
}

export function calculator() {
  // A key has no title: its description is the digit, and its identifier the word. [sl]
  const keys = [...DIGITS.map((word, digit) => [word, String(digit)]), ...Object.entries(OPERATORS)].map(
    ([id, AXDescription], index) =>
      button("", [755 + 48 * (index % 4), 400 + 48 * Math.floor(index / 4), 44, 44], {
        id,
        AXIdentifier: id,
        AXDescription,
      }),
  );
  const display = (id, AXIdentifier, y, text) =>
    element("AXScrollArea", [755, y, 186, 30], { id, AXIdentifier, children: [text] });
  const content = [
    // This one holds the expression, whatever its name says. [sl]
    display("expression", "StandardResultView", 330, staticText("", [755, 330, 186, 30])),
    display(
      "input",
      "StandardInputView;value:0",
      360,
      staticText(`${MARK}0`, [755, 360, 186, 30], { id: "answer" }),
    ),
    ...keys,
  ];
  const frame = [749, 292, 198, 350];
  const window = appWindow(
    "Calculator",
    601,
    frame,
    [group(frame, content, { AXSubrole: "AXHostingView" })],
    {
      ...{ id: "calculator-window", AXIdentifier: "main" },
      settable: ["AXMain", "AXMinimized", "AXPosition"],
    },
  );
  return application("Calculator", "com.apple.calculator", 5_000_006, [window, menuBar("Calculator")], {
    script: calculate(),
  });
}
