import { expect, test } from "bun:test";
import { startFixture } from "../fixtures/fixture.ts";
import { until, useDesktop } from "../support/desktop.ts";

const SEED = Number(process.env.FAULT_SEED ?? 1);
/** A trial on a page takes longer than one on a native app, so there are fewer. */
const COUNT = Math.ceil(Number(process.env.FAULT_ACTIONS ?? 100) * 0.15);

const FAULTS = ["banner", "modal dialog", "row above", "scroll", "growing list"];
const ACTIONS = [
  { control: "Email", args: ["click", "Email"] },
  { control: "Pay", args: ["click", "Pay", "--kind", "middle"] },
  { control: "Pay", args: ["click", "Pay"] },
];

const desktop = useDesktop({ allow: ["chromium"] });

test(
  `${COUNT} clicks on a page that changes under them break no promise (seed ${SEED})`,
  async () => {
    const page = await startFixture("chromium", { env: desktop.env, path: "/unsteady" });
    await using _ = { [Symbol.asyncDispose]: page.stop };
    const app = ["--app", String(page.pid)];
    const isAtRest = async () => {
      const { json } = await desktop.run(["find", "button /^(Row|Accept all)$/", ...app, "--json"]);
      return json.element_count === 3;
    };
    /** `delayMs` is from the start of the command. Below 0, the fault comes first. */
    const trial = async ({ control, args }, fault, delayMs) => {
      await page.command("reset");
      await until(isAtRest, "the page to be as it started");
      if (fault && delayMs < 0) await page.command(fault);
      const began = performance.now();
      const click = desktop.run([...args, ...app, "--timeout", "0s", "--json"]);
      if (fault && delayMs >= 0) await Bun.sleep(delayMs).then(() => page.command(fault));
      const { outcome } = (await click).json;
      const tookMs = performance.now() - began;
      // A key follows the click through the browser, so by its arrival the click has come too.
      page.clear();
      await desktop.json(["key", "f9", ...app]);
      await page.saw({ event: "key", down: false });
      const hits = await page.command("hits");
      return {
        control,
        fault,
        delayMs,
        outcome,
        hits,
        tookMs,
        hitAnother: hits.some((hit) => hit !== control),
      };
    };

    const usualMs = [];
    for (const action of ACTIONS) {
      const calm = await trial(action);
      expect(calm).toMatchObject({ outcome: "completed", hits: [action.control] });
      usualMs.push(calm.tookMs);
    }
    const results = [];
    for (let number = 0; number < COUNT; number++) {
      const moment = (Bun.hash.xxHash32(`${SEED} ${number}`) / 2 ** 32) * 1.3 - 0.3;
      const which = number % ACTIONS.length;
      results.push(await trial(ACTIONS[which], FAULTS[number % FAULTS.length], moment * usualMs[which]));
    }

    const columns = {
      tried: () => true,
      completed: ({ outcome }) => outcome === "completed",
      refused: ({ outcome }) => outcome === "refused",
      unknown: ({ outcome }) => outcome === "unknown",
      "hit another control": ({ hitAnother }) => hitAnother,
      "of those, unnoticed": ({ hitAnother, outcome }) => hitAnother && outcome === "completed",
    };
    const countsOf = (some) =>
      Object.fromEntries(Object.entries(columns).map(([name, fits]) => [name, some.filter(fits).length]));
    console.table(
      Object.fromEntries(
        FAULTS.map((name) => [name, countsOf(results.filter(({ fault }) => fault === name))]),
      ),
    );

    expect(results.filter(({ outcome, hits }) => hits.length > (outcome === "refused" ? 0 : 1))).toEqual([]);
    // A change that was there before the command is never in the gap between the check and the input.
    const wasSettled = ({ fault, delayMs }) => delayMs < 0 && fault !== "growing list";
    expect(results.filter((result) => wasSettled(result) && result.hitAnother)).toEqual([]);
  },
  90_000 + COUNT * 10_000,
);
