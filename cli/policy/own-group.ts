import { lstatSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Document, isMap, isNode, isScalar, isSeq, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { DesktopError } from "../protocol/errors.ts";
import { fileFault } from "../system/failures.ts";
import { tryLock } from "../system/file-lock.ts";
import { groupFolders } from "../system/paths.ts";
import { quote } from "../tree/spelling.ts";
import { effectOf, idOf, parseGroup, readGroupText } from "./group-file.ts";

const LOCK_WAIT_MS = 10_000;

export function ownGroupFile(): string {
  return join(groupFolders()[0], "desktop.yaml");
}

/** Changes the `allow:` list of our own group file, and keeps its comments and other rules. */
export async function editOwnGroup({ add, remove }: { add: string[]; remove: string[] }): Promise<void> {
  const bad = add.find((id) => !/^[^\p{C}()*]{1,256}$/u.test(id) || id !== id.trim());
  if (bad !== undefined) {
    throw new DesktopError(
      "USAGE",
      `${quote(bad)} is no app id.`,
      "Name one app: there are no wildcards. See: desktop apps",
    );
  }
  const own = ownGroupFile();
  const unlock = await lock(join(groupFolders()[0], ".desktop.lock"));
  try {
    // A link, as dotfile managers make them, stays one.
    const file = lstatSync(own, { throwIfNoEntry: false }) ? realpathSync(own) : own;
    const status = statSync(file, { throwIfNoEntry: false });
    if (status && !status.isFile()) throw new Error("it is not a regular file");
    const document = parseGroup(status ? readGroupText(file) : "");
    const list = allowList(document);
    const wasRemoved = removeRules(list, new Set(remove.map((id) => id.toLowerCase())));
    if (!addRules(list, add) && !wasRemoved) return;
    list.flow = false;
    const mode = status?.mode ?? 0o600;
    writeFileSync(`${file}.new`, document.toString({ lineWidth: 0 }), { mode, flush: true });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new DesktopError(
      "POLICY_UNREADABLE",
      `Cannot change ${own}: ${fileFault(error)}.`,
      "Correct or remove that file.",
    );
  } finally {
    unlock();
  }
}

const idAt = (item: unknown): string => (isScalar(item) && idOf(item.value)?.toLowerCase()) || "";
const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join("\n") || undefined;

/** The comments of a rule that goes move to the next rule, or to the end of the list. */
function removeRules(list: YAMLSeq, ids: Set<string>): boolean {
  const count = list.items.length;
  let comments: string | undefined;
  list.items = list.items.filter((item) => {
    if (!isNode(item)) return true;
    const stays = !ids.has(idAt(item));
    if (stays) item.commentBefore = joined(comments, item.commentBefore);
    comments = stays ? undefined : joined(comments, item.commentBefore, item.comment);
    return stays;
  });
  if (list.items.length > 0) list.comment = joined(comments, list.comment);
  else list.commentBefore = joined(list.commentBefore, comments);
  return list.items.length < count;
}

function addRules(list: YAMLSeq, ids: string[]): boolean {
  const count = list.items.length;
  for (const id of ids) {
    if (list.items.some((item) => idAt(item) === id.toLowerCase())) continue;
    // Double quotes in a block list are the one form that other readers of these files take.
    list.items.push(Object.assign(new Scalar(`Computer(${id})`), { type: Scalar.QUOTE_DOUBLE }));
  }
  return list.items.length > count;
}

function allowList(document: Document): YAMLSeq {
  const { contents } = document;
  if (!isMap(contents) && document.toJS() !== null) throw new Error("it is not a mapping");
  const group = isMap(contents)
    ? contents
    : Object.assign(new YAMLMap(), { commentBefore: joined(contents?.commentBefore, contents?.comment) });
  document.contents = group;
  const pair = group.items.find(({ key }) => effectOf(key) === "allow");
  if (isSeq(pair?.value)) return pair.value;
  // An empty `allow:`, or one that takes its rules from an anchor.
  const rules: unknown = document.toJS()[String(pair?.key ?? "allow")] ?? [];
  if (!Array.isArray(rules)) throw new Error("allow: is not a list");
  const list = new YAMLSeq();
  list.items = rules.map((rule) => document.createNode(rule));
  if (isNode(pair?.value)) list.commentBefore = joined(pair.value.commentBefore, pair.value.comment);
  if (pair) pair.value = list;
  else group.set("allow", list);
  return list;
}

async function lock(path: string): Promise<() => void> {
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await Bun.sleep(10)) {
    const unlock = tryLock(path);
    if (unlock) return unlock;
  }
  throw new DesktopError("POLICY_UNREADABLE", `Another process holds ${path}.`, "Try again.");
}
