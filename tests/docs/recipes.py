"""Runs the commands of a page of the manual, as they are written."""

import re

from tests.support import e2e


class RecipesTest(e2e.TestCase):
    def run_page(self, text: str) -> list[tuple[str, str]]:
        """Gives each block of commands, and what it printed."""
        self.require_perf()
        blocks = re.findall(r"(?s)```sh\n(.*?)```", text)
        self.assertGreater(len(blocks), 4)
        # Virtual machines have no cycle counter, and perf's look at BPF programs is slow.
        record = "perf record --no-bpf-event -e cpu-clock:u"
        return [(b, self.output("set -e\n" + b.replace("perf record", record))) for b in blocks]

    def assert_cookbook_works(self, text: str) -> None:
        self.compile("tests/docs/server.c", "server")
        for block, shown in self.run_page(text):
            wanted = "Remember" if "HEAPPROFILE" in block else "Parse"
            self.assertIn(wanted, shown or self.read("top.csv").decode(), block)
