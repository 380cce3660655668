import { expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exec, ROOT } from "../../support/processes.ts";

const WRONG = `public enum AXError: Int32 { case success, failure }
public func AXUIElementGetPid(_ element: AXUIElement) -> AXError { .success }
public func AXUIElementGetColour() {}
public final class NSWorkspace {
  public var frontApplication: Int { 0 }
  public func urlForApplication(toClose url: URL) {}
}
`;

test("the comparison with the SDK finds a wrong value, number of arguments, name and label", async () => {
  const folder = mkdtempSync(join(tmpdir(), "stand-in-"));
  writeFileSync(join(folder, "Wrong.swift"), WRONG);
  const command = [
    process.execPath,
    join(ROOT, "scripts/check-stand-ins"),
    process.env.DESKTOP_SDK_TYPES,
    "Wrong.swift",
  ];
  const { code, stderr } = await exec(command, { cwd: folder });
  rmSync(folder, { recursive: true });
  expect([
    code,
    ...stderr
      .trim()
      .split("\n")
      .map((line) => line.split(": ")[1]),
  ]).toEqual([
    1,
    "AXError.failure",
    "AXUIElementGetPid",
    "AXUIElementGetColour",
    "NSWorkspace.frontApplication",
    "NSWorkspace.urlForApplication",
  ]);
});
