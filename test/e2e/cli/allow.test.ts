import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { useDesktop } from "../../support/desktop.ts";
import { useNoDesktop } from "./no-desktop.ts";

describe("with no display and no host", () => {
  const place = useNoDesktop();
  const group = (name) => place.path(".agents/permissions/groups", name);
  const writeGroup = (name, text) => {
    mkdirSync(group(""), { recursive: true });
    writeFileSync(group(name), text);
  };
  const allowed = async () => (await place.run(["policy", "--json"])).json.allowed;

  test("an installed app is allowed and revoked by its name", async () => {
    expect(await place.run(["allow", "MOUSEPAD"])).toMatchObject({
      code: 0,
      stdout: "Allowed Mousepad (org.xfce.mousepad)\n",
      stderr: "",
    });
    expect(readFileSync(group("desktop.yaml"), "utf8")).toContain('"Computer(org.xfce.mousepad)"');
    expect((await place.run(["allow", "org.xfce.Mousepad"])).stdout).toStartWith("Already allowed");
    expect((await place.run(["policy"])).stdout).toBe(`allow\torg.xfce.mousepad\t${group("desktop.yaml")}\n`);
    expect((await place.run(["revoke", "Mousepad", "--json"])).json.revoked).toEqual(["org.xfce.mousepad"]);
    expect(await allowed()).toEqual([]);
  });

  test("an id that no app has yet is taken with a warning, and a name is refused", async () => {
    const slip = await place.run(["allow", "mosepad"]);
    expect(slip.code).toBe(0);
    expect(slip.stderr).toContain('Did you mean "Mousepad"?');
    const { code, json } = await place.run(["allow", "No Such App", "--json"]);
    expect([code, json.error.code]).toEqual([3, "APP_NOT_FOUND"]);
    expect(await allowed()).toEqual(["mosepad"]);
  });

  test.each([
    ["com.apple.SecurityAgent", "TARGET_EXCLUDED"],
    ["pinentry-gtk-2", "TARGET_EXCLUDED"],
    ["*", "USAGE"],
    ['x)"\n-"Computer(y', "APP_NOT_FOUND"],
  ])("%j is refused, and so is all that came with it", async (id, code) => {
    expect((await place.run(["allow", "Mousepad", id, "--json"])).json.error.code).toBe(code);
    expect(existsSync(group("desktop.yaml"))).toBe(false);
  });

  test("a name that two apps have lists both", async () => {
    mkdirSync(place.path(".local/share/applications"), { recursive: true });
    for (const [id, program] of [
      ["one", "true"],
      ["two", "false"],
    ]) {
      writeFileSync(
        place.path(`.local/share/applications/${id}.desktop`),
        `[Desktop Entry]\nType=Application\nName=Twin\nExec=${program}\n`,
      );
    }
    const { code, stderr } = await place.run(["allow", "twin"]);
    expect(code).toBe(3);
    expect(stderr).toContain("Twin (one), Twin (two)");
  });

  test("a deny rule wins, and its file is named", async () => {
    writeGroup("work.yaml", 'deny:\n  - "Computer(org.xfce.mousepad)"\n');
    const { code, stderr } = await place.run(["allow", "Mousepad"]);
    expect(code).toBe(3);
    expect(stderr).toContain(group("work.yaml"));
  });

  test("revoke says when another file still allows the app, and leaves that file alone", async () => {
    const rule = 'allow:\n  - "Computer(org.xfce.mousepad)"\n';
    writeGroup("work.yaml", rule);
    expect((await place.run(["allow", "Mousepad"])).stdout).toContain(group("work.yaml"));
    const { code, stdout, stderr } = await place.run(["revoke", "Mousepad"]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toContain(group("work.yaml"));
    expect(readFileSync(group("work.yaml"), "utf8")).toBe(rule);
  });

  test("a broken group file is named by allow and policy, and does not stop revoke", async () => {
    await place.run(["allow", "Mousepad"]);
    writeGroup("broken.yaml", "allow: [");
    for (const [args, code] of [
      [["allow", "Galculator"], 3],
      [["policy"], 1],
    ]) {
      expect(await place.run(args)).toMatchObject({ code, stderr: expect.stringContaining("broken.yaml") });
    }
    expect((await place.run(["revoke", "Mousepad"])).code).toBe(0);
    expect(readFileSync(group("desktop.yaml"), "utf8")).not.toContain("mousepad");
  });
});

describe("with a host", () => {
  const desktop = useDesktop();

  test("allow and revoke hold from the next command, and take a pid", async () => {
    const { pid } = await desktop.launch(["galculator"]);
    const observed = async () => (await desktop.run(["observe", "Galculator"])).json.error?.code ?? "ok";
    expect(await observed()).toBe("APP_NOT_ALLOWED");
    await desktop.json(["allow", `${pid}`]);
    expect(await observed()).toBe("ok");
    await desktop.json(["revoke", "Galculator"]);
    expect(await observed()).toBe("APP_NOT_ALLOWED");
  });

  test("the clipboard has a rule of its own", async () => {
    expect((await desktop.run(["clipboard", "write", "copied"])).code).toBe(3);
    await desktop.json(["allow", "--clipboard"]);
    expect((await desktop.json(["policy"])).clipboard).toBe(true);
    await desktop.json(["clipboard", "write", "copied"]);
    expect((await desktop.exec(["xclip", "-o", "-selection", "clipboard"])).stdout).toBe("copied");
    await desktop.json(["revoke", "--clipboard"]);
    expect((await desktop.run(["clipboard", "read"])).code).toBe(3);
  });
});
