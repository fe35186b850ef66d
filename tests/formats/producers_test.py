"""What the real profilers write, against what their own tools make of it."""

import json
import pstats
import re
import sys

from tests.support import e2e

SCRIPT = """
import time
def pay():
    return sum(i * i for i in range(10_000))
print("ready", flush=True)
end = time.time() + SECONDS
while time.time() < end:
    pay()
"""


class ProducersTest(e2e.TestCase):
    def shop(self):
        self.compile("tests/formats/shop.c", "shop")

    def test_flight_recorder(self):
        self.require("java", "jfr")
        source = e2e.quote(e2e.data("tests/formats/Shop.java"))
        self.check(
            f"javac -d . {source} && "
            "java -XX:StartFlightRecording=filename=a.jfr,settings=profile Shop"
        )
        text = self.output("jfr print --json --events jdk.ExecutionSample a.jfr")
        traces = [
            event["values"]["stackTrace"] for event in json.loads(text)["recording"]["events"]
        ]
        leaves = [trace["frames"][0]["method"]["name"] for trace in traces if trace]
        profile = self.profile("cat a.jfr | profconv")
        self.assertEqual(profile.total("samples"), len(traces))
        self.assertEqual(profile.flat("samples")["Shop.pay"], leaves.count("pay"))
        self.assertIn("pay", leaves)

    def test_node(self):
        self.require("node")
        self.write(
            "a.js", "function pay() { for (const t = Date.now(); Date.now() < t + 300; ); }\npay();"
        )
        self.check("node --cpu-prof --cpu-prof-name=cpu a.js")
        file = json.loads(self.read("cpu"))
        names = {node["id"]: node["callFrame"]["functionName"] for node in file["nodes"]}
        wanted = [names[sample] for sample in file["samples"]].count("pay")
        self.assertEqual(self.profile("profconv cpu").flat("samples")["pay"], wanted)
        self.assertGreater(wanted, 0)

    def test_callgrind(self):
        self.require("valgrind")
        self.shop()
        self.check("valgrind -q --tool=callgrind --callgrind-out-file=out ./shop")
        text = self.output("callgrind_annotate --threshold=100 --auto=no out").replace(",", "")
        profile = self.profile("profconv out")
        self.assertEqual(profile.total("Ir"), int(re.search(r"(\d+) .*PROGRAM TOTALS", text)[1]))
        self.assertEqual(profile.flat("Ir")["pay"], int(re.search(r"(\d+) .*:pay ", text)[1]))

    def test_massif(self):
        self.require("valgrind")
        self.shop()
        self.check("valgrind -q --tool=massif --detailed-freq=1 --massif-out-file=out ./shop")
        self.assertEqual(self.profile("profconv out").stacks(), {"main;stock": 700000})

    def test_heaptrack(self):
        self.require("heaptrack")
        self.shop()
        self.check("heaptrack -o out ./shop")
        calls = re.search(
            r"calls to allocation functions: (\d+)", self.output("heaptrack_print out.*")
        )
        profile = self.profile("profconv out.*")
        self.assertEqual(profile.total("alloc_objects"), int(calls[1]))
        self.assertEqual(profile.flat("inuse_space")["stock"], 700000)

    def test_cprofile(self):
        self.write("a.py", SCRIPT.replace("SECONDS", "0.1"))
        self.check(f"{sys.executable} -m cProfile -o out a.py")
        theirs = pstats.Stats(str(self.dir / "out")).get_stats_profile().func_profiles
        ours = self.profile("profconv out").flat("calls")
        self.assertEqual([ours["pay"], ours["<module>"]], [int(theirs["pay"].ncalls), 1])

    def test_py_spy(self):
        self.require("py-spy")
        self.write("a.py", SCRIPT.replace("SECONDS", "200"))
        target = self.start(f"exec {sys.executable} a.py")
        target.stdout.readline()
        self.check(f"py-spy record -f speedscope -r 100 -d 1 -o out -p {target.pid}")
        samples = json.loads(self.read("out"))["profiles"][0]["samples"]
        profile = self.profile("profconv out")
        self.assertEqual(profile.total("time"), 10**7 * sum(1 for stack in samples if stack))
        self.assertGreater(profile.share("pay"), 0.5)

    def test_samply(self):
        self.require("samply")
        self.shop()
        self.perf_record("-g ./shop 200000000")
        self.check("samply import --save-only -o out.json.gz perf.data")
        wanted = self.output("perf script -G -F ip,sym").split().count("pay")
        self.assertEqual(self.profile("profconv out.json.gz").flat("samples")["pay"], wanted)
        self.assertGreater(wanted, 0)
