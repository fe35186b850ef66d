"""examples/embed, built in the manual's ways. For tests/support/run_outside_bazel.py."""

import os
import re
import shutil
from collections import Counter

from tests.support import e2e, profile_proto

ROOT = e2e.quote(e2e.ROOT)


def manual_block(language):
    return re.findall(
        rf"(?s)```{language}\n(.*?)```", e2e.data("docs/reference/library.md").read_text()
    )[0]


class ExampleTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        for folder in "examples/embed", "testdata/demo":
            shutil.copytree(e2e.data(folder), self.dir / folder)
        self.env = dict(os.environ)  # For the same Bazel server, with all that it has built.

    def assert_converts(self, program):
        demo = "testdata/demo"
        table = self.output(f"{program} {demo}/perf.data out.pb.gz {demo}/primes")
        self.assertIn("primes::HasDivisor", table)
        profile = profile_proto.parse(self.read("out.pb.gz"))
        counts = Counter()
        for sample, count in profile.weighted(profile.sample_types[0].type):
            counts[sample.locations[0].names[-1]] += count
        rows = map(str.split, self.read(f"{demo}/expected.txt").decode().splitlines())
        self.assertEqual(counts, {name: int(count) for name, count in rows})
        self.assert_fails(f"{program} missing.data other.pb.gz", "missing.data")

    def test_against_the_installed_library(self) -> None:
        self.check(f"{ROOT}/tools/install --prefix=elsewhere && mv elsewhere .local")
        self.env["HOME"] = str(self.dir)
        self.check("set -e\n" + manual_block("sh"))
        self.assert_converts("./embed")
        convert = ".local/bin/perf_to_profile --binary=testdata/demo/primes testdata/demo/perf.data"
        self.check(f"{convert} | cmp - out.pb.gz")

        self.check(
            "cmake -S examples/embed -B made -DCMAKE_PREFIX_PATH=~/.local && cmake --build made"
        )
        self.assert_converts("made/embed")

        for release in e2e.data("testdata/release").glob("*.tar.gz"):
            self.check(f"tar -xf {e2e.quote(release)} -C examples/embed ./embed.cc && rm embed")
            self.check("set -e\n" + manual_block("sh"))
            self.assert_converts("./embed")

        self.env["PKG_CONFIG_PATH"] = ".local/lib/pkgconfig"
        version = self.output(".local/bin/pbtop --version").split()[-1]
        self.assertEqual(self.output("pkg-config --modversion profconv"), version + "\n")

        # The example uses only a part. All the rest links too, even into a shared library.
        whole = "-Wl,--whole-archive .local/lib/libprofconv.a -Wl,--no-whole-archive"
        self.check(f"g++ -shared -Wl,--no-undefined {whole} $(pkg-config --libs profconv)")

    def test_in_another_bazel_workspace(self) -> None:
        # Bazel's cache gives no object of one workspace to another, and the library takes minutes
        # to compile, so this compiler hands over the checkout's. All else is a real build.
        built = self.output(f"cd {ROOT} && bazel build //packaging:archive && bazel info bazel-bin")
        compiler = e2e.data("tests/embed/reusing_gcc.sh").read_text()
        self.write("gcc", compiler.replace("@BUILT@", e2e.quote(built.strip()))).chmod(0o755)

        (self.dir / "profconv").symlink_to(e2e.ROOT)
        self.write("examples/WORKSPACE", manual_block("starlark"))
        self.write("examples/.bazelrc", manual_block("ini"))
        self.write("examples/BUILD", 'cc_library(name = "x", deps = ["@profconv//symbolize"])\n')
        bazel = f"cd examples && CC={self.dir}/gcc bazel --nohome_rc --output_base={self.dir}/out"
        self.addCleanup(self.shell, f"{bazel} clean --expunge")
        # The checkout's objects are position-independent.
        self.check(f"{bazel} build --force_pic --spawn_strategy=local //embed")
        self.assert_converts("examples/bazel-bin/embed/embed")
        self.assertIn(
            "is not visible", self.shell(f"{bazel} build --force_pic --nobuild //:x").stderr
        )
