"""From real recordings to an answer, with pipes alone."""

import csv
import io

from tests.flame.browser import Browser
from tests.flame.chromium import Chromium
from tests.support import e2e


class PipelinesTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.compile("tests/flame/steps.c", "steps", "-O0")

    def record(self, arguments: str, output: str) -> dict[str, int]:
        """Leaves perf.data and its profile, and gives each function's cumulative cost."""
        self.perf_record(f"-g ./steps {arguments}")
        return self.profile(f"perf_to_profile perf.data | tee {output}").cum()

    def open(self, page: str) -> tuple[Browser, dict[str, dict]]:
        """The browser, and the widest box of each name."""
        self.require("chromium")
        browser = Chromium()
        self.addCleanup(browser.close)
        browser.open(self.dir / page)
        boxes = sorted(browser.boxes(), key=lambda box: box["width"])
        return browser, {box["path"].split(";")[-1]: box for box in boxes}

    def test_a_graph_of_one_function(self) -> None:
        cum = self.record("3 3", "all.pb.gz")
        self.check("perf_to_profile < perf.data | pbfilter --focus=Parse | pb2flame > parse.html")
        browser, boxes = self.open("parse.html")
        self.assertNotIn("Evaluate", boxes)
        self.assertEqual(boxes[""]["value"], cum["Parse"])
        browser.point(boxes["Parse"]["x"], boxes["Parse"]["y"])
        self.assertRegex(
            browser.evaluate("page.cursor.tooltip.panel.innerText"), r"(?s)^Parse.*steps\.c:6\s"
        )

    def test_a_table_of_the_workers(self) -> None:
        names = ("node1.pb.gz", "node2.pb.gz", "node-master.pb.gz")
        costs = {name: self.record("2 1", name)["Parse"] for name in names}
        table = self.output(
            "pbmerge --label-source=node node*.pb.gz | pbfilter --tagignore=node=master"
            " | pbtop --by=node --csv"
        )
        rows = [row for row in csv.DictReader(io.StringIO(table)) if row["function"] == "Parse"]
        del costs["node-master.pb.gz"]
        self.assertEqual({row["node"]: int(row["cum"]) for row in rows}, costs)

    def test_a_graph_of_a_change(self) -> None:
        before, after = self.record("6 1", "before.pb.gz"), self.record("1 6", "after.pb.gz")
        self.check("pbmerge --diff-base=before.pb.gz after.pb.gz | pb2flame > change.html")
        browser, boxes = self.open("change.html")
        self.assertEqual(
            browser.evaluate("document.getElementById('legend').textContent"), "lesssamemorenewgone"
        )
        for name in "Parse", "Evaluate":
            self.assertAlmostEqual(
                boxes[name]["value"] / (after[name] - before[name]), 1, delta=0.1
            )
