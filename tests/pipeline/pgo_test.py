"""From a perf recording of a Go program to a build that the profile guides."""

import re

from tests.support import e2e


class PgoTest(e2e.TestCase):
    def test_go_inlines_the_call_that_perf_found_hot(self) -> None:
        self.require("go")
        version = self.output("go env GOVERSION").strip()
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < (1, 21):
            e2e.unavailable(f"-pgo needs Go 1.21, not {version}; tools/test gets it by micromamba")
        self.write("main.go", e2e.data("tests/pipeline/hot_call.go").read_bytes())
        build = "CGO_ENABLED=0 go build -gcflags=-m -o app"
        self.assertNotIn("inlining call to mix", self.check(f"{build} main.go").stderr)

        self.perf_record("-g ./app")
        self.check(
            "perf_to_profile perf.data"
            " | pbfilter --sample-type=cpu-clock:u_sample=samples -o default.pgo"
        )
        guided = self.check(f"{build} -pgo=default.pgo main.go")
        self.assertIn("inlining call to mix", guided.stderr)
