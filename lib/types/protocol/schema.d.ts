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
} & {
    -readonly [K in keyof Optional]?: Infer<Optional[K]>;
};
type Keywords = Omit<Schema, "admits">;
export declare const boolean: Schema<boolean>;
export declare function string(minLength: number, maxLength: number, more?: Keywords): Schema<string>;
export declare function integer(minimum: number, maximum: number): Schema<number>;
export declare function number(range: Keywords & {
    title: string;
}): Schema<number>;
export declare function choice<const T extends readonly string[]>(values: T): Schema<T[number]>;
export declare function list<T>(items: Schema<T>, minItems: number, maxItems: number, more?: Keywords): Schema<T[]>;
export declare function object<Required extends Fields, Optional extends Fields = Record<never, Schema>>(required: Required, optional?: Optional): Schema<Shape<Required, Optional>>;
export declare function either<const S extends Schema[]>(title: string, ...anyOf: S): Schema<Infer<S[number]>>;
export declare function described<T>(description: string, schema: Schema<T>): Schema<T>;
export declare function isRecord(value: unknown): value is Record<string, unknown>;
/** Says what is wrong with `value`, never quoting it: it may be a secret. */
export declare function faultIn(value: unknown, schema: Schema, name: string): string | undefined;
export {};
