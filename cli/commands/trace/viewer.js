// Runs in the page of a trace: shows the step that the address names.
const list = document.querySelector("nav");
const main = document.querySelector("main");
const time = document.querySelector("time");
const contentOf = (id) => document.getElementById(id).content.cloneNode(true);
const rowOf = (number) => [...list.children].find((row) => row.hash === `#${number}`);
let current;

function show(block) {
  const row = rowOf(location.hash.slice(1)) ?? rowOf(list.dataset.first);
  if (!row || row === current) return;
  current?.removeAttribute("aria-current");
  current = row;
  row.setAttribute("aria-current", "step");
  row.scrollIntoView({ block });

  const step = contentOf(`step-${row.hash.slice(1)}`);
  for (const image of step.querySelectorAll("[data-picture]")) {
    const data = document.getElementById(image.dataset.picture).textContent;
    image.setAttribute("href", `data:image/webp;base64,${data}`);
  }
  const outline = step.querySelector("[data-outline]");
  outline?.append(contentOf(outline.dataset.outline));
  main.replaceChildren(step);
  main.scrollTop = 0;
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const rows = [...list.children].filter((row) => row === current || row.offsetParent);
  const at = rows.indexOf(current);
  const to = { ArrowUp: at - 1, k: at - 1, ArrowDown: at + 1, j: at + 1, Home: 0, End: rows.length - 1 };
  const row = rows[to[event.key]];
  if (!row) return;
  event.preventDefault();
  location.replace(row.hash);
  show("nearest");
});
main.addEventListener("click", ({ target }) =>
  target.closest("svg")?.parentElement.classList.toggle("large"),
);
addEventListener("hashchange", () => show("nearest"));
time.textContent = new Date(time.dateTime).toLocaleString();
show("center");
