// The window of test/fixtures/README.md, as AppKit would expose it. A control's id is its first label.
import {
  application,
  appWindow,
  button,
  element,
  group,
  menu,
  menuBar,
  menuItem,
  shortcut,
  staticText,
  submenu,
  textField,
} from "./elements.ts";

export const FRAME = [100, 60, 760, 700];
const ROW_HEIGHT = 24;
const numbers = Array.from({ length: 50 }, (_, index) => index + 1);

export const pushButton = (label, frame, more = {}) => button(label, frame, { id: label, label, ...more });
const text = (label, frame) => staticText(label, frame, { id: label, label });
const field = (label, value, frame, more = {}) => textField(value, frame, { id: label, label, ...more });
const item = (label, more = {}) => menuItem(label, { id: label, label, ...more });
const labelled = (label, y) => ({
  text: staticText(label, [110, y, 80, 24], { id: `${label} label` }),
  link: { AXTitleUIElement: { ref: `${label} label` } },
});

function scrollArea(id, frame, content) {
  const [x, y, width, height] = frame;
  const bar = { id: `${id} bar`, AXValue: 0, settable: ["AXValue"] };
  const children = [content, element("AXScrollBar", [x + width - 15, y, 15, height], bar)];
  return element("AXScrollArea", frame, { id: `${id} area`, children });
}

/** The properties of the list `Rows` that depend on its labels. */
export function listOf(labels) {
  const children = labels.map((label, index) => {
    const y = 340 + ROW_HEIGHT * index;
    const open = button("Open", [330, y, 80, ROW_HEIGHT], { id: `Open ${label}`, label: `Open ${label}` });
    return group([110, y, 330, ROW_HEIGHT], [text(label, [110, y, 200, ROW_HEIGHT]), open], {
      id: `${label} row`,
    });
  });
  return { frame: [110, 340, 330, ROW_HEIGHT * labels.length], children };
}

/** The same for the table `People`, from pairs of name and age. */
export function tableOf(people) {
  const place = (column, row) => [470 + 180 * column, 340 + ROW_HEIGHT * row, 180, ROW_HEIGHT];
  const rows = people.map((values, index) => {
    const [name] = values;
    const children = values.map((value, column) => {
      const frame = place(column, index + 1);
      const id = `${name} ${column}`;
      return element("AXCell", frame, { id, children: [staticText(value, frame, { id: `${id} text` })] });
    });
    const frame = place(0, index + 1).with(2, 360);
    return element("AXRow", frame, { id: name, AXSubrole: "AXTableRow", AXSelected: false, children });
  });
  const titles = ["Person", "Age"];
  const height = ROW_HEIGHT * (people.length + 1);
  const columns = titles.map((title, column) =>
    element("AXColumn", place(column, 0).with(3, height), { id: `${title} column` }),
  );
  const buttons = titles.map((title, column) =>
    button(title, place(column, 0), { id: title, AXSubrole: "AXSortButton" }),
  );
  const header = group(place(0, 0).with(2, 360), buttons, { id: "header" });
  return { frame: [470, 340, 360, height], children: [...rows, ...columns, header] };
}

export const ROWS = numbers.map((number) => `Row ${number}`);
export const PEOPLE = numbers.map((number) => [`Person ${number}`, String(20 + number)]);

/** Only the chosen tab's content exists. */
function tabs() {
  const tab = (label, x, shown, gone) =>
    pushButton(label, [x, 560, 90, 24], {
      AXRole: "AXRadioButton",
      AXSubrole: "AXTabButton",
      AXValue: Number(label === "General"),
      on: { AXPress: { set: { [shown]: { absent: false }, [gone]: { absent: true } } } },
    });
  const children = [
    tab("General", 110, "Shown", "Tucked away"),
    tab("Advanced", 200, "Tucked away", "Shown"),
    pushButton("Shown", [120, 600, 120, 24]),
    pushButton("Tucked away", [120, 600, 120, 24], { absent: true }),
  ];
  return element("AXTabGroup", [110, 560, 400, 90], { children });
}

