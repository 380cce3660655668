import { lstatSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Document, isMap, isScalar, isSeq, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { DesktopError } from "../protocol/errors.ts";
import { tryLock } from "../system/file-lock.ts";
import { groupFolders } from "../system/paths.ts";
import { quote } from "../tree/spelling.ts";
import { effectOf, idOf, parseGroup, readGroupText, rulesIn } from "./group-file.ts";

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
  const file = ownGroupFile();
  const unlock = await lock(join(groupFolders()[0], ".desktop.lock"));
  try {
    const document = openGroup(file);
    const dropped = new Set([...remove, ...add].map((id) => id.toLowerCase()));
    const list = allowList(document);
    const idAt = (item: unknown): string => (isScalar(item) && idOf(item.value)?.toLowerCase()) || "";
    const kept = new Set(add.map((id) => id.toLowerCase())).intersection(new Set(list.items.map(idAt)));
    list.items = list.items.filter((item) => !dropped.has(idAt(item)) || kept.has(idAt(item)));
    // Double quotes in a block list are the one form that other readers of these files take.
    for (const id of new Set(add.filter((added) => !kept.has(added.toLowerCase())))) {
      list.items.push(Object.assign(new Scalar(`Computer(${id})`), { type: Scalar.QUOTE_DOUBLE }));
    }
    list.flow = false;
    writeFileSync(`${file}.new`, document.toString({ lineWidth: 0 }), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new DesktopError(
      "POLICY_UNREADABLE",
      `Cannot change ${file}: ${(error as Error).message}.`,
      "Correct or remove that file.",
    );
  } finally {
    unlock();
  }
}

function openGroup(file: string): Document {
  const status = lstatSync(file, { throwIfNoEntry: false });
  if (status && !status.isFile()) throw new Error("it is not a regular file, and only those count");
  const document = parseGroup(status ? readGroupText(file) : "");
  rulesIn(document);
  return document;
}

function allowList(document: Document): YAMLSeq {
  const group = isMap(document.contents) ? document.contents : new YAMLMap();
  document.contents = group;
  const pair = group.items.find(({ key }) => effectOf(key) === "allow");
  if (isSeq(pair?.value)) return pair.value;
  const list = new YAMLSeq();
  group.set(pair?.key ?? "allow", list);
  return list;
}

async function lock(path: string): Promise<() => void> {
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await Bun.sleep(10)) {
    const unlock = tryLock(path);
    if (unlock) return unlock;
  }
  throw new DesktopError("POLICY_UNREADABLE", `Another process holds ${path}.`, "Try again.");
}
