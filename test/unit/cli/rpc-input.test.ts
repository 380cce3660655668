import { expect, mock, test } from "bun:test";
import { type } from "../../../cli/adapters/rpc/input.ts";
import { Params } from "../../../cli/adapters/rpc/params.ts";

test.each(["a\0", "a\ud800"])("type at a point refuses the text %j before it clicks", async (text) => {
  const exchange = { params: new Params({ x: 1, y: 1, text }), act: mock() };
  await expect(type(exchange, { app: "1", windows: [] })).rejects.toMatchObject({ code: "invalid_params" });
  expect(exchange.act).not.toHaveBeenCalled();
});
