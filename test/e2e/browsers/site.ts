import { join } from "node:path";
import { until } from "../../support/until.ts";

/** Where Debian's libjs-* packages put their files. */
const LIBRARIES = "/usr/share/javascript";

/** Serves `pages/` on a loopback port, and asks the open page about its own state. */
export function serveSite() {
  let socket;
  const waiting = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      if (pathname === "/channel" && server.upgrade(request)) return;
      const file = Bun.file(
        pathname.startsWith("/lib/")
          ? join(LIBRARIES, pathname.slice("/lib/".length))
          : join(import.meta.dir, "pages", pathname),
      );
      return (await file.exists()) ? new Response(file) : new Response("Not found", { status: 404 });
    },
    websocket: {
      idleTimeout: 0,
      open(opened) {
        socket = opened;
      },
      message: (_, line) => waiting.shift()?.(JSON.parse(line)),
    },
  });

  const site = {
    url: (page) => `${server.url.origin}/${page}.html`,
    opened: () => until(() => socket, "the page to load", 60_000),
    /** Calls a function that the page gave to `offer`. */
    async ask(name, ...args) {
      const reply = new Promise((resolve) => waiting.push(resolve));
      socket.send(JSON.stringify({ name, args }));
      const { result, error } = await reply;
      if (error) throw new Error(`The page failed at ${name}: ${error}`);
      return result;
    },
    async go(page) {
      const leaving = socket;
      socket = undefined;
      leaving.send(JSON.stringify({ name: "go", args: [site.url(page)] }));
      await site.opened();
    },
    stop: () => server.stop(true),
  };
  return site;
}
