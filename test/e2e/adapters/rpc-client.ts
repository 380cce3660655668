import { BINARY, until } from "../../support/desktop.ts";

/** A `desktop rpc` on stdio. `ask` gives the reply's `result` or `{error}`; `must` throws on an error. */
export function startRpc(desktop, env = {}) {
  const process = desktop.spawn([BINARY, "rpc"], { env });
  let sent = 0;
  const ask = async (method, params?) => {
    const id = sent++;
    process.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    process.stdin.flush();
    const { result, error } = JSON.parse(await until(() => process.lines[id], `the reply to ${method}`));
    return error ? { error } : result;
  };
  const must = async (method, params?) => {
    const result = await ask(method, params);
    if (result.error) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
    return result;
  };
  const codeOf = async (method, params?) => (await ask(method, params)).error?.code;
  return { ...process, ask, must, codeOf };
}

/** Sends SIGHUP to a `desktop rpc` and waits until it has read its files. */
export async function reload({ kill, errors }) {
  const count = () => errors.filter((line) => line.endsWith("Reloaded.")).length;
  const before = count();
  kill("SIGHUP");
  await until(() => count() > before, "the reload");
}

export const nodesOf = (node) => [...(node.children ?? []).flatMap(nodesOf), node];
