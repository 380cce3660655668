import { expect } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/desktop.ts";
import { job } from "./job.ts";

const page = readFileSync(join(ROOT, "docs/recipes.md"), "utf8");

job("the recipes run in order, and do what the page says", undefined, async (desktop) => {
  for (const [, link] of page.matchAll(/\]\((.+?)\)/g))
    expect(existsSync(join(ROOT, "docs", link)), link).toBe(true);
  const examples = [...page.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, script]) => script);
  const { code, stdout, stderr } = await desktop.shell(examples.join(""));
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain("It now says: one 2 drei\nSearch\n");
  expect(stdout).toMatch(/^\+ e\d+ textField/m);
  expect(stdout).toMatch(/^~ e\d+ textField .*!.* \(was value "one 2 drei"/m);
  expect(stdout).toEndWith("Not sent\n");
  const { text } = await desktop.json(["read", "textField", "--app", "Mousepad"]);
  expect(text).toBe("one 2 drei! Signed.");
});
