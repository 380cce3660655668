import { until } from "../support/until.ts";
import { FRAME, listOf, PEOPLE, pushButton, ROWS, tableOf } from "./fixture-app.ts";

const POLL_MS = 10;

/** The events and commands of test/fixtures/README.md, for `fixtureApp()` on a simulated Mac. */
export function simulatedFixture(mac) {
  const state = { Name: "", Search: "", Password: "", Notes: mac.get("Notes").AXValue, Reason: "" };
  const [rows, people] = [[...ROWS], [...PEOPLE]];
  const shift = { x: 0, y: 0, rows: 0 };
  let [log, handled, presses, swaps] = [[], 0, 0, 0];

  function pressed({ AXRole, label }) {
    if (label === "Press me") mac.change("Ready", { AXValue: `Pressed ${++presses}` });
    if (label === "OK" || label === "Cancel") return { event: "dialog", answer: label, text: state.Reason };
    return label && { event: AXRole === "AXMenuItem" ? "menu" : "press", control: label };
  }

  function assigned({ id, AXRole }, attribute, value) {
    if (attribute === "AXFocused") return { event: "focus", control: id };
    if (attribute === "AXSelectedRows") return { event: "value", control: id, value: value[0] };
    if (attribute === "AXPosition") Object.assign(shift, { x: value[0] - FRAME[0], y: value[1] - FRAME[1] });
    if (id === "Rows bar") shift.rows = value * (mac.get("Rows").frame[3] - mac.get("Rows area").frame[3]);
    if (attribute !== "AXValue" || AXRole === "AXScrollBar") return undefined;
    if (AXRole === "AXRadioButton") return { event: "value", control: "Tabs", value: id };
    state[id] = AXRole === "AXCheckBox" ? value === 1 : value;
    return AXRole.startsWith("AXText")
      ? { event: "text", control: id, text: value }
      : { event: "value", control: id, value: state[id] };
  }

  /** The app's main loop. */
  function catchUp() {
    for (const { event, id, action, attribute, value, down } of mac.events().slice(handled)) {
      handled++;
      const logged =
        ((event === "click" || action === "AXPress") && pressed(mac.get(id))) ||
        (event === "set" && assigned(mac.get(id), attribute, value)) ||
        (event === "key" && { event, down });
      if (logged) log.push(logged);
    }
  }
  const loop = setInterval(catchUp, POLL_MS);

  const commands = {
    state: () => ({ ...state }),
    bounds({ control }) {
      const [x, y, width, height] = mac.get(control).frame;
      return { x: x + shift.x, y: y + shift.y - (rows.includes(control) ? shift.rows : 0), width, height };
    },
    relabel: ({ control, label }) => mac.change(control, { AXTitle: label }),
    disable: ({ control }) => mac.change(control, { AXEnabled: false }),
    enable: ({ control }) => mac.change(control, { AXEnabled: true }),
    setText({ control, text }) {
      state[control] = text;
      mac.change(control, { AXValue: text });
    },
    swap({ control }) {
      const children = mac
        .get("window")
        .children.map((child) =>
          child.label === control ? pushButton(control, child.frame, { id: `${control} ${++swaps}` }) : child,
        );
      mac.change("window", { children });
    },
    insertRow({ label }) {
      rows.unshift(label);
      mac.change("Rows", listOf(rows));
    },
    insertPerson({ name }) {
      people.unshift([name, "0"]);
      mac.change("People", tableOf(people));
    },
  };

  const fixture = {
    events(filter = {}) {
      catchUp();
      return log.filter((event) => Object.entries(filter).every(([key, value]) => event[key] === value));
    },
    saw: (filter) => until(() => fixture.events(filter)[0], `the event ${JSON.stringify(filter)}`, 15_000),
    clear() {
      catchUp();
      log = [];
    },
    async command(name, fields) {
      catchUp();
      return commands[name](fields);
    },
    state: () => fixture.command("state"),
    stop: () => clearInterval(loop),
  };
  return fixture;
}
