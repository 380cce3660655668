// Runs cua-driver's tools in this process, one for each line of stdin, and times nothing but the call.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const folder = join(process.env.PEERS_FOLDER, "node_modules/@trycua/cua-driver");
const { exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { CuaDriver } = await import(join(folder, exports["."].import));
const driver = CuaDriver.create(undefined);

for await (const line of createInterface({ input: process.stdin })) {
  const [tool, fields] = JSON.parse(line);
  const began = performance.now();
  const { isError, text, structuredJson, images } = await driver.callTool(tool, JSON.stringify(fields));
  const ms = performance.now() - began;
  const data = JSON.parse(structuredJson ?? "{}");
  console.log(JSON.stringify({ ms, isError, text, data, images: images.length }));
}
process.exit(0);
