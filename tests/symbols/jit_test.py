"""Perf maps: those of a real JVM and of Node, and where they are looked for."""

from pathlib import Path

from tests.support import e2e
from tests.support.profile_proto import Mapping
from tests.symbols.support import SOURCES, SymbolTest, frames_at, names_of, profile_of

CODE_AT = 0x7F0000001000
NO_SUCH_PID = 2**22 + 1


def jit_mapping(pid: int = NO_SUCH_PID) -> Mapping:
    return Mapping(CODE_AT, CODE_AT + 0x1000, CODE_AT, f"/tmp/perf-{pid}.map")


class RuntimeTest(SymbolTest):
    def record(self, command: str) -> Path:
        """The command prints its process id. Gives its map."""
        path = Path(f"/tmp/perf-{int(self.perf_record(f'-g {command}').text)}.map")
        self.addCleanup(path.unlink, missing_ok=True)
        return path

    def test_the_jvm(self) -> None:
        self.require("javac", "java")
        quick = "-J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1"
        self.check(f"javac {quick} -d . {e2e.data(SOURCES)}/Ledger.java")
        mapped = "-XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
        steady = "-XX:-UsePerfData -XX:-Inline -Xbatch -XX:TieredStopAtLevel=1"
        path = self.record(f"java {mapped} {steady} Ledger")
        profile = self.profile("perf_to_profile perf.data")
        self.assertEqual(profile.flat().most_common(1)[0][0], "Ledger.mix")
        self.assertIn("Ledger.settle;Ledger.mix", profile.stacks().most_common(1)[0][0])
        originals = {function.name: function.system_name for function in profile.functions}
        self.assertEqual(originals["Ledger.mix"], "long Ledger.mix(long, int)")

        # Every method of a whole real map has a name without types.
        rows = [line.split(" ", 2) for line in path.read_text().splitlines()]
        methods = [int(start, 16) for start, _, name in rows if name.endswith(")") and "." in name]
        everywhere = Mapping(0x1000, 2**47, 0x1000, str(path))
        self.save(profile_of((everywhere, methods)))
        self.assertGreater(len(methods), 10)
        for (name,) in names_of(self.symbolize()[0]):
            self.assertRegex(name, r"^[^ (]+\.[^ (]+$")

    def test_node_here_and_after_its_map_has_moved(self) -> None:
        self.require("node")
        script = f"{e2e.data(SOURCES)}/ledger.js"
        path = self.record(f"node --perf-basic-prof --no-turbo-inlining {script}")
        here = self.profile("perf_to_profile perf.data")
        self.assertIn("mixState", here.flat().most_common(1)[0][0])
        self.check(f"mkdir maps && mv {path} maps")
        self.assertIn("--jit-dir", self.check("perf_to_profile perf.data").stderr)
        moved = "perf_to_profile --symbolize=none perf.data | pbsymbolize --jit-dir=maps"
        self.assertEqual(self.profile(moved).stacks(), here.stacks())


