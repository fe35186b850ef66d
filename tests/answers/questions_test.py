"""The next question, asked of real recordings and of small written profiles."""

import csv
import io
import json
import zipfile

from tests.support import e2e

SOURCE = """\
volatile long total;
__attribute__((noinline)) void hot(void) {
  for (long i = 0; i < 100000000; i++) total += i;
}
__attribute__((noinline)) void middle(void) { hot(); total++; }
int main(void) { middle(); return 0; }
"""


class QuestionsTest(e2e.TestCase):
    def rows(self, command):
        return list(csv.DictReader(io.StringIO(self.output(f"{command} --csv"))))

    def record(self, flags="", arguments=""):
        self.write("shop.c", SOURCE)
        self.compile("shop.c", "shop", flags)
        self.perf_record(f"-g ./shop {arguments}")

    def test_which_line_and_instruction(self):
        self.record("-O0")
        hottest = max(self.rows("pblist ^hot$ perf.data"), key=lambda row: int(row["flat"]))
        self.assertEqual((hottest["line"], hottest["text"]), ("3", SOURCE.splitlines()[2]))
        self.assertRegex(self.output("pblist --asm ^hot$ perf.data"), r"(?s)total \+= i.*\badd")

    def test_source_that_moved_or_changed(self):
        self.record("-gdwarf-5")
        self.check("mkdir moved && mv shop.c moved")
        self.assertRegex(self.check("pblist ^hot$ perf.data").stderr, r"shop\.c.*--source-map")
        command = f"pblist --source-map={self.dir}=moved ^hot$ perf.data"
        self.assertIn("total += i", self.output(command))
        self.write("moved/shop.c", "\n" + SOURCE)
        self.assertNotIn("total += i", self.output(command))

    def test_a_skipped_caller_is_noted(self):
        self.record("-O2 -momit-leaf-frame-pointer")
        self.assertRegex(self.check("pbtop perf.data").stderr, r"note: .*\d%.*--call-graph")
        self.record("-O0")
        self.assertNotIn("--call-graph", self.check("pbtop perf.data").stderr)

    def test_what_is_sent_holds_no_secret(self):
        self.record(arguments="--password=hunter2")
        for flags, has_argument, has_folder in (
            ("", False, True),
            ("--keep-arguments", True, True),
            ("--anonymize", False, False),
        ):
            text = self.check(f"profconv {flags} perf.data | gunzip").stdout
            self.assertEqual(
                (b"hunter2" in text, bytes(self.dir) in text), (has_argument, has_folder)
            )

    def test_the_gate(self):
        for name, cost in {"before": 5000, "same": 5050, "slow": 6000}.items():
            self.write(name, f"main;parse {cost}\nmain;eval 5000\n")
        statuses = [
            self.shell(f"pbdiff --fail-above=10% before {n}").status for n in ("same", "slow")
        ]
        self.assertEqual(statuses, [0, 3])
        self.assertRegex(self.output("pbdiff --markdown before slow"), r"\|.*parse.*\|")

    def test_graphviz_takes_names_as_text(self):
        self.require("dot")
        name = '"]} <b>x</b> \\N'
        self.write("in", f"main;{name} 5\n")
        graph = json.loads(self.output("pbgraph in | dot -Tjson"))
        texts = [step.get("text") for node in graph["objects"] for step in node.get("_ldraw_", [])]
        self.assertIn(name, texts)
        self.check("pbgraph in -o out.pdf")
        self.assertEqual(self.read("out.pdf")[:4], b"%PDF")

    def test_a_workbook_has_no_formula_of_the_users(self):
        self.write("in", "main;=1+1 5\n")
        self.check("pbtop in -o out.xlsx")
        with zipfile.ZipFile(self.dir / "out.xlsx") as book:
            parts = b"".join(map(book.read, book.namelist()))
        self.assertRegex(parts, rb"<t[^>]*>=1\+1</t>")
        self.assertNotRegex(parts, rb"<f>=?1\+1")