/** The press is answered only once the dialog has closed, as when the app runs a modal loop. */
const ASKS = {
  AXPress: {
    set: { Confirm: { absent: false }, Reason: { AXValue: "", AXSelectedTextRange: [0, 0] } },
    answersWhen: { Confirm: { absent: true } },
  },
};

function dialog(kind) {
  const answer = (label, x) =>
    pushButton(label, [x, 190, 80, 24], { on: { AXPress: { set: { Confirm: { absent: true } } } } });
  const reason = field("Reason", "", [340, 130, 280, 24], { AXDescription: "Reason", AXFocused: true });
  const common = {
    id: "Confirm",
    absent: true,
    windowId: 2,
    children: [reason, answer("Cancel", 450), answer("OK", 540)],
  };
  const frame = [320, 90, 320, 140];
  if (kind === "sheet") return element("AXSheet", frame, { ...common, AXDescription: "Confirm" });
  const window = { AXSubrole: "AXDialog", AXTitle: "Confirm", AXModal: true, layer: 8 };
  return element("AXWindow", frame, { ...common, ...window });
}

function controls() {
  const [name, password, notes] = [labelled("Name", 130), labelled("Password", 160), labelled("Notes", 190)];
  const options = ["Red", "Green", "Blue"].map((option) => menuItem(option, { id: option }));
  return [
    pushButton("Press me", [110, 96, 100, 24]),
    pushButton("Other", [220, 96, 100, 24]),
    pushButton("Disabled", [330, 96, 100, 24], { AXEnabled: false }),
    pushButton("Open dialog", [440, 96, 100, 24], { on: ASKS }),
    name.text,
    field("Name", "", [200, 130, 200, 24], name.link),
    field("Search", "", [420, 130, 200, 24], { AXSubrole: "AXSearchField", AXPlaceholderValue: "Search" }),
    password.text,
    field("Password", "", [200, 160, 200, 24], { ...password.link, AXSubrole: "AXSecureTextField" }),
    notes.text,
    field("Notes", "one\ntwo\nthree", [200, 190, 400, 70], { ...notes.link, AXRole: "AXTextArea" }),
    pushButton("Subscribe", [110, 280, 110, 24], { AXRole: "AXCheckBox", AXValue: 0 }),
    element("AXSlider", [240, 280, 200, 24], {
      ...{ id: "Volume", AXDescription: "Volume", AXValue: 25, AXMinValue: 0, AXMaxValue: 100 },
      ...{ actions: ["AXIncrement", "AXDecrement"], settable: ["AXValue"] },
    }),
    element("AXPopUpButton", [460, 280, 200, 24], {
      ...{ id: "Colour", AXDescription: "Colour", AXValue: "Red", actions: ["AXPress", "AXShowMenu"] },
      children: [menu([460, 280], options, { absent: true })],
    }),
    scrollArea("Rows", [110, 340, 345, 200], {
      ...{ id: "Rows", AXRole: "AXList", AXDescription: "Rows" },
      ...listOf(ROWS),
    }),
    scrollArea("People", [470, 340, 375, 200], {
      ...{ id: "People", AXRole: "AXTable", AXDescription: "People", settable: ["AXSelectedRows"] },
      ...tableOf(PEOPLE),
    }),
    tabs(),
    text("Drag source", [110, 670, 150, 24]),
    text("Drop target", [280, 670, 150, 24]),
    text("Ready", [110, 720, 300, 24]),
  ];
}

/** `dialogKind` is "dialog" or "sheet". */
export function fixtureApp(dialogKind = "dialog") {
  const [sheets, dialogs] = dialogKind === "sheet" ? [[dialog("sheet")], []] : [[], [dialog("dialog")]];
  const menus = menuBar("Fixture", {
    File: [
      item("New", shortcut("N")),
      item("Ask", { on: ASKS }),
      submenu("Recent", [item("First"), item("Second")]),
    ],
    Edit: [item("Word Wrap"), item("Unavailable", { AXEnabled: false })],
  });
  const window = appWindow("Fixture", 1, FRAME, [...controls(), ...sheets], { id: "window" });
  return application("Fixture", "org.example.fixture", 5_000_200, [...dialogs, window, menus]);
}
