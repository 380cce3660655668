import { beforeAll, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rasterOf } from "../../../cli/system/raster.ts";
import { chromiumFlags, launchChromium } from "../../support/apps.ts";
import { ROOT, until, useDesktop } from "../../support/desktop.ts";

const desktop = useDesktop({ allow: ["chromium", "galculator"] });
const SECRET = `qz"x'j&vk`;

beforeAll(async () => {
  await desktop.launch(["galculator"]);
  await launchChromium(desktop, Bun.pathToFileURL(join(import.meta.dir, "trace.html")).href);
  await desktop.json(["wait", "Submit", "--app", "chromium", "--timeout", "50s"]);
});

const ENTITIES = { "&quot;": '"', "&#x27;": "'", "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const textOf = (html) => html.replace(/<[^>]*>/g, " ").replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]);

function readPage() {
  const html = readFileSync(desktop.path("run.html"), "utf8");
  const steps = [...html.matchAll(/<template id="step-\d+">(.*?)<\/template>/gs)].map(([, step]) => ({
    html: step,
    text: textOf(step),
    line: textOf(/<h2>(.*?)<\/h2>/s.exec(step)[1]).trim(),
    status: /class="status (\w+)"/.exec(step)[1],
  }));
  return { html, steps };
}

async function trace(command, options?) {
  const result = await desktop.run(["trace", "-o", "run.html", "--", ...command], options);
  return { ...result, ...readPage() };
}

const traceScript = (script, options?) => trace(["bash", "-c", script], options);

function rectsIn(html, kind) {
  const rects = html.matchAll(
    RegExp(`class="${kind}"[^>]* x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"`, "g"),
  );
  return [...rects].map(([, x, y, width, height]) => ({ x: +x, y: +y, width: +width, height: +height }));
}

test("each command is a step with its outcome, its target outlined and what changed", async () => {
  writeFileSync(desktop.path("run.html"), "old", { mode: 0o644 });
  const { code, stdout, steps } = await traceScript(`
    desktop observe galculator > snap.json
    desktop find 'button "7"' --app galculator | desktop click >/dev/null
    desktop find Absent --app galculator --timeout 0 >/dev/null
    desktop clik 7
    desktop click 'button "8"' --snap snap.json >/dev/null
    desktop read textField --app galculator
    exit 7`);
  expect([code, stdout.trim()]).toEqual([7, "78"]);
  expect(statSync(desktop.path("run.html")).mode & 0o777).toBe(0o600);
  expect(steps.map(({ line, status }) => `${status} ${line.split(" ")[0]}`)).toEqual([
    "done observe",
    "done find",
    "completed click",
    "no find",
    "failed clik",
    "completed click",
    "done read",
  ]);
  expect(steps[4].text).toContain("Did you mean click?");
  expect(steps[5].text).toMatch(/~ e\d+ textField.* = "78" \(was value "7"\)/);

  const { ui_elements } = JSON.parse(readFileSync(desktop.path("snap.json"), "utf8"));
  const { x, y, ...size } = ui_elements.find(({ label }) => label === "8").bounds;
  const shot = await desktop.json(["screenshot", "galculator", "-o", "shot.png"]);
  const [[left, top]] = shot.coordinate_context.logical_bounds;
  expect(rectsIn(steps[5].html, "target")).toEqual([{ x: x - left, y: y - top, ...size }]);
});

test("a browser opens it at the failed step, and an app's markup stays text", async () => {
  await traceScript(`set -e
    desktop apps
    desktop click 'button /template/' --app chromium
    desktop click Absent --app chromium --timeout 0`);
  const flags = chromiumFlags(mkdtempSync(desktop.path("viewer-")));
  const { stdout } = await desktop.exec(["chromium", "--headless", ...flags, "--dump-dom", "run.html"]);
  const main = /<main>(.*)<\/main>/s.exec(stdout)[1];
  expect(main).toContain("ELEMENT_NOT_FOUND");
  expect(main).toContain('href="data:image/webp;base64,UklGR');
  expect(textOf(main)).toContain("</template></script><img src=x.png>");
  expect(stdout).toContain('<a href="#3" aria-current="step">');
  expect(stdout).not.toMatch(/<img|https?:/);
});

test("no password is in the page, however it was entered or shown again", async () => {
  const { html, steps } = await traceScript(
    `on() { desktop "$@" --app chromium; }
    on type 'textField "User"' ada
    on type 'textField "Password"' "$SECRET" --secure
    on type 'textField "Password"' refused-wkq
    on type 'textField "Pasword"' lost-wkq --timeout 0
    on type 'textField "Password"' -dashed-wkq
    on type 'textField "Password"' two-wkq words-wkq
    on tpye 'textField "Password"' typo-wkq
    on key chord-wkq
    desktop clipboard write copied-wkq
    on click Submit
    on click Reveal
    on wait 'textField "Saved"' --value prefilled-wkq
    on perform 'textField "User"' focus
    on key end w k q`,
    { env: { SECRET } },
  );
  const text = textOf(html.replace(/<script.*?<\/script>/gs, ""));
  expect(text).not.toMatch(/qz.{1,2}x|-wkq/);
  expect(steps[0].line).toBe(`type 'textField "User"' ada --app chromium`);
  expect(steps[1].line).toBe(`type 'textField "Password"' ••• --secure --app chromium`);
  expect(steps.at(-1).line).toBe("key end ••• --app chromium");
  expect(text).toContain("Wrong password ••• for ada");

  // Both revealed fields and the message are gone from the picture's own pixels.
  const revealed = steps[11].html;
  const id = /data-picture="(.*?)"/.exec(revealed)[1];
  const picture = await rasterOf(
    new Bun.Image(Buffer.from(RegExp(`id="${id}">([^<]*)`).exec(html)[1], "base64")),
  );
  const erased = rectsIn(revealed, "erased");
  expect(erased.length).toBeGreaterThanOrEqual(3);
  for (const { x, y, width, height } of erased) {
    const start = 4 * ((y + (height >> 1)) * picture.width + x);
    expect(new Set(picture.data.subarray(start, start + 4 * width))).toEqual(new Set([133, 140, 153, 255]));
  }
});

test("each request of a program is a step", async () => {
  const program = `import { createDesktop } from ${JSON.stringify(join(ROOT, "lib/index.js"))};
    const desktop = createDesktop();
    const { outcome } = await desktop({ op: "click", app: "galculator", selector: 'button "9"', observe: false });
    console.log(outcome);
    await desktop({ op: "type", app: "galculator", selector: "Absent", text: "lost-wkq", timeout_ms: 0 });`;
  const { stdout, steps } = await trace(["node", "--input-type=module", "-e", program]);
  expect(stdout).toBe("completed\n");
  expect(steps.map(({ status, line }) => `${status} ${line}`)).toEqual([
    `completed click app=galculator selector='button "9"' observe=false`,
    "refused type app=galculator selector=Absent text=••• timeout_ms=0",
  ]);
  expect(rectsIn(steps[0].html, "target")).toHaveLength(1);
});

test("it sees into a sandbox", async () => {
  const script = `desktop launch galculator && desktop click 'button "5"' --app galculator`;
  const { code, steps } = await trace(["desktop", "sandbox", "--allow", "galculator", "sh", "-c", script]);
  expect(code).toBe(0);
  expect(steps.at(-1).text).toContain('= "5" (was value "0")');
});

test("SIGTERM reaches the command, and the page shows the step that was under way", async () => {
  const script = `echo "$DESKTOP_TRACE" > socket; exec desktop click 'button "1"' --snap - < <(exec cat)`;
  const running = desktop.start(["trace", "-o", "run.html", "bash", "-c", script], { stdin: "pipe" });
  // More than a pipe holds, so the command has begun to read once this is written.
  running.stdin.write(" ".repeat(2_000_000));
  await running.stdin.flush();
  running.kill("SIGTERM");
  await until(() => !existsSync(readFileSync(desktop.path("socket"), "utf8").trim()), "the end of the trace");
  running.stdin.end();
  expect((await running.done).code).toBe(143);
  expect(readPage().steps).toMatchObject([{ status: "unfinished" }]);
});

test("a command that outlives its trace works as ever", async () => {
  const env = { DESKTOP_TRACE: desktop.path("gone", "reports.sock") };
  expect(await desktop.json(["click", 'button "2"', "--app", "galculator"], { env })).toMatchObject({
    outcome: "completed",
  });
});

test.each([
  ["script.sh", "End it in .html"],
  ["absent/run.html", "Cannot write"],
])("-o %s is refused before the command runs", async (file, message) => {
  const { code, stderr } = await desktop.run(["trace", "-o", file, "touch", "ran"]);
  expect([code, stderr, existsSync(desktop.path("ran"))]).toEqual([
    2,
    expect.stringContaining(message),
    false,
  ]);
});
