"""The cookbook's commands as they are written, and the manual's links."""

import re

from tests.support import e2e


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(e2e.TestCase):
    def test_every_recipe_of_the_cookbook_runs_and_shows_the_programs_functions(self):
        self.require_perf()
        self.compile("tests/docs/server.c", "server")
        blocks = re.findall(r"(?s)```sh\n(.*?)```", e2e.data("docs/guide/cookbook.md").read_text())
        self.assertGreater(len(blocks), 5)
        for block in blocks:
            # Virtual machines have no cycle counter, and perf's look at BPF programs is slow.
            script = block.replace("perf record", "perf record --no-bpf-event -e cpu-clock:u")
            with self.subTest(block):
                shown = self.output(f"set -e\n{script}") or self.read("top.csv").decode()
                self.assertIn("Remember" if "HEAPPROFILE" in block else "Parse", shown)

    def test_links_between_pages_lead_somewhere(self):
        readme = e2e.data("README.md")
        pages = [readme, *(readme.parent / "docs").rglob("*.md")]
        linked = set()
        for page in pages:
            for name, anchor in re.findall(
                r"\]\(((?:[\w/.-]+\.md)?)(?:#([\w-]+))?\)", page.read_text()
            ):
                target = page.parent / name if name else page
                linked.add(target.name)
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    self.assertIn(anchor, anchors(target) | {""})
        self.assertEqual({page.name for page in pages[1:]} - linked, set())
