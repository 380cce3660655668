import { expect, test } from "bun:test";
import { sweep } from "./tour.ts";

test("a short sweep of Mousepad finds no fault", async () => {
  const { visited, results, error } = await sweep("org.xfce.mousepad", { reach: 1 });
  expect([error, ...results.filter(({ fault }) => fault)]).toEqual([undefined]);
  expect(visited).toContain("Mousepad Preferences");
  for (const kind of ["line", "shown", "value"])
    expect(results.filter(({ check }) => check === kind).length).toBeGreaterThan(5);
}, 180_000);
