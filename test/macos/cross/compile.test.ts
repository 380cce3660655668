import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, succeed } from "../../support/processes.ts";
import { CPU, checkSignature } from "./mach-o.ts";

const folder = mkdtempSync(join(tmpdir(), "desktop-cross-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ["arm64", "DESKTOP_BUN_ARM64"],
  ["x64", "DESKTOP_BUN_X64"],
])(
  "desktop compiles for a Mac with %s, and every page matches its signature",
  async (cpu, variable) => {
    const output = join(folder, cpu);
    const flags = [`--target=bun-darwin-${cpu}`, `--compile-executable-path=${process.env[variable]}`];
    await succeed([join(ROOT, "scripts/compile"), output, ...flags]);

    const file = readFileSync(output);
    expect(checkSignature(file)).toEqual({ cpu: CPU[cpu], coversAll: true, badPages: [] });

    const ours = file.indexOf("desktop-tools-client");
    expect(ours).toBeGreaterThan(0);
    file[ours] ^= 1;
    expect(checkSignature(file).badPages).toHaveLength(1);
  },
  120_000,
);
