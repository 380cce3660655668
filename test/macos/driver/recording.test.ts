import { expect, test } from "bun:test";
import { openSimulatedHost } from "../../simulator/host.ts";
import { application, appWindow, button, textField } from "../../simulator/index.ts";
import { until } from "../../support/until.ts";

const [PID, OTHER_PID] = [5_000_100, 5_000_200];
const TYPE = { down: 1, up: 2, key: 10, wheel: 22, disabled: 0xfffffffe };
const COMMAND = 1 << 20;

async function recordDemo(permissions?) {
  const controls = [
    button("Sign in", [20, 60, 80, 24]),
    textField("", [20, 100, 200, 24], {
      id: "password",
      AXSubrole: "AXSecureTextField",
      AXDescription: "Password",
    }),
  ];
  const apps = [
    application("Demo", "org.example.demo", PID, [appWindow("Main", 1, [0, 30, 800, 600], controls)]),
    application("Other", "org.example.other", OTHER_PID, [appWindow("Other", 2, [900, 30, 300, 300], [])]),
  ];
  const host = openSimulatedHost({ apps, permissions, allow: ["org.example.demo", "org.example.other"] });
  const started = await host.ask({ op: "record", apps: ["Demo"] });
  const [userInput, steps] = [[], []];
  return {
    ...host,
    started,
    user(...inputs) {
      userInput.push(...inputs.map((input) => ({ pid: PID, ...input })));
      host.mac.change("desktop", { userInput });
    },
    steps: (count) =>
      until(async () => {
        const reply = await host.ask({ op: "record", recording_id: started.recording_id });
        steps.splice(reply.from, Infinity, ...reply.steps);
        return steps.length >= count && steps;
      }),
  };
}

test("a tap hears the recorded app alone, also after macOS has disabled it", async () => {
  await using demo = await recordDemo();
  const at = [40, 70];
  demo.user(
    { type: TYPE.key, pid: OTHER_PID, code: 12, text: "q", flags: COMMAND },
    { type: TYPE.down, at },
    { type: TYPE.up, at },
    { type: TYPE.disabled },
    { type: TYPE.key, code: 1, text: "s", flags: COMMAND },
    { type: TYPE.wheel, at, dy: -2 },
    { type: TYPE.wheel, at, dy: -4 },
  );
  expect((await demo.steps(3)).map(({ request }) => request)).toMatchObject([
    { op: "click", app: "Demo", selector: "Sign in" },
    { op: "key", app: "Demo", chords: ["cmd+s"] },
    { op: "scroll", direction: "down", amount: 2 },
  ]);
});

test("a password field, whose keys macOS hides, still becomes a step", async () => {
  await using demo = await recordDemo();
  demo.mac.change("password", { AXFocused: true });
  demo.mac.change("desktop", { secureInput: PID });
  expect(await demo.steps(1)).toEqual([
    {
      request: { op: "type", app: "Demo", selector: "Password", text: "", secure: true },
      secret: true,
      problem: expect.stringContaining("Enter or Tab"),
    },
  ]);
});

test("without the permission it says which is missing", async () => {
  await using demo = await recordDemo({ accessibility: false });
  expect(demo.started.error.code).toBe("PERMISSION_DENIED_ACCESSIBILITY");
});
