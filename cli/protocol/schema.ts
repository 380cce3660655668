/** The part of JSON Schema that requests use, carrying the type of the values that it admits. */
export interface Schema<T = unknown> {
  type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
  description?: string;
  enum?: readonly string[];
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Fields;
  required?: string[];
  additionalProperties?: false;
  anyOf?: Schema[];
  /** What a value must be, in words. It finishes "… must be". */
  title?: string;
  /** Never set: it only holds the type. */
  readonly admits?: T;
}

export type Fields = Record<string, Schema>;
export type Infer<S> = S extends Schema<infer T> ? T : never;
export type Shape<Required, Optional> = {
  -readonly [K in keyof Required]: Infer<Required[K]>;
} & { -readonly [K in keyof Optional]?: Infer<Optional[K]> };

type Keywords = Omit<Schema, "admits">;

export const boolean: Schema<boolean> = { type: "boolean", title: "true or false" };

export function string(minLength: number, maxLength: number, more?: Keywords): Schema<string> {
  const title = `text of ${minLength} to ${maxLength} characters`;
  return { type: "string", minLength, maxLength, title, ...more };
}

export function integer(minimum: number, maximum: number): Schema<number> {
  return { type: "integer", minimum, maximum, title: `a whole number from ${minimum} to ${maximum}` };
}

export function number(range: Keywords & { title: string }): Schema<number> {
  return { type: "number", ...range };
}

export function choice<const T extends readonly string[]>(values: T): Schema<T[number]> {
  return { type: "string", enum: values, title: `one of ${values.join(", ")}` };
}

export function list<T>(items: Schema<T>, minItems: number, maxItems: number, more?: Keywords): Schema<T[]> {
  const title = `a list of ${minItems} to ${maxItems}${more?.uniqueItems ? " different" : ""} items`;
  return { type: "array", items, minItems, maxItems, title, ...more };
}

export function object<Required extends Fields, Optional extends Fields = Record<never, Schema>>(
  required: Required,
  optional?: Optional,
): Schema<Shape<Required, Optional>> {
  return {
    type: "object",
    title: "an object",
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  };
}

export function either<const S extends Schema[]>(title: string, ...anyOf: S): Schema<Infer<S[number]>> {
  return { title, anyOf };
}

export function described<T>(description: string, schema: Schema<T>): Schema<T> {
  return { ...schema, description };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Says what is wrong with `value`, never quoting it: it may be a secret. */
export function faultIn(value: unknown, schema: Schema, name: string): string | undefined {
  if (schema.type === "object" && isRecord(value)) return faultInObject(value, schema, name);
  if (!fits(value, schema)) return `${name} must be ${schema.title}`;
  const { items } = schema;
  if (!items || !Array.isArray(value)) return undefined;
  return value.map((item, index) => faultIn(item, items, `${name}[${index}]`)).find(Boolean);
}

function faultInObject(value: Record<string, unknown>, schema: Schema, name: string): string | undefined {
  const { properties = {}, required = [] } = schema;
  const missing = required.find((key) => value[key] === undefined);
  if (missing) return `${name} needs ${missing}`;
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined) continue;
    const known = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!known) return `${name} has no field ${JSON.stringify(key.slice(0, 64))}`;
    const fault = faultIn(field, known, `${name}.${key}`);
    if (fault) return fault;
  }
  return undefined;
}

function fits(value: unknown, schema: Schema): boolean {
  const within = (size: number, least = -Infinity, most = Infinity): boolean => size >= least && size <= most;
  if (schema.anyOf) return schema.anyOf.some((option) => !faultIn(value, option, ""));
  switch (schema.type) {
    case "string":
      return (
        typeof value === "string" &&
        within(value.length, schema.minLength, schema.maxLength) &&
        (schema.enum?.includes(value) ?? true) &&
        (!schema.pattern || new RegExp(schema.pattern).test(value))
      );
    case "integer":
    case "number":
      return (
        typeof value === "number" &&
        (schema.type === "number" || Number.isInteger(value)) &&
        within(value, schema.minimum, schema.maximum) &&
        value > (schema.exclusiveMinimum ?? -Infinity) &&
        value < (schema.exclusiveMaximum ?? Infinity)
      );
    case "array":
      return (
        Array.isArray(value) &&
        within(value.length, schema.minItems, schema.maxItems) &&
        (!schema.uniqueItems || new Set(value).size === value.length)
      );
    default:
      return schema.type === "boolean" && typeof value === "boolean";
  }
}
