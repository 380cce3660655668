import { Variant } from "dbus-native";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Ref } from "../../../protocol/model.ts";
import type { Point, Rect } from "../../../protocol/results.ts";
import type { Bus } from "./bus.ts";
import type { Call } from "./dbus/connection.ts";
import { type Peer, unlessDeclined } from "./peer.ts";
import { ReadCalls } from "./prefetch.ts";
import type { Toolkit } from "./toolkits/toolkit.ts";
import { type NativeRole, NULL_PATH, nativeRoleOf, RELATIONS, States } from "./vocabulary.ts";

type Address = [busName: string, path: string];

// biome-ignore format: a table
type Interface =
  | "Accessible" | "Action" | "Collection" | "Component" | "Document" | "EditableText" | "Hyperlink" | "Hypertext"
  | "Selection" | "Table" | "TableCell" | "Text" | "Value";

interface Properties {
  Name: string;
  Description: string;
  AccessibleId: string;
  ChildCount: number;
  Parent: Address;
}

const PROPERTIES = "org.freedesktop.DBus.Properties";
const SCREEN_COORDINATES = 0;
const WINDOW_COORDINATES = 1;
const MATCH_ALL = 1;
const MATCH_ANY = 2;
const IN_TREE_ORDER = 1;
const FEW_CHILDREN = 100;
/** GTK3 places at -2³¹ whatever is not on screen. */
const NOWHERE = -1_000_000_000;

const first = <T>(body: unknown[]): T => body[0] as T;

/** The objects that one request has met. Each fact is asked once per request and never kept beyond it. */
export class Objects {
  readonly calls = new ReadCalls();
  private readonly met = new Map<Ref, Accessible>();

  constructor(private readonly bus: Bus) {}

  anew(): Objects {
    return new Objects(this.bus);
  }

  async byRef(ref: Ref): Promise<Accessible> {
    const pathStart = ref.indexOf("/");
    return this.of(await this.bus.peer(ref.slice(0, pathStart)), ref.slice(pathStart));
  }

  /** Its process may go by a well-known name, while refs hold unique ones. */
  async inOtherProcess(name: string, path: string): Promise<Accessible> {
    return this.byRef((name.startsWith(":") ? name : await this.bus.ownerOf(name)) + path);
  }

  of(peer: Peer, path: string): Accessible {
    const ref = peer.name + path;
    return this.met.getOrInsertComputed(ref, () => new Accessible(this, peer, path, ref));
  }
}

/** One AT-SPI object. What it declines to answer, because it is gone or lacks the interface, is undefined. */
export class Accessible {
  readonly toolkit: Toolkit;
  private knownStates?: Promise<States | undefined>;
  private knownRole?: Promise<NativeRole>;
  private knownExtents?: Promise<Rect | undefined>;
  private knownInterfaces?: Promise<string[] | undefined>;
  private knownAttributes?: Promise<Record<string, string>>;
  private knownRelations?: Promise<[number, Address[]][] | undefined>;
  private knownChildren?: Promise<Accessible[]>;
  private readonly knownActions: Promise<string>[] = [];
  private allProperties?: Promise<Partial<Properties> | undefined>;
  private readonly knownProperties: Partial<Record<keyof Properties, Promise<unknown>>> = {};

  constructor(
    private readonly objects: Objects,
    readonly peer: Peer,
    readonly path: string,
    readonly ref: Ref,
  ) {
    this.toolkit = peer.toolkit;
  }

  /** The same object with nothing remembered, to see what a change did. */
  afresh(): Accessible {
    return new Accessible(this.objects, this.peer, this.path, this.ref);
  }

  /** As `afresh`, and nothing is remembered of the objects that it leads to either. */
  inNewRequest(): Accessible {
    return this.objects.anew().of(this.peer, this.path);
  }

  /** Another object of the same app, which need not exist. */
  sibling(path: string): Accessible {
    return this.objects.of(this.peer, path);
  }

  ask<T>(face: Interface, member: string, signature?: string, ...body: unknown[]): Promise<T | undefined> {
    return this.send(this.call(face, member, signature, body));
  }

  /** For a method with several results. */
  askAll<Body extends unknown[]>(face: Interface, member: string, signature?: string, ...body: unknown[]) {
    return this.peer.reads.call<Body>(this.call(face, member, signature, body)).catch(unlessDeclined);
  }

