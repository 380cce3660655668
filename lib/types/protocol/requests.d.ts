import { type dragEnd, narrowing, type place, type query } from "./fields.ts";
import { OPERATIONS } from "./operations.ts";
import { type Infer, type Schema, type Shape } from "./schema.ts";
type Table = typeof OPERATIONS;
type None = Record<never, Schema>;
export type Op = keyof Table;
export type ActionOp = {
    [O in Op]: Table[O]["kind"] extends "action" ? O : never;
}[Op];
export type Request<O extends Op = Op> = {
    [K in O]: {
        op: K;
    } & Shape<Table[K]["required"], Table[K]["optional"]> & Shape<None, typeof narrowing>;
}[O];
export type Query = Shape<None, typeof query>;
export type Place = Shape<None, typeof place>;
export type DragEnd = Infer<typeof dragEnd>;
export declare function isActionOp(op: unknown): op is ActionOp;
export declare const watchesUser: (op: Op) => boolean;
/** Returns `value` as a request, or throws `INVALID_REQUEST` naming the field at fault. */
export declare function parseRequest(value: unknown): Request;
export declare const isValidText: (text: string) => boolean;
export declare function placeOf(end: DragEnd): Place;
export {};
