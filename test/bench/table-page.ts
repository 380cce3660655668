/** Serves a table of `?rows=N` rows, under a heading that `show` changes. */
export function serveTable() {
  const pages = new Set();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      if (server.upgrade(request)) return;
      const rows = Number(new URL(request.url).searchParams.get("rows"));
      return new Response(html(rows), { headers: { "content-type": "text/html" } });
    },
    websocket: { open: (page) => pages.add(page), close: (page) => pages.delete(page), message() {} },
  });
  return {
    url: (rows) => `${server.url}?rows=${rows}`,
    show(text) {
      for (const page of pages) page.send(text);
    },
    stop: () => server.stop(true),
  };
}

function html(rows) {
  const row = (n) => `<tr><td>Item ${n}<td>${n * 7}<td>In stock<td><button>Open ${n}</button>`;
  return `<!doctype html><meta charset="utf-8"><title>Table of ${rows}</title><h1>Items</h1>
<table aria-label="Items">${Array.from({ length: rows }, (_, index) => row(index + 1)).join("")}</table>
<script>
  new WebSocket(location.href).onmessage = ({ data }) => (document.querySelector("h1").textContent = data);
</script>`;
}
