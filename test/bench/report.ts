import { figure } from "./rounds.ts";

/** Collects rows under headings, and prints them as the Markdown tables of docs/benchmarks.md. */
export class Report {
  #tables = new Map();

  add(heading, row) {
    this.#tables.set(heading, [...(this.#tables.get(heading) ?? []), row]);
    console.error(`    ${Object.values(row).join(" | ")}`);
  }

  print() {
    const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
    for (const [heading, rows] of this.#tables) {
      const columns = [...new Set(rows.flatMap(Object.keys))];
      console.log(`\n## ${heading}\n`);
      line(columns);
      line(columns.map(() => "---"));
      for (const row of rows) line(columns.map((column) => row[column] ?? ""));
    }
  }
}

export function atLeast(ratio, target) {
  const verdict = target && `${target}×${ratio >= target ? "" : ", **missed**"}`;
  return { ratio: `${figure(ratio)}×`, target: verdict };
}

export function atMost(ratio, target) {
  return {
    ratio: `${ratio.toFixed(2)}×`,
    target: `at most ${target}×${ratio <= target ? "" : ", **missed**"}`,
  };
}
