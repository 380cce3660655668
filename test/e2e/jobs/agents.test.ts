import { expect } from "bun:test";
import { AGENT_GUIDE } from "../../../cli/commands/manual/agents.ts";
import { job } from "./job.ts";

job("the guide for agents runs in order, as help prints it", "mousepad", async (desktop) => {
  const { stdout: guide } = await desktop.run(["help", "agents"]);
  const lines = AGENT_GUIDE.blocks.flatMap(({ examples = {} }) => Object.values(examples));
  for (const line of lines) expect(guide).toContain(line);
  const { code, stdout, stderr } = await desktop.shell(lines.join("\n"), { env: { app: "Mousepad" } });
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^~ e\d+ textField .*"Dear Ada,"/m);
  expect((await desktop.json(["read", "textField", "--app", "Mousepad"])).text).toBe("Dear Ada, thanks.");
});
