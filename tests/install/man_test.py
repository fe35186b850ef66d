"""The man pages say what --help says."""

import re

from tests.support import e2e


class ManTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.require("groff")
        self.filters = sorted(path.name for path in e2e.data("cli").iterdir())
        self.assertIn("perf_to_profile", self.filters)

    def render(self, name: str) -> str:
        page = e2e.quote(e2e.data(f"packaging/man1/{name}.1"))
        done = self.check(f"groff -man -ww -Tutf8 -rLL=500n -P-cbou {page}")
        self.assertEqual(done.stderr, "")
        return done.text

    def test_each_page_has_all_words_of_the_help_in_order(self) -> None:
        for name in self.filters:
            with self.subTest(name):
                text = re.sub(r"(?m)^(Usage|Options|Examples):|:$", "", self.output(f"{name} -h"))
                words = iter(self.render(name).split())
                self.assertEqual([word for word in text.split() if word not in words], [])

    def test_examples_can_be_copied_line_by_line(self) -> None:
        for name in self.filters:
            with self.subTest(name):
                wanted = self.output(f"{name} --help").partition("\nExamples:\n")[2]
                section = re.findall(r"(?s)\nEXAMPLES\n(.+?\n)\n", self.render(name))
                self.assertEqual(re.sub("(?m)^ +", "  ", section[0]), wanted)

    def test_a_page_has_a_purpose_a_version_and_the_other_filters(self) -> None:
        page = self.render("pbfilter")
        self.assertRegex(page, r"\nNAME\n +pbfilter - keeps, [^.\n]+\n")
        self.assertIn("profconv " + self.output("pbfilter --version").split()[-1], page)
        for name in self.filters:
            self.assertEqual(f"{name}(1)" in page, name != "pbfilter", name)
