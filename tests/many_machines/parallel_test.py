"""The manual's recipe for GNU parallel, as written, with a folder standing in for each host."""

import re

from tests.support import e2e, profile_proto

SSH = """#!/bin/sh
while [ "$1" = -o ]; do shift 2; done
echo "$1" >> "$HOME/visited"
cd "$HOME/hosts/$1" 2> /dev/null || { echo "ssh: no route to host" >&2; exit 255; }
shift
exec sh -c "$*"
"""


class ParallelTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.require("parallel")
        self.write("bin/ssh", SSH).chmod(0o755)
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        self.recording = e2e.data("testdata/demo/perf.data").read_bytes()
        manual = e2e.data("docs/guide/many-machines.md").read_text()
        blocks = re.findall(r"(?s)```sh\n(.*?)```", manual)
        self.record, self.convert, self.merge, self.merge_as_tree = (
            f"set -e\n{block}" for block in blocks[:4]
        )

    def totals(self) -> dict:
        return profile_proto.parse(self.read("cluster.pb.gz")).by_label("node")

    def test_records_on_each_host(self) -> None:
        self.require_perf(kernel=True, system_wide=True)
        self.write("hosts.txt", "web1\nweb2\n")
        self.check("mkdir -p hosts/web1 hosts/web2")
        quick = "--no-buildid --no-bpf-event --synth=no -- true"
        self.check(self.record.replace("-- sleep 30", quick))
        for host in "web1", "web2":
            self.assertEqual(self.read(f"hosts/{host}/perf.data")[:8], b"PERFILE2")

    def test_bad_hosts_are_reported_and_retried(self) -> None:
        self.write("hosts.txt", "web1\ndown\nfull\nweb2\n")
        self.write("hosts/web1/perf.data", self.recording)
        self.write("hosts/web2/perf.data", self.check("profconv --to=otlp", self.recording).stdout)
        self.write("hosts/full/perf.data", "")
        one = self.profile("perf_to_profile hosts/web1/perf.data").total()

        done = self.shell(self.convert)
        self.assertEqual(done.status, 2, done.stderr)
        self.assertRegex(done.stderr, r"(?m)^down\tssh: no route")
        self.assertRegex(done.stderr, r"(?m)^full\tprofconv: .*perf.data")
        self.assertRegex(self.output(self.merge), "(?s)web1.*web2")
        self.assertEqual(self.totals(), {"web1": one, "web2": one})

        self.check("rm visited cluster.*")
        self.write("hosts/down/perf.data", self.recording)
        self.write("hosts/full/perf.data", self.recording)
        self.check(self.convert)
        self.assertEqual(sorted(self.read("visited").split()), [b"down", b"full"])
        self.check(self.merge)
        self.assertEqual(self.totals(), dict.fromkeys(["down", "full", "web1", "web2"], one))

        self.check(self.merge_as_tree.replace("-N 500", "-N 3"))
        self.assertEqual(self.output("ls parts").split(), ["1.pb.gz", "2.pb.gz"])
        self.assertEqual(self.read("tree.pb.gz"), self.read("cluster.pb.gz"))
