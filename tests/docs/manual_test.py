"""The guide's commands as they are written, and the manual's links."""

import re

from tests.docs.recipes import RecipesTest
from tests.support import e2e


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(RecipesTest):
    def test_every_recipe_of_the_cookbook_runs_and_shows_the_programs_functions(self):
        self.assert_cookbook_works(e2e.data("docs/guide/cookbook.md").read_text())

    def test_the_tutorial_leads_to_the_line_and_the_gate(self):
        self.write("examples/tutorial/words.c", e2e.data("examples/tutorial/words.c").read_text())
        shown = "".join(
            text for _, text in self.run_page(e2e.data("docs/guide/tutorial.md").read_text())
        )
        self.assertRegex(shown, r"(?s)CountWords.*i < strlen\(text\).*exit status 3")

    def test_the_table_of_formats_has_every_reader_and_writer(self):
        listed = re.findall(r"(?m)^ +([\w-]+) ", self.output("profconv --formats"))
        table = re.findall(r"`([\w-]+)`", e2e.data("docs/formats/README.md").read_text())
        self.assertGreater(len(listed), 20)
        self.assertEqual(set(listed) - set(table), set())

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
