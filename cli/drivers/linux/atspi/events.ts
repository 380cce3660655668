import type { Process, Ref } from "../../../protocol/model.ts";
import type { Bus } from "./bus.ts";

const REGISTRY = "org.a11y.atspi.Registry";
/** Keys and the mouse have kinds of their own, which are never asked for. */
const KINDS = ["Object", "Window", "Document"];
/** These come for each container around a change, and do not say what it is. */
const LAYOUT = ["BoundsChanged", "VisibleDataChanged"];
/** These change nothing that a tree holds. Reading a table makes and drops cells, which are then `defunct`. */
const isNoise = (member: string, detail: unknown): boolean =>
  member === "TextCaretMoved" ||
  member === "TextSelectionChanged" ||
  member === "TextAttributesChanged" ||
  (member === "StateChanged" && detail === "defunct");

/**
 * Apps send events only while the registry lists a listener. Each subscription has a connection of its own, so
 * that closing it takes the listener off that list. The bus passes on the events of this one app alone.
 */
export async function subscribe(
  bus: Bus,
  app: Process,
  onChange: (ref?: Ref) => void,
): Promise<(() => void) | undefined> {
  const senders = await bus.namesOf(app.pid);
  if (senders.length === 0) return undefined;
  const connection = bus.connect();
  connection.onSignal = ({ name, source, body: [detail] }) => {
    if (name !== "NameAcquired" && !isNoise(name, detail))
      onChange(LAYOUT.includes(name) ? undefined : source);
  };
  // The registry tells of apps that join, and one of those may be another process of this app.
  const rules = [...senders, REGISTRY].flatMap((sender) =>
    KINDS.map((kind) => `type='signal',sender='${sender}',interface='org.a11y.atspi.Event.${kind}'`),
  );
  const register = { destination: REGISTRY, path: "/org/a11y/atspi/registry", interface: REGISTRY };
  try {
    await Promise.all([
      ...rules.map((rule) => connection.askBus("AddMatch", rule)),
      ...KINDS.map((kind) =>
        connection.call({ ...register, member: "RegisterEvent", signature: "s", body: [`${kind}:`] }),
      ),
    ]);
  } catch (error) {
    connection.close();
    throw error;
  }
  return () => connection.close();
}
