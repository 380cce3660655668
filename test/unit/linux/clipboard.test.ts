import { expect, test } from "bun:test";
import { Clipboard } from "../../../cli/drivers/linux/x11/clipboard/index.ts";

test("changes are counted, each once, after the X server was silent at the clipboard's first use", async () => {
  const listeners = [];
  let isSilent = true;
  const clipboard = new Clipboard({
    atoms: {},
    listen: (listener) => listeners.push(listener),
    sync: async () => {},
    async extension() {
      if (isSilent) throw new Error("The X server does not answer.");
      return { firstEvent: 87, SelectSelectionInput() {} };
    },
  });
  await expect(clipboard.changeCount()).rejects.toThrow("does not answer");
  isSilent = false;
  expect(await Promise.all([clipboard.changeCount(), clipboard.changeCount()])).toEqual([0, 0]);
  for (const listener of listeners) listener({ type: 87 });
  expect(await clipboard.changeCount()).toBe(1);
});