  async askFor(face: Interface, member: string, signature: string, ...body: unknown[]) {
    return this.resolve(await this.ask<Address>(face, member, signature, ...body));
  }

  get<T>(face: Interface, property: string): Promise<T | undefined> {
    return this.send(this.propertyCall("Get", "ss", [`org.a11y.atspi.${face}`, property]));
  }

  /** Calls a method that changes something. Rejects if the app declines. */
  change(face: Interface, member: string, signature?: string, ...body: unknown[]): Promise<boolean> {
    return this.peer.act(this.call(face, member, signature, body)).then(([done]) => done !== false);
  }

  /** Undefined once the object is gone. */
  states(): Promise<States | undefined> {
    this.knownStates ??= this.ask<number[]>("Accessible", "GetState").then(
      (words) => words && States.ofLiving(words),
    );
    return this.knownStates;
  }

  role(): Promise<NativeRole> {
    this.knownRole ??= this.ask<number>("Accessible", "GetRole").then((number) => nativeRoleOf(number ?? 0));
    return this.knownRole;
  }

  /** In the toolkit's own coordinates. Undefined where it gives no position. */
  extents(): Promise<Rect | undefined> {
    this.knownExtents ??= this.ask<number[]>("Component", "GetExtents", "u", this.coordinates).then(
      ([x = NOWHERE, y = NOWHERE, width = 0, height = 0] = []) =>
        x > NOWHERE && y > NOWHERE && width >= 0 ? { x, y, width, height } : undefined,
    );
    return this.knownExtents;
  }

  at({ x, y }: Point): Promise<Accessible | undefined> {
    const body = [Math.round(x), Math.round(y), this.coordinates];
    return this.askFor("Component", "GetAccessibleAtPoint", "iiu", ...body);
  }

  async contains({ x, y }: Point): Promise<boolean> {
    return (await this.ask<boolean>("Component", "Contains", "iiu", x, y, this.coordinates)) ?? true;
  }

  async name(): Promise<string> {
    return this.clean((await this.property("Name")) ?? "");
  }

  async childCount(): Promise<number> {
    return (await this.property("ChildCount")) ?? 0;
  }

  async parent(): Promise<Accessible | undefined> {
    return this.resolve(await this.property("Parent"));
  }

  async index(): Promise<number> {
    return (await this.ask<number>("Accessible", "GetIndexInParent")) ?? -1;
  }

  /** Check `childCount` first: a spreadsheet claims 2³¹ − 1 children and would try to list them. */
  children(): Promise<Accessible[]> {
    this.knownChildren ??= this.ask<Address[]>("Accessible", "GetChildren").then(async (all) => {
      // A socket, which holds content from another process, gives its one child only by number.
      const isSocket = all?.length === 0 && (await this.states())?.isEmpty;
      return isSocket ? [await this.childAt(0)].filter((child) => child !== undefined) : this.resolveAll(all);
    });
    return this.knownChildren;
  }

  /** The children of anything but a long list. */
  async fewChildren(): Promise<Accessible[]> {
    const count = await this.childCount();
    return count > 0 && count <= FEW_CHILDREN ? this.children() : [];
  }

  /** Its first `length` characters. Not every toolkit takes -1 for the end. */
  async text(length = LIMITS.valueLength + 1): Promise<string | undefined> {
    const count = this.toolkit.clampsTextRange ? length : await this.get<number>("Text", "CharacterCount");
    if (count === undefined) return undefined;
    const text = count > 0 ? await this.ask<string>("Text", "GetText", "ii", 0, Math.min(count, length)) : "";
    return text && this.clean(text);
  }

  /** The current value, the least and the greatest. */
  numbers(): Promise<(number | undefined)[]> {
    return Promise.all(
      ["Current", "Minimum", "Maximum"].map((key) => this.get<number>("Value", `${key}Value`)),
    );
  }

  setNumber(value: number): Promise<unknown> {
    const body = ["org.a11y.atspi.Value", "CurrentValue", new Variant("d", value)];
    return this.peer.act(this.propertyCall("Set", "ssv", body));
  }

