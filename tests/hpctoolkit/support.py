"""What the tests of hpctoolkit2pb share."""

import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial

from tests.hpctoolkit import version4, xml2
from tests.hpctoolkit.model import Run
from tests.support import e2e, profile_proto

# Each form of database that can hold the threads' values.
FORMS: dict[str, Callable[[Run], dict[str, bytes]]] = {
    "4.0": version4.write,
    "4.9": partial(version4.write, options=version4.Options(version=(4, 9), padding=16)),
    "XML with files": xml2.write,
    "XML merged": partial(xml2.write, threads="merged"),
    "XML with columns": partial(xml2.write, threads="columns"),
}


def placed_stacks(profile: profile_proto.Profile) -> dict[str, int]:
    """Such as {"main@3;f@12|g@5": 1}: root first, with lines, and g inlined into f."""
    stacks: Counter[str] = Counter()
    for sample, value in profile.weighted():
        frames = (
            "|".join(f"{line.function.name}@{line.line}" for line in location.lines[::-1])
            for location in sample.locations[::-1]
        )
        stacks[";".join(frames)] += value
    return dict(stacks)


def handwritten(metrics: str, tree: str) -> dict[str, bytes]:
    """An XML database whose tree has names in place of ids."""
    tree = f"<SecCallPathProfileData>{tree}</SecCallPathProfileData>"
    return {"experiment.xml": xml2.document(f"<MetricTable>{metrics}</MetricTable>", tree).encode()}


class TestCase(e2e.TestCase):
    def store(self, files: dict[str, bytes]) -> None:
        """Makes the database "db" anew."""
        shutil.rmtree(self.dir / "db", ignore_errors=True)
        for name, content in files.items():
            self.write(f"db/{name}", content)

    def convert(self, files: dict[str, bytes], flags: str = "") -> profile_proto.Profile:
        """Expects no warning."""
        self.store(files)
        return self.profile(f"hpctoolkit2pb --strict {flags} db")

    def refuses(self, files: dict[str, bytes], *words: str, flags: str = "") -> None:
        self.store(files)
        self.assert_fails(f"hpctoolkit2pb {flags} db", "db", *words)
