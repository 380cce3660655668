#!/usr/bin/env node
// Follows the command line of desktop-tools-client. Its "socket" is a JSON file with an answer for each
// verb, and it logs each call beside that file.
import { appendFileSync, copyFileSync, readFileSync } from "node:fs";

const [socket, verb, ...args] = process.argv.slice(2);
const usage = { reply: { success: false, error: { code: "DESKTOP_ERROR", message: "Usage" } } };
const answer = JSON.parse(readFileSync(socket, "utf8"))[verb];
const readsStdin = answer && !["apps", "windows", "inspect"].includes(verb);
const stdin = readsStdin ? JSON.parse(readFileSync(0, "utf8")) : undefined;
appendFileSync(`${socket}.log`, `${JSON.stringify({ verb, args, stdin, pid: process.pid })}\n`);

const { reply, png, raw, crash, hang } = answer ?? usage;
if (png) copyFileSync(png, args[2]);
if (crash) process.kill(process.pid, "SIGKILL");
if (hang) setTimeout(() => {}, 60_000);
else console.log(raw ?? JSON.stringify(reply));
process.exitCode = reply?.success === false ? 1 : 0;
