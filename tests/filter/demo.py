"""A scratch folder with the bundled recording as perf.data, and its program as primes."""

import shutil

from tests.support import e2e, profile_proto

TOOL = "perf_to_profile --binary=primes"
CONVERT = f"{TOOL} perf.data"


class TestCase(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        for name in "perf.data", "primes":
            shutil.copyfile(e2e.data(f"testdata/demo/{name}"), self.dir / name)
        rows = e2e.data("testdata/demo/expected.txt").read_text().splitlines()
        self.counts = {name: int(count) for name, count in map(str.split, rows)}

    def assert_is_the_profile(self, data: bytes) -> None:
        """It is gzipped, and has perf's own count for each function that is not inlined."""
        self.assertEqual(data[:2], b"\x1f\x8b")
        profile = profile_proto.parse(data)
        counts = dict.fromkeys(self.counts, 0)
        for sample, count in profile.weighted(profile.sample_types[0].type):
            counts[sample.locations[0].names[-1]] += count
        self.assertEqual(counts, self.counts)

    def new_files(self) -> list[str]:
        given = {"perf.data", "primes", "mishaps.so"}
        return sorted({path.name for path in self.dir.iterdir()} - given)

    def with_mishap(self, setting: str) -> str:
        """The start of a command that meets one of the mishaps in mishaps.c."""
        if not (self.dir / "mishaps.so").exists():
            self.compile("tests/filter/mishaps.c", "mishaps.so", "-shared -fPIC")
        return f"exec env --default-signal LD_PRELOAD=./mishaps.so {setting}"
