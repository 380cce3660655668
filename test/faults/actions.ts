/** The last three letters are on no key, so typing them borrows keycodes. */
const TEXT = "Ada Lovelace 1815 é你好";

function middleOf(snapshot, label) {
  const { x, y, width, height } = snapshot.ui_elements.find((element) => element.label === label).bounds;
  return `${Math.floor(x + width / 2)},${Math.floor(y + height / 2)}`;
}

/** Each is one route of input: its command line, and what its one control should get. */
export const ACTIONS = {
  press: { control: "Pay", sends: "click", namesTarget: true, args: () => ["click", 'button "Pay"'] },
  "click on element": {
    control: "Pay",
    sends: "middle",
    namesTarget: true,
    args: () => ["click", 'button "Pay"', "--kind", "middle"],
  },
  "click on point": {
    control: "Pay",
    sends: "click",
    args: (snapshot) => ["click", "--at", middleOf(snapshot, "Pay")],
  },
  chord: { control: "Name", sends: "ctrl+f9", args: () => ["key", "ctrl+f9"] },
  "set text": {
    control: "Name",
    sends: TEXT,
    namesTarget: true,
    args: () => ["type", 'textField "Name"', TEXT],
  },
  "type keys": { control: "Name", sends: TEXT, args: () => ["insert", TEXT, "--method", "keys"] },
  paste: { control: "Name", sends: TEXT, args: () => ["insert", TEXT, "--method", "paste"] },
};
