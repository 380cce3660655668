import { describe, expect, test } from "bun:test";
import { useNoDesktop } from "./no-desktop.ts";

const place = useNoDesktop();
const GROUP = '# Mine\nname: mine\nallow:\n  - "Computer(a)"\n  - "Computer(b)"\ndeny:\n  - "Computer(b)"\n';

async function policyWith(text, name = "mine.yaml") {
  await Bun.write(place.path(".agents/permissions/groups", name), text);
  const { code, json } = await place.run(["policy", "--json"]);
  return { code, ...json };
}

describe("a group file gives the same rules with", () => {
  test.each([
    ["Windows line ends and a byte-order mark", `\ufeff${GROUP.replaceAll("\n", "\r\n")}`],
    ["old Mac line ends", GROUP.replaceAll("\n", "\r")],
    ["two kinds of line end", GROUP.replace("deny:\n", "deny:\r\n")],
    ["no final line end", GROUP.trimEnd()],
    ["spaces after each line, and lines of spaces", GROUP.replaceAll("\n", "  \n \n")],
    ["a comment after each line", GROUP.replaceAll("\n", " # note\n")],
    ["a document marker", `---\n${GROUP}`],
    ["other scripts and no-break spaces in its name", GROUP.replace("mine", "Zoe\u0308\u00a0你好 👩‍🔬")],
    ["its extension in capitals", GROUP, "MINE.YAML"],
  ])("%s", async (_, text, name = undefined) => {
    expect(await policyWith(text, name)).toMatchObject({ code: 0, allowed: ["a"], faults: [] });
  });
});

describe("a group file allows nothing, and the message says why, with", () => {
  test.each([
    ["a code fence", `\`\`\`yaml\n${GROUP}\`\`\`\n`, /not valid YAML.* line 1/],
    ["a no-break space after a key", GROUP.replace("name: ", "name:\u00a0"), /not valid YAML.* line 2/],
    ["curly quotes round a denial", GROUP.replace(/"(.*)"\n$/, "“$1”\n"), /a rule under deny:/],
    ["a second document", GROUP.replace("deny:", "---\ndeny:"), /not valid YAML.*multiple documents/],
  ])("%s", async (_, text, cause) => {
    const faults = [{ file: expect.stringContaining("mine.yaml"), message: expect.stringMatching(cause) }];
    expect(await policyWith(text)).toMatchObject({ code: 1, allowed: [], faults });
  });
});
