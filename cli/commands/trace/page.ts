import type { ErrorBody } from "../../protocol/errors.ts";
import type { Rect } from "../../protocol/results.ts";
import { counted, escapeControls, rawText } from "../../terminal/text.ts";
import { indentedLines } from "../../tree/outline.ts";
import style from "./page.css" with { type: "text" };
import type { View } from "./report.ts";
import { type Figure, firstLines, hasFailed, type Step } from "./step.ts";
import type { FinishedTrace, NumberedStep } from "./trace.ts";
import script from "./viewer.js" with { type: "text" };

const OUTLINE_LINES = 500;
const LINE_CLASSES: Record<string, string> = { "+ ": "appeared", "- ": "went", "~ ": "changed" };

const hashOf = (source: string): string => `'sha256-${Bun.SHA256.hash(source, "base64")}'`;

function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`;
}

export const renderPage = (trace: FinishedTrace): string => new Page(trace).render();

/** Steps, pictures and outlines lie in the page as inert elements, and viewer.js shows one step at a time. */
class Page {
  /** What several steps may share, and its element's id. */
  private readonly pictures = new Map<string, string>();
  private readonly outlines = new Map<View, string>();

  constructor(private readonly trace: FinishedTrace) {}

  render(): string {
    const { title, startedAt, ms, exitCode, steps, skipped, failed } = this.trace;
    const details = steps.map((step) => `<template id="step-${step.number}">${this.detail(step)}</template>`);
    const failures = steps.filter(hasFailed).length;
    const policy = `default-src 'none'; img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
    return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${this.text(title)} · desktop trace</title>
<style>${style}</style>
<header>
<h1>${this.text(title)}</h1>
<span class="status ${exitCode === 0 ? "done" : "failed"}">exit ${exitCode}</span>
<span>${counted(steps.length + skipped, "step")}${skipped ? `, the first ${skipped} left out` : ""}</span>
<span>${duration(ms)}</span>
<time datetime="${new Date(startedAt).toISOString()}"></time>
${failures ? `<label><input type="checkbox"> Only the ${failures} that failed</label>` : ""}
</header>
<nav aria-label="Steps" data-first="${(failed ?? steps.at(exitCode === 0 ? 0 : -1))?.number ?? ""}">
${steps.map((step) => this.row(step)).join("\n")}
</nav>
<main>${steps.length > 0 ? "" : "<p>The command ran no <code>desktop</code> command, or none that got <code>DESKTOP_TRACE</code>.</p>"}</main>
${details.join("\n")}
${[...this.outlines].map(([view, id]) => `<template id="${id}">${this.outline(view)}</template>`).join("\n")}
${[...this.pictures].map(([data, id]) => `<script type="text/plain" id="${id}">${data}</script>`).join("\n")}
<script>${script}</script>
</html>
`;
  }

  /** All text from an app or a script goes through this or `lines`. */
  private text(text: string): string {
    return Bun.escapeHTML(escapeControls(this.trace.hidePasswords(text)));
  }

  private lines(lines: string[], classes: Record<string, string> = {}): string {
    const rows = lines.map((line) => {
      const text = Bun.escapeHTML(rawText(this.trace.hidePasswords(line), true).trimEnd());
      return `<div class="${classes[line.slice(0, 2)] ?? ""}">${text}</div>`;
    });
    return `<div class="lines">${rows.join("")}</div>`;
  }

  private row(step: NumberedStep): string {
    const { number, line, ms, status } = step;
    const mark = hasFailed(step) ? `<span class="status ${status}">${status}</span>` : "";
    const time = `<span class="time">${ms === undefined ? "" : duration(ms)}</span>`;
    return `<a href="#${number}"><span class="number">${number}</span><code>${this.text(line)}</code>${mark}${time}</a>`;
  }

  private detail({ line, status, startedAt, ms, facts, error, figures, lists, showsOutline }: Step): string {
    const times = [`at ${duration(Math.max(0, startedAt - this.trace.startedAt))}`];
    if (ms !== undefined) times.push(`took ${duration(ms)}`);
    const view = showsOutline ? figures.at(-1)?.view : undefined;
    const section = ({ title, lines }: Step["lists"][number]): string =>
      `<h3>${title}</h3>${this.lines(lines, title === "Changes" ? LINE_CLASSES : {})}`;
    return [
      `<h2><code>${this.text(line)}</code></h2>`,
      `<p class="facts"><span class="status ${status}">${status}</span>`,
      ...[...times, ...facts].map((fact) => `<span>${this.text(fact)}</span>`),
      "</p>",
      error ? this.error(error) : "",
      `<div class="figures">${figures.map((figure) => this.figure(figure)).join("")}</div>`,
      ...lists.map(section),
      view?.elements.length
        ? `<details data-outline="${idIn(this.outlines, view, "outline")}"><summary>What the window held</summary></details>`
        : "",
    ].join("");
  }

  private error({ code, message, candidates, hint }: ErrorBody): string {
    return [
      `<div class="error"><p><code>${this.text(code)}</code> ${this.text(message)}</p>`,
      candidates?.length ? this.lines(candidates) : "",
      hint ? `<p class="hint">${this.text(hint)}</p>` : "",
      "</div>",
    ].join("");
  }

  private figure({ caption, view, outlined, point }: Figure): string {
    const { app, title, picture, whyNoPicture = "" } = view;
    const heading = `<figcaption><b>${caption}</b> ${this.text(title || app)}</figcaption>`;
    if (!picture)
      return `<figure>${heading}<p class="missing">No picture. ${this.text(whyNoPicture)}</p></figure>`;
    const { x, y, width, height } = picture.bounds;
    const place = (area: Rect): string =>
      `x="${area.x - x}" y="${area.y - y}" width="${+area.width}" height="${+area.height}"`;
    return [
      `<figure>${heading}<svg role="img" aria-label="The window" width="${+width}" viewBox="0 0 ${+width} ${+height}">`,
      `<image data-picture="${idIn(this.pictures, picture.data, "picture")}" ${place(picture.bounds)}/>`,
      ...picture.erased.map(
        (area) => `<rect class="erased" ${place(area)}><title>Erased: a password</title></rect>`,
      ),
      ...outlined.map((area) => `<rect class="target" rx="3" ${place(area)}/>`),
      point ? `<circle class="target" cx="${point.x - x}" cy="${point.y - y}" r="7"/>` : "",
      "</svg></figure>",
    ].join("");
  }

  private outline({ elements }: View): string {
    return this.lines(firstLines(indentedLines(elements), OUTLINE_LINES));
  }
}

function idIn<Key>(ids: Map<Key, string>, key: Key, prefix: string): string {
  return ids.getOrInsert(key, `${prefix}-${ids.size}`);
}