  async actionCount(): Promise<number> {
    return (await this.get<number>("Action", "NActions")) ?? 0;
  }

  async keyBinding(): Promise<string> {
    return (await this.ask<string>("Action", "GetKeyBinding", "i", 0)) ?? "";
  }

  /** All below it with one of these roles, or the first `most`, found by the app in one call. */
  async descendantsWith(roleBits: number[], most = 0): Promise<Accessible[] | undefined> {
    const rule = [[], MATCH_ALL, {}, MATCH_ALL, roleBits, MATCH_ANY, [], MATCH_ALL, false];
    const body = [rule, IN_TREE_ORDER, most, true];
    const found = await this.ask<Address[]>("Collection", "GetMatches", "(aiia{ss}iaiiasib)uib", ...body);
    return found && this.resolveAll(found);
  }

  childAt(index: number): Promise<Accessible | undefined> {
    return this.askFor("Accessible", "GetChildAtIndex", "i", index);
  }

  /** ATK apps print a critical warning when a method of an interface that they lack is called. */
  async implements(face: Interface): Promise<boolean> {
    this.knownInterfaces ??= this.ask<string[]>("Accessible", "GetInterfaces");
    return (await this.knownInterfaces)?.includes(`org.a11y.atspi.${face}`) ?? false;
  }

  /** `GetActions` gives translated names, and in Chromium empty ones. */
  actionName(index: number): Promise<string> {
    this.knownActions[index] ??= this.ask<string>("Action", "GetName", "i", index).then((name) => name ?? "");
    return this.knownActions[index];
  }

  attributes(): Promise<Record<string, string>> {
    this.knownAttributes ??= this.ask<Record<string, string>>("Accessible", "GetAttributes").then(
      (all) => all ?? {},
    );
    return this.knownAttributes;
  }

  async related(relation: keyof typeof RELATIONS): Promise<Accessible[]> {
    this.knownRelations ??= this.ask("Accessible", "GetRelationSet");
    const sets = (await this.knownRelations)?.filter(([type]) => type === RELATIONS[relation]);
    return this.resolveAll(sets?.flatMap(([, targets]) => targets));
  }

  property<K extends keyof Properties>(key: K): Promise<Properties[K] | undefined> {
    if (!this.toolkit.answersGetAll) return this.singleProperty(key);
    this.allProperties ??= this.send(this.propertyCall("GetAll", "s", ["org.a11y.atspi.Accessible"]));
    return this.allProperties.then((all) => (all ? all[key] : this.singleProperty(key)));
  }

  private singleProperty<K extends keyof Properties>(key: K): Promise<Properties[K] | undefined> {
    this.knownProperties[key] ??= this.get("Accessible", key);
    return this.knownProperties[key] as Promise<Properties[K] | undefined>;
  }

  private clean(text: string): string {
    return this.toolkit.cleanText?.(text) ?? text;
  }

  private get coordinates(): number {
    return this.toolkit.measuresFromWindow ? WINDOW_COORDINATES : SCREEN_COORDINATES;
  }

  private send<T>(call: Call): Promise<T | undefined> {
    return this.objects.calls.ask(this.peer, call).then(first<T>, unlessDeclined);
  }

  private call(face: Interface, member: string, signature: string | undefined, body: unknown[]): Call {
    const { path, peer } = this;
    return { destination: peer.name, path, interface: `org.a11y.atspi.${face}`, member, signature, body };
  }

  private propertyCall(member: string, signature: string, body: unknown[]): Call {
    return { destination: this.peer.name, path: this.path, interface: PROPERTIES, member, signature, body };
  }

  private resolve(address?: Address): Accessible | undefined | Promise<Accessible | undefined> {
    if (!address?.[0] || address[1] === NULL_PATH) return undefined;
    const [name, path] = address;
    this.toolkit.noteObject?.(path);
    if (name === this.peer.name) return this.objects.of(this.peer, path);
    // Content embedded from another process may die without taking the window with it.
    return this.objects.inOtherProcess(name, path).catch(() => undefined);
  }

  private async resolveAll(addresses: Address[] = []): Promise<Accessible[]> {
    const objects = await Promise.all(addresses.map((address) => this.resolve(address)));
    return objects.filter((object) => object !== undefined);
  }
}