class MapTest(SymbolTest):
    def names(self, flags: str) -> list[list[str]]:
        return names_of(self.symbolize(flags)[0])

    def test_a_chain_becomes_inlined_frames(self) -> None:
        self.write(
            "map", f"{CODE_AT:x} 10 La/Shop;::pay(Shop.java:7)->La/Cart;::sum(Cart.java:21)\n"
        )
        self.save(profile_of((jit_mapping(), [CODE_AT])))
        (location,) = self.symbolize("--jit-map=map")[0].locations
        self.assertEqual(location.names, ["a.Cart.sum", "a.Shop.pay"])
        self.assertEqual(
            frames_at(location)[0][:3], ("La/Cart;::sum(Cart.java:21)", "Cart.java", 21)
        )

    def test_a_heap_dump_knows_no_process(self) -> None:
        """Its generated code is anonymous memory, or in no mapping at all."""
        self.write("maps/perf-77.map", f"{CODE_AT:x} 10 void a.B.run()\n")
        for mapping in None, jit_mapping()._replace(file=""), jit_mapping()._replace(file="//anon"):
            self.save(profile_of((mapping, [CODE_AT + 4])))
            for flags in "--jit-dir=maps", "--jit-map=<(gzip < maps/perf-77.map)":
                self.assertEqual(self.names(flags), [["a.B.run"]])
        self.write("maps/perf-78.map", f"{CODE_AT:x} 10 other\n")
        self.assertIn("--jit-map", self.symbolize("--jit-dir=maps")[1])

    def test_each_process_has_its_own_map(self) -> None:
        pids = [NO_SUCH_PID, NO_SUCH_PID + 1, NO_SUCH_PID + 2]
        self.save(profile_of(*((jit_mapping(pid), [CODE_AT]) for pid in pids)))
        self.write(f"root/tmp/perf-{pids[0]}.map", f"{CODE_AT:x} 10 first\n")
        self.assertEqual(self.names("--jit-dir=root/tmp"), [["first"], [], []])
        self.write(f"root/tmp/perf-{pids[1]}.map", f"{CODE_AT:x} 10 second\n")
        self.assertEqual(self.names("--symfs=root"), [["first"], ["second"], []])
        self.write("map", f"{CODE_AT:x} 10 whose\n")
        self.assertIn("which of the processes", self.symbolize("--jit-map=map")[1])

    def test_this_machines_map_is_not_that_of_another_hosts_process(self) -> None:
        mapping = jit_mapping()._replace(file=f"{self.dir}/perf-{NO_SUCH_PID}.map")
        self.write(mapping.file, f"{CODE_AT:x} 10 local\n")
        profile = profile_of((mapping, [CODE_AT]))
        self.save(profile)
        self.assertEqual(self.names(""), [["local"]])
        profile.comments = ["host: elsewhere.example"]
        self.save(profile)
        self.assertEqual(self.names(""), [[]])
        self.assertRegex(self.symbolize()[1], "another machine.*--jit-dir")

    def test_a_running_container_has_its_own_pid_and_tmp(self) -> None:
        self.require_namespaces()
        steps = f"mount -t tmpfs none /tmp; echo {CODE_AT:x} 10 inside > /tmp/perf-$$.map"
        # The /proc that it still has is ours, and so gives the pid that a recording would.
        tell = "read -r pid rest < /proc/self/stat; echo $pid; exec sleep 600"
        process = self.start(f"exec unshare -Urmpf --kill-child sh -c '{steps}; {tell}'")
        assert process.stdout is not None
        self.save(profile_of((jit_mapping(int(process.stdout.readline())), [CODE_AT])))
        self.assertEqual(self.names(""), [["inside"]])

    def test_the_map_of_a_container_that_has_ended(self) -> None:
        self.save(profile_of((jit_mapping(), [CODE_AT])))
        self.write("root/tmp/perf-1.map", f"{CODE_AT:x} 10 inside\n")
        for flags in "--jit-dir=root/tmp", "--symfs=root":
            self.assertEqual(self.names(flags), [["inside"]])

    def test_a_map_as_editors_save_it(self) -> None:
        self.save(profile_of((jit_mapping(), [CODE_AT, CODE_AT + 16])))
        text = f"{CODE_AT:x} 10 größe\n\n{CODE_AT + 16:x} 10 two words\n"
        for data in [
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            text.replace("\n", "\r").encode(),
            text.encode("utf-16"),
        ]:
            self.write(f"maps/perf-{NO_SUCH_PID}.map", data)
            self.assertEqual(self.names("--jit-dir=maps"), [["größe"], ["two words"]])

    def test_a_file_past_the_limit(self) -> None:
        self.save(profile_of((jit_mapping(), [CODE_AT])))
        self.check(f"truncate -s 2049M perf-{NO_SUCH_PID}.map")
        self.assert_fails(f"pbsymbolize bare.pb --jit-map=perf-{NO_SUCH_PID}.map", "2048 MiB")
        self.assertRegex(self.symbolize("--jit-dir=.")[1], "warning: .*2048 MiB")

    def test_a_damaged_map_costs_only_its_bad_lines(self) -> None:
        self.save(profile_of((jit_mapping(), [CODE_AT, CODE_AT + 16])))
        self.write("map", b"\0junk\n%x 10 caf\xe9\n" % CODE_AT)
        profile, messages = self.symbolize("--jit-map=map")
        self.assertEqual(names_of(profile), [["caf\ufffd"], []])
        self.assertIn("1 line not of the form", messages)
