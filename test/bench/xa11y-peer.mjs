// Runs xa11y in this process, one action for each line of stdin, and times nothing but the action.
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

const { App } = createRequire(join(process.env.PEERS_FOLDER, "index.js"))("@crowecawcaw/xa11y");
const apps = new Map();

for await (const line of createInterface({ input: process.stdin })) {
  const [action, { pid, selector }] = JSON.parse(line);
  if (!apps.has(pid)) apps.set(pid, await App.byPid(pid));
  const began = performance.now();
  const result = await apps.get(pid).locator(selector)[action]();
  console.log(JSON.stringify({ ms: performance.now() - began, count: result?.length }));
}
process.exit(0);
