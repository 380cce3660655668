// The page's end of the tests' channel. `heard` holds what the page's own handlers were told, by element id.
export const heard = {};

const stateOf = (element) => {
  if (element.type === "checkbox" || element.type === "radio") return element.checked;
  if (element.multiple) return [...element.selectedOptions].map((option) => option.value);
  return element.isContentEditable ? element.textContent.trim() : element.value;
};

export function listen(root) {
  root.addEventListener("input", (event) => {
    const [target] = event.composedPath();
    heard[target.id] = stateOf(target);
  });
  root.addEventListener("change", ({ target }) => {
    Object.assign(heard, { [target.id]: stateOf(target), [`${target.id} changed`]: true });
  });
  root.addEventListener("click", (event) => {
    const control = event.composedPath()[0].closest("button, a");
    if (!control?.id) return;
    if (control.matches("a")) event.preventDefault();
    heard[control.id] = (heard[control.id] ?? 0) + 1;
  });
}

export async function offer(functions = {}) {
  listen(document);
  if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
  const socket = new WebSocket(`ws://${location.host}/channel`);
  const offered = { heard: () => heard, ...functions };
  socket.addEventListener("message", ({ data }) => {
    const { name, args } = JSON.parse(data);
    if (name === "go") return location.replace(args[0]);
    try {
      socket.send(JSON.stringify({ result: offered[name](...args) ?? null }));
    } catch (error) {
      socket.send(JSON.stringify({ error: String(error) }));
    }
  });
}
