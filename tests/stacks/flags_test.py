"""That the flags of stacks2pb reach the readers, and that its messages name them."""

from tests.support import e2e

SCRIPT = b"""\
# ========
# cmdline : /usr/bin/perf record -g ./shop hunter2
# ========
shop 7/8 1.500000: 1 cycles:
\t 40 main (/bin/shop)
"""


class FlagsTest(e2e.TestCase):
    def test_counts(self) -> None:
        text = b"main;worker 1 40\n"
        self.assert_fails("stacks2pb", "--counts=1", "--counts=2", stdin=text)
        self.assertEqual(self.profile("stacks2pb --counts=1", text).stacks(), {"main;worker 1": 40})
        self.assertEqual(self.profile("stacks2pb --counts=2", text).stacks(), {"main;worker": 39})

    def test_type(self) -> None:
        self.assertIn("--type", self.check("stacks2pb", b"a;b 0.5\n").stderr)
        profile = self.profile("stacks2pb --type=wall/seconds", b"a;b 0.5\n")
        self.assertEqual(profile.sample_types, [("wall", "nanoseconds")])
        self.assertEqual(profile.total(), 500_000_000)

    def test_labels(self) -> None:
        [sample] = self.profile("stacks2pb --labels=pid,timestamp_ns", SCRIPT).samples
        self.assertEqual((sample.label("pid"), sample.label("timestamp_ns")), (7, 1_500_000_000))

    def test_keep_arguments(self) -> None:
        self.assertNotIn("hunter2", str(self.profile("stacks2pb", SCRIPT).comments))
        self.assertIn("hunter2", str(self.profile("stacks2pb --keep-arguments", SCRIPT).comments))
