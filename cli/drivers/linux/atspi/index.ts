import { DesktopError } from "../../../protocol/errors.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import type { Node, Process, Ref } from "../../../protocol/model.ts";
import { startTimeOf } from "../../../system/xdg/process.ts";
import { type Driver, type InWindow, type MayBlock, NotSent, type OnNode, type Tree } from "../../driver.ts";
import type { Accessible } from "./accessible.ts";
import * as changes from "./changes.ts";
import { Declined, Unanswered } from "./dbus/connection.ts";
import { elementAt, isMadeUpRow, ObjectElement, objectAt, runAt } from "./elements.ts";
import { FocusFinder } from "./focus.ts";
import { addSpans, blockingDialog, hitInPage } from "./pages.ts";
import { ancestry, findShowing, hasArea, type Placed } from "./place.ts";
import { Prefetcher } from "./prefetch.ts";
import { boundsOfWords } from "./prose.ts";
import { scrollIntoView } from "./scrolling.ts";
import { readText } from "./text.ts";
import { treelessFileDialog } from "./toolkits/gtk.ts";
import { ROOT_PATH } from "./vocabulary.ts";
import { type Element, walk } from "./walk.ts";
import { type ReadCache, WindowTree } from "./window-tree.ts";
import { listWindows } from "./windows.ts";

// biome-ignore format: a table
type Primitives =
  | "windows" | "tree" | "describe" | "focusedNode" | "countControls" | "hitTest" | "textBounds" | "blockingDialog" | "fileDialog" | "menuBar" | "text"
  | "perform" | "setText" | "insertText" | "commitEdit" | "setNumber" | "setSelection" | "choose" | "setSelected" | "focusNode" | "scrollIntoView";

/** An action that follows the check this closely goes by the check's reads. More would only make those older. */
const JUST_DESCRIBED_MS = 5;

export const isRunning = ({ pid, started }: Process): boolean => startTimeOf(pid) === started;

/** What outlasts a read. It says where to look first, and never what is there. */
export class Hints {
  readonly focus = new FocusFinder();
  readonly ofApps = new Prefetcher();
  readonly ofWindows = new Prefetcher();
  readonly ofElements = new Prefetcher();
}

