"""Moving about in the page: zoom and history, search, touch and the keyboard."""

from tests.flame.page_case import STACKS, PageCase, joined, prefix_sums
from tests.support.profile_proto import Label, from_stacks

PARSE = {"", "main", "main;parse", "main;parse;lex"}


class MovesTest(PageCase):
    def focus(self):
        return self.browser.evaluate(
            "(e => e && (e.id || e.textContent))(document.querySelector(':focus-visible'))"
        )

    def test_the_zoom_is_in_the_history_and_the_address(self):
        self.open(from_stacks(STACKS))
        self.click("main;parse")
        self.click("main")
        self.click("main;eval")
        self.browser.back()
        self.assertEqual(self.values(), prefix_sums(STACKS))
        self.browser.back()
        self.assertEqual(set(self.values()), PARSE)
        self.reload()
        self.assertEqual(set(self.values()), PARSE)

    def test_callers_start_from_the_zoomed_function(self):
        self.open(from_stacks(STACKS))
        self.click("main;parse;lex")
        self.push("callers")
        self.assertEqual(self.values(), prefix_sums({"lex;parse;main": 30, "lex;eval;main": 15}))
        self.assertEqual(self.text("total"), "45 samples (45.0%) in all calls of lex")

    def test_one_node_keeps_the_zoom(self):
        one = from_stacks({"main;parse;lex": 2, "main;eval": 9}, labels=[Label("node", "n2")])
        self.open(joined(from_stacks(STACKS, labels=[Label("node", "n1")]), one))
        self.click("main;parse")
        self.choose("label", "By node")
        self.choose("value", "n2")
        self.assertEqual(self.values(), {"": 11, "main": 11, "main;parse": 2, "main;parse;lex": 2})

    def test_steps_to_matches_too_narrow_to_see(self):
        self.open(from_stacks({"big": 10**7, "a;x;tiny1": 3, "a;tiny2": 2, "b;tiny1;c": 1}))
        self.browser.press(*"/tiny")
        reached = []
        for key in "Enter", "Enter", "Enter", "Enter", "Shift+Enter":
            self.browser.press(key)
            reached.append(next(path for path in self.values() if "tiny" in path))
        self.assertEqual(reached, ["a;x;tiny1", "a;tiny2", "b;tiny1", "a;x;tiny1", "b;tiny1"])
        self.assertEqual(self.focus(), "search")

    def test_a_search_gives_the_share_in_view(self):
        self.open(from_stacks(STACKS))
        self.click("main;parse")
        self.browser.press(*"/lex ")
        self.assertEqual(self.text("matches"), "75.0% of the view in 1 function")
        self.state("view=callers&merge=lex&search=eval")
        self.assertEqual(self.text("matches"), "33.3% of the view in 1 function")
        self.state("merge=parse&search=add")
        self.assertEqual(self.text("matches"), "No match in view")

    def test_a_tap_shows_numbers_and_a_second_zooms(self):
        self.open(from_stacks(STACKS))
        box = self.box("main;parse")
        self.browser.click(box["x"], box["y"], "touch")
        self.assertIn("Total 40 40.0%", self.text("tooltip"))
        self.assertEqual(self.values(), prefix_sums(STACKS))
        self.browser.click(box["x"] + 60, box["y"], "touch")
        self.assertEqual(set(self.values()), PARSE)

    def test_the_focus_is_visible_and_kept(self):
        self.open(from_stacks(STACKS))
        self.state("merge=eval")
        for control in "callers", "reset", "regex", "canvas", "by-total", "eval":
            for _ in range(20):
                if self.focus() != control:
                    self.browser.press("Tab")
            self.browser.press("Enter")
            self.assertEqual(self.focus(), control)
            outline = self.browser.evaluate("getComputedStyle(document.activeElement).outlineStyle")
            self.assertEqual(outline, "solid")
        self.assertEqual(self.rows(".callers"), [["main", "60"], ["eval", "45"]])

    def test_the_graph_stays_under_the_pointer(self):
        self.open(from_stacks(STACKS, labels=[Label("node", "n1")]))
        self.browser.open(self.dir / "page.html", size=(800, 600))
        before = self.browser.rectangle("#scroller")
        self.click("main;parse")
        self.browser.press(*"/lex")
        self.push("merge")
        self.assertEqual(self.browser.rectangle("#scroller"), before)

    def test_a_difference_shows_what_matters(self):
        before = {"large": -10000, "same": -3000, "old": -400}
        after = from_stacks({"large": 10400, "same": 3000, "fresh": 900})
        self.open(joined(after, from_stacks(before, labels=[Label("pprof::base", "true")])))
        for keys in "", "/large":
            self.browser.press(*keys)
            colours = [self.colour(name) for name in ("large", "same", "fresh", "old")]
            self.assertEqual(colours, ["red", "grey", "pink", "green"])
        self.assertIn("native · gone", self.tooltip("old"))
        self.state("")
        self.assertEqual(
            [row[0] for row in self.rows("#functions")], ["fresh new", "large", "old gone", "same"]
        )

    def test_similar_nodes_show_the_part_that_differs(self):
        names = [f"checkout-service-production-eu-west-7f9c4d8b6-{end}" for end in ("x2k", "q7m")]
        self.open(joined(*(from_stacks({"f": 1}, labels=[Label("node", name)]) for name in names)))
        self.choose("label", "By node")
        labels = "page.graph.rows[1].map((b) => page.graph.labelOf(b, 100, (t) => 10 * t.length))"
        self.assertCountEqual(self.browser.evaluate(labels), ["…x2k", "…q7m"])
        self.assertCountEqual(
            self.browser.evaluate(
                "[...document.getElementById('value')].slice(1).map((o) => o.text)"
            ),
            ["…x2k", "…q7m"],
        )
