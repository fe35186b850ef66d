"""Each fuzz target on its seeds, and on the inputs that once broke it."""

from pathlib import Path

from tests.fuzz.seeds import __main__ as seeds
from tests.fuzz.seeds import binaries
from tests.support import e2e


class ReplayTest(e2e.TestCase):
    def replay(self, folder: Path) -> list[str]:
        """A line for each file of a folder that is named after its target."""
        files = f"{folder.name} {e2e.quote(folder)}/*"
        result = self.shell(f"{e2e.quote(e2e.data('tests/fuzz/replay'))} {files}")
        self.assertEqual(result.status, 0, f"{result.text}\n{result.stderr}")
        return result.text.splitlines()

    def test_each_target_has_seeds_and_reads_them(self) -> None:
        self.require(*binaries.TOOLS)
        seeds.write(self.dir / "seeds")
        for target in self.output(e2e.quote(e2e.data("tests/fuzz/replay"))).split():
            with self.subTest(target):
                lines = self.replay(self.dir / "seeds" / target)
                self.assertEqual([line for line in lines if not line.endswith(": read")], [])

    def test_kept_inputs_break_nothing(self) -> None:
        for folder in e2e.data("tests/fuzz/kept").iterdir():
            with self.subTest(folder.name):
                self.assertEqual(len(self.replay(folder)), len(list(folder.iterdir())))
