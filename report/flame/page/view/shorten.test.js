import assert from "node:assert/strict";
import {test} from "node:test";
import {shorten} from "./shorten.js";

const CASES = [
  ["app::detail::parse", [], "…parse"],
  ["org.example.Parser.run", [], "…Parser.run"],
  ["encoding/json.indirect", [], "…indirect"],
  ["runtime.mallocgc", [], "…mallocgc"],
  ["parse_options.constprop.0", ["main"], "parse_optio…"],
  ["handlers.py:parse", [], "handlers.py…"],
  ["handle_request_for_users", ["handle_request_for_orders"], "…users"],
  ["node = worker-pool-0017", ["node = worker-pool-0018"], "…0017"],
];

for (const [name, neighbours, shown] of CASES) {
  test(name, () =>
    assert.equal(
      shorten(
        name,
        120,
        (text) => 10 * text.length,
        () => neighbours,
      ),
      shown,
    ),
  );
}
