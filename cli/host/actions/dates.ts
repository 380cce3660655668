import { DesktopError } from "../../protocol/errors.ts";
import type { Node } from "../../protocol/model.ts";
import { type Item, itemsUnder } from "../../tree/items.ts";
import { confirmed } from "../input/effects.ts";
import { focusControl, sendKeys, textEvents } from "../input/keyboard.ts";
import type { Preparer } from "../input/preparer.ts";
import type { Facts, Steps } from "../input/steps.ts";
import { commitEdit } from "../input/text.ts";
import { badValue, spellItem, type Target } from "../targets/recheck.ts";

const UNITS = ["year", "month", "week", "day", "hour", "minute", "second", "dayPeriod"] as const;
type Unit = (typeof UNITS)[number];
type Values = Partial<Record<Unit, string>>;

/** WebKit may drop a key for a month that comes in the same instant as the one before. */
const KEY_PAUSE_MS = 5;

const FORMS = [
  { units: "year month day", example: "2031-12-25" },
  { units: "year month", example: "2031-12" },
  { units: "year week", example: "2031-W05" },
  { units: "hour minute", example: "17:30" },
  { units: "hour minute second", example: "17:30:00" },
  { units: "year month day hour minute", example: "2031-12-25T17:30" },
  { units: "year month day hour minute second", example: "2031-12-25T17:30:00" },
];

/** Each part of a date or time field, such as its day or its month, with what to type there. */
export type DateKeys = { item: Item; keys: string }[];

/** For an ISO date or time, in whichever order the field's language has its parts. Undefined for any other control. */
export async function keysForDate(target: Target, text: string): Promise<DateKeys | undefined> {
  const { window, item, node } = target;
  if (node.role !== "textField" || node.editable) return undefined;
  const inside = itemsUnder(item, (await window.tree({ root: node.ref, reach: "scrolled" })).nodes).slice(1);
  const parts = inside.filter((each) => each.node.role === "spinButton" || each.node.editable);
  if (parts.length < 2) return undefined;
  const units = parts.map(({ node }) => unitOf(node));
  const present = UNITS.filter((unit) => unit !== "dayPeriod" && units.includes(unit));
  const form = FORMS.find((each) => each.units === present.join(" "));
  if (!form || new Set([undefined, ...units]).size !== units.length + 1) {
    const message = `The parts of the ${spellItem(target.item)} cannot be told apart.`;
    throw new DesktopError("ACTION_UNSUPPORTED", message, "Click each part, and enter its digits with key.");
  }
  const values = valuesOf(text, present, form.example, units.includes("dayPeriod"));
  if (!values) throw badValue(target, `a value such as ${form.example}`);
  return parts.map((item, index) => ({ item, keys: values[units[index] as Unit] as string }));
}

export async function* enterDate(preparer: Preparer, target: Target, wanted: DateKeys): Steps {
  const confirmPart = ({ item, keys }: DateKeys[number]): Promise<Facts> =>
    confirmed({ ...target, node: item.node }, ({ value = "" }) =>
      /\d/.test(keys)
        ? (/\d/.test(value) ? Number(value) : monthNamed(value)) === Number(keys)
        : value.toUpperCase().startsWith(keys),
    );
  for (const part of wanted) {
    const { item, keys } = part;
    const { window } = yield* focusControl(preparer, { window: target.window, item, node: item.node });
    yield* sendKeys({ window }, textEvents(keys, 1), KEY_PAUSE_MS);
    // A move of the focus could overtake keys that a busy page has yet to read.
    await confirmPart(part);
  }
  yield* commitEdit(target);
  for (const part of wanted) await confirmPart(part);
  return { verified: true, after: (await target.window.describe(target.node)) ?? undefined };
}

/** From 1, for a name or its start in English or the system's language. NaN for any other text. */
function monthNamed(text: string): number {
  const start = text.toLowerCase().replace(/\.$/, "");
  const fits = (month: number, language?: string): boolean =>
    new Date(2000, month).toLocaleString(language, { month: "long" }).toLowerCase().startsWith(start);
  const month = [...Array(12).keys()].find((each) => start && (fits(each) || fits(each, "en")));
  return (month ?? Number.NaN) + 1;
}

/** By its range where the engine gives one, and else by its name, in English or the system's language. */
function unitOf({ name, range, role }: Node): Unit | undefined {
  if (role !== "spinButton" || range?.max === 2) return "dayPeriod";
  if (range && range.max > 999) return "year";
  if (range?.max === 31) return "day";
  if (range?.max === 53) return "week";
  const languages = [undefined, "en"].map(
    (language) => new Intl.DisplayNames(language, { type: "dateTimeField" }),
  );
  return UNITS.find((unit) =>
    languages.some((names) =>
      name.toLowerCase().startsWith(names.of(unit === "week" ? "weekOfYear" : unit)?.toLowerCase() ?? unit),
    ),
  );
}

/** A year has 53 weeks if it starts or ends on a Thursday. */
function hasWeek(year: number, week: number): boolean {
  const isLong = [new Date(year, 0, 1), new Date(year, 11, 31)].some((day) => day.getDay() === 4);
  return week >= 1 && week <= (isLong ? 53 : 52);
}

/** The keys for each unit. Undefined unless the text has the form of `example` and is a real date or time. */
function valuesOf(text: string, units: Unit[], example: string, hasPeriod: boolean): Values | undefined {
  const iso = text.trim().replace(" ", "T");
  if (iso.replace(/\d/g, "0") !== example.replace(/\d/g, "0")) return undefined;
  const digits = iso.split(/\D+/);
  const values: Values = Object.fromEntries(units.map((unit, index) => [unit, digits[index]]));
  const { year = "2000", month = "01", day = "01", hour = "00", minute = "00", second = "00" } = values;
  const whole = `${year}-${month}-${day}T${hour}:${minute}:${second}`;
  if (!new Date(`${whole}Z`).toJSON()?.startsWith(whole)) return undefined;
  if (values.week && !hasWeek(Number(year), Number(values.week))) return undefined;
  if (!hasPeriod) return values;
  return {
    ...values,
    hour: String(Number(hour) % 12 || 12).padStart(2, "0"),
    dayPeriod: Number(hour) < 12 ? "A" : "P",
  };
}
