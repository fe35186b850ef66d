"""What users of a release have still works: their scripts, and the profiles that they stored."""

import csv
import re

from tests.docs.recipes import RecipesTest
from tests.support import e2e, profile_proto


class ReleaseTest(RecipesTest):
    def setUp(self):
        super().setUp()
        self.check(f"tar -xf {e2e.quote(e2e.data('testdata/release/4dfd42b.tar.gz'))}")

    def test_its_cookbook(self):
        self.assert_cookbook_works(self.read("cookbook.md").decode())

    def test_its_flags(self):
        pages = list((self.dir / "help").iterdir())
        self.assertEqual(len(pages), 11)
        for page in pages:
            texts = page.read_text(), self.output(f"{page.name} --help")
            then, now = (set(re.findall(r"(?m)^  ((?:-., )?--[\w-]+)", text)) for text in texts)
            self.assertEqual(then - now, set(), page.name)

    def test_its_profiles_open_whole(self):
        def samples(profile):
            return sorted(repr((s.locations, s.values, sorted(s.labels))) for s in profile.samples)

        paths = list((self.dir / "profiles").glob("*.pb.gz"))
        self.assertEqual(len(paths), 8)
        for path in paths:
            with self.subTest(path.name):
                self.assertEqual(
                    self.output(f"pb2folded {path}").encode(), self.read(f"{path}.folded")
                )
                tables = (
                    self.output(f"pbtop --csv --granularity=line {path}"),
                    self.read(f"{path}.csv").decode(),
                )
                self.assertEqual(*(list(csv.DictReader(table.splitlines())) for table in tables))
                stored = profile_proto.parse(path.read_bytes())
                again = self.profile(f"profconv --symbolize=none {path}")
                self.assertEqual(samples(again), samples(stored))
                self.assertEqual(
                    (again.comments, again.mappings), (stored.comments, stored.mappings)
                )

    def test_its_bare_profile_gets_the_same_names(self):
        binary = e2e.quote(e2e.data("testdata/demo/primes"))
        folded = self.output(f"pbsymbolize --binary={binary} profiles/bare.pb.gz | pb2folded")
        self.assertEqual(folded.encode(), self.read("profiles/named.pb.gz.folded"))