/** The primitives that go through AT-SPI. `cacheNow` gives each read its cache. `onChanged` follows each change. */
export function accessibility(
  cacheNow: () => ReadCache,
  hints: Hints,
  onChanged: (windowId: number) => void,
): Pick<Driver, Primitives> {
  const justDescribed = new Map<Ref, ReadCache>();

  /** `usual` names a kind of read that is often repeated. */
  function inWindow<T>(
    request: InWindow,
    ifGone: T,
    work: (tree: WindowTree) => Promise<T>,
    { usual, cache = cacheNow() }: { usual?: { among: Prefetcher; kind: string }; cache?: ReadCache } = {},
  ): Promise<T> {
    const read = async (): Promise<T> => {
      const tree = await WindowTree.of(cache, request);
      return tree ? work(tree) : ifGone;
    };
    return reading(request.app, () => usual?.among.during(usual.kind, cache.objects.calls, read) ?? read());
  }

  const aboutElement = (ref: Ref) => ({ usual: { among: hints.ofElements, kind: ref } });

  async function change(
    request: OnNode & MayBlock,
    prepare: (target: Placed, tree: WindowTree) => Promise<changes.Send>,
    cache?: ReadCache,
  ) {
    const ready = async (tree: WindowTree) => {
      const target = await objectAt(tree, request.ref);
      if (!target) return undefined;
      target.object.peer.windowIds = tree.windowIds;
      return prepare(target, tree);
    };
    const how = cache ? { cache } : { ...aboutElement(request.ref), cache: cacheNow().anew() };
    const send = await inWindow(request, undefined, ready, how).catch((error: unknown) => {
      throw error instanceof DesktopError ? new NotSent(error.code, error.message, error.hint) : error;
    });
    justDescribed.clear();
    if (!send) throw gone();
    request.onSent?.();
    await send().catch((error: unknown) => {
      // An app that quits on a click may end before it answers.
      if (error instanceof Unanswered || error instanceof Declined) throw failed(error);
      throw error;
    });
    onChanged(request.window.id);
  }

  return {
    windows(app) {
      const cache = cacheNow();
      const objects = cache.objects.anew();
      const list = () => {
        const applications = cache.members().then((members) => {
          const own = members.filter(({ pid }) => pid === app.pid);
          return Promise.all(own.map(({ name }) => objects.byRef(name + ROOT_PATH)));
        });
        return listWindows(app.pid, applications, cache.display, cache.wayland);
      };
      return reading(app, () => hints.ofApps.during(`${app.pid} ${app.started}`, objects.calls, list));
    },

    tree(query) {
      const read = async (tree: WindowTree): Promise<Tree> => {
        if (query.priority === "background") tree.objects.calls.isInBackground = true;
        const root = await elementAt(tree, query.root);
        const found = root ? await walk(root, query) : { nodes: [] };
        if (query.detail === "full" && query.reach !== "showing") await addSpans(found.nodes, tree.objects);
        return found;
      };
      const kind = `${query.root} ${query.reach} ${query.detail}`;
      const isOfWindow = query.root === query.window.ref && !query.priority;
      const among = isOfWindow ? hints.ofWindows : query.priority === "urgent" && hints.ofElements;
      // A read with a priority of its own must not pass it on to others.
      const cache = query.priority && cacheNow().anew();
      return inWindow(query, { nodes: [] }, read, { usual: among ? { among, kind } : undefined, cache });
    },

    async describe(request) {
      const { refs } = request;
      const read = (tree: WindowTree): Promise<(Node | null)[]> =>
        Promise.all(refs.map(async (ref) => (await elementAt(tree, ref))?.node("full") ?? null));
      const [only] = refs.length === 1 ? refs : [];
      const none = refs.map(() => null);
      if (!only) return inWindow(request, none, read);
      const cache = cacheNow();
      const nodes = await inWindow(request, none, read, { ...aboutElement(only), cache });
      justDescribed.set(only, cache);
      setTimeout(() => justDescribed.delete(only), JUST_DESCRIBED_MS).unref();
      return nodes;
    },

    focusedNode: (request) => inWindow(request, null, (tree) => hints.focus.find(tree, request.inView)),

    countControls: (request) =>
      inWindow(request, undefined, async (tree) => {
        const area = await objectAt(tree, request.ref);
        return area?.toolkit.countControls?.(area.object, request.label);
      }),

    hitTest: (request) =>
      inWindow(request, [], async (tree) => {
        const target = request.target ? await objectAt(tree, request.target) : undefined;
        const hit = target && (await hitInPage(tree, target, request.at));
        const chain: Element[] = [...ancestry(hit)].map((each) => new ObjectElement(each));
        // A run of text has no object, so the page answers with what holds it.
        const run = hit && hit === target && request.target && (await elementAt(tree, request.target));
        if (run && run.ref !== chain[0]?.ref) chain.unshift(run);
        return Promise.all(chain.map((each) => each.node("names")));
      }),

    textBounds: (request) =>
      inWindow(request, undefined, async (tree) => {
        const element = await elementAt(tree, request.ref);
        return element instanceof ObjectElement ? boundsOfWords(element.placed) : undefined;
      }),

    blockingDialog: (request) =>
      inWindow(request, null, async (tree) => {
        const target = await objectAt(tree, request.ref);
        const dialog = target && (await blockingDialog(tree, target));
        return dialog ? new ObjectElement(dialog).node("names") : null;
      }),

    async fileDialog(request) {
      const { id, treeless } = request.window;
      if (treeless) return treelessFileDialog(await cacheNow().display.roleOf(id));
      return inWindow(
        request,
        null,
        async ({ root }) => (await root.toolkit.fileDialog?.(root.object)) ?? null,
      );
    },

    menuBar: (request) =>
      inWindow(request, null, async ({ root }) => {
        // LibreOffice keeps a second menu bar, of no height, whose items leave the keyboard grabbed.
        const topOf = async (object: Accessible): Promise<number> => {
          const extents = (await object.role()) === "menu bar" ? await object.extents() : undefined;
          return hasArea(extents) ? extents.y : Infinity;
        };
        const bar = await findShowing([root.object], async (object) => (await topOf(object)) < Infinity);
        if (!bar) return null;
        // A second bar below the first holds some plug-in's menus.
        const beside = [bar, ...((await (await bar.parent())?.fewChildren()) ?? [])];
        const tops = await Promise.all(
          beside.map(async (each) => ((await each.toolkit.isShowing(each)) ? topOf(each) : Infinity)),
        );
        return (beside[tops.indexOf(Math.min(...tops))] ?? bar).ref;
      }),

    text: (request) =>
      inWindow(request, null, async (tree) => {
        const run = await runAt(tree, request.ref);
        if (run)
          return { text: run.text.slice(0, request.maxLength), cut: run.text.length > request.maxLength };
        const target = isMadeUpRow(request.ref) ? undefined : await objectAt(tree, request.ref);
        return target ? readText(target.object, request.maxLength) : null;
      }),

    perform: (request) =>
      change(request, (target) => changes.perform(target, request.action), justDescribed.get(request.ref)),
    setText: (request) => change(request, (target) => changes.setText(target, request.text)),
    insertText: (request) => change(request, (target) => changes.insertText(target, request.text)),
    commitEdit: (request) => change(request, changes.commitEdit),
    setNumber: (request) => change(request, (target) => changes.setNumber(target, request.value)),
    setSelection: (request) => change(request, (target) => changes.setSelection(target, request.range)),
    focusNode: (request) => change(request, changes.focus),
    choose: (request) =>
      change(request, async (chooser, tree) => {
        const item = await objectAt(tree, request.item);
        if (!item) throw gone();
        return changes.choose(chooser, item);
      }),
    setSelected: (request) =>
      change(request, async (table, tree) => {
        const item = await objectAt(tree, request.item);
        if (!item) throw gone();
        return changes.setSelected(table, item, request.selected);
      }),
    scrollIntoView: (request) =>
      change(request, (target) =>
        scrollIntoView(
          target,
          () => WindowTree.of(cacheNow(), request).then((tree) => tree && objectAt(tree, request.ref)),
          request.align,
        ),
      ),
  };
}

/** Runs a read of one generation of a process, and puts the bus's failures in our terms. */
async function reading<T>(app: Process, read: () => Promise<T>): Promise<T> {
  const ended = () =>
    new DesktopError("APP_NOT_FOUND", "The app is no longer running.", "See what runs with: desktop apps");
  if (!isRunning(app)) throw ended();
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (error.reason === "closed") throw ended();
    const message = `The app has not answered for ${LIMITS.silenceMs / 1000} s.`;
    throw new DesktopError(
      "APP_UNRESPONSIVE",
      message,
      "It is busy or suspended. Try again once it responds.",
    );
  }
}

function gone(): NotSent {
  return new NotSent(
    "ELEMENT_NOT_FOUND",
    "The element is gone.",
    "Observe the app to see what it shows now.",
  );
}

function failed(error: Unanswered | Declined): DesktopError {
  const what = error instanceof Declined ? "The app answered with an error" : "The app did not answer";
  return new DesktopError(
    "DESKTOP_ACTION_FAILED",
    `${what}: ${error.message}.`,
    "Observe it to see what happened.",
  );
}
