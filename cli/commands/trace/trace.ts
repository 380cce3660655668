import { LIMITS } from "../../protocol/limits.ts";
import { Passwords } from "./passwords.ts";
import type { Report, View } from "./report.ts";
import { hasFailed, type Step, stepOf } from "./step.ts";

export type NumberedStep = Step & { number: number };
export type FinishedTrace = Awaited<ReturnType<Trace["finish"]>>;

/** The steps of one run. Past a limit the oldest go, since a failure is usually at the end. */
export class Trace {
  private readonly startedAt = Date.now();
  private readonly passwords = new Passwords();
  private readonly steps = new Map<string, Step>();
  private count = 0;
  /** By a hash of their content, least recently used first. One step's "after" is often the next one's "before". */
  private readonly views = new Map<string, { view: View; bytes: number }>();
  private viewBytes = 0;
  private isFinished = false;
  private adding = Promise.resolve();

  constructor(private readonly title: string) {}

  /** Takes reports one at a time. One that cannot be read leaves the rest of the trace whole. */
  add(line: string): Promise<void> {
    if (!this.isFinished) this.adding = this.adding.then(() => this.take(JSON.parse(line))).catch(() => {});
    return this.adding;
  }

  private async take(report: Report): Promise<void> {
    this.passwords.learnFrom(report);
    const step = stepOf(report);
    for (const figure of step.figures) figure.view = await this.keep(figure.view);
    // In the order of ending, since the commands of a pipeline start in any order.
    if (!this.steps.delete(report.id)) this.count++;
    this.steps.set(report.id, step);
    const [oldest] = this.steps.keys();
    if (oldest && this.steps.size > LIMITS.traceSteps) this.steps.delete(oldest);
  }

  /**
   * `skipped` counts the steps that were over the limit, and `failed` is the one to open at. All text must go
   * through `hidePasswords`.
   */
  async finish(exitCode: number) {
    this.isFinished = true;
    await this.adding;
    const { title, startedAt, passwords } = this;
    const ms = Date.now() - startedAt;
    // A window may have shown a password before it was known as one.
    for (const { view } of this.views.values()) await passwords.eraseFrom(view);
    const skipped = this.count - this.steps.size;
    const steps = [...this.steps.values()].map((step, index) => ({ ...step, number: skipped + index + 1 }));
    const failed = exitCode === 0 ? steps.find(hasFailed) : steps.findLast(hasFailed);
    return { title, startedAt, ms, exitCode, steps, skipped, failed, hidePasswords: passwords.hide };
  }

  private async keep(view: View): Promise<View> {
    const json = JSON.stringify(view);
    const key = Bun.SHA256.hash(json, "base64");
    const kept = this.views.get(key) ?? { view, bytes: json.length };
    if (!this.views.delete(key)) {
      await this.passwords.eraseFrom(view);
      this.viewBytes += kept.bytes;
    }
    this.views.set(key, kept);
    for (const [oldKey, old] of this.views) {
      if (this.viewBytes <= LIMITS.traceViewBytes) break;
      Object.assign(old.view, {
        elements: [],
        picture: undefined,
        whyNoPicture: "It made room for later ones.",
      });
      this.viewBytes -= old.bytes;
      this.views.delete(oldKey);
    }
    return kept.view;
  }
}
