"""What tcmalloc, libprofiler, jemalloc, google-pprof, Go and a JVM really write."""

from pathlib import Path

from tests.legacy import support
from tests.legacy.support import HEAP_TYPES, types
from tests.support import e2e
from tests.support.profile_proto import Profile, parse

SOURCE = "tests/legacy/bakery.cc"
STOCK = 40 << 20
JEMALLOC = "MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:12"
MANY_STACKS = """
#include <stdlib.h>
void fork_out(int depth) {
  if (depth == 0 && malloc(1024)) return;
  fork_out(depth - 1);
  fork_out(depth - 1);
}
int main(void) { fork_out(14); }
"""


class NativeTest(support.TestCase):
    def build(self, library: str) -> None:
        self.compile(SOURCE, "app", f"-Wl,--no-as-needed -l{library}")

    def record_heap(self) -> None:
        self.build("tcmalloc")
        self.check("HEAPPROFILE=app ./app")

    def assert_stock(self, profile: Profile) -> None:
        stocked = [s for s in profile.samples if "bakery::Stock" in s.names]
        stacks = {tuple(s.names[:3]) for s in stocked}
        self.assertEqual(stacks, {("bakery::Weigh", "bakery::Stock", "main")})
        self.assertEqual(profile.cum()["bakery::Stock"], STOCK)

    def test_tcmalloc(self) -> None:
        self.record_heap()
        profile = self.profile("legacy2pb --strict app.0001.heap")
        self.assertEqual(types(profile), HEAP_TYPES)
        self.assert_stock(profile)
        self.assertEqual(profile.flat("alloc_objects")["bakery::Taste"], 500)
        call = next(s for s in profile.samples if "bakery::Stock" in s.names).locations[1].lines[0]
        self.assertIn("call of Stock", e2e.data(SOURCE).read_text().splitlines()[call.line - 1])

    def test_a_rebuilt_program_gives_no_names(self) -> None:
        self.record_heap()
        self.check("mv app old")
        self.build("tcmalloc")
        result = self.check("legacy2pb app.0001.heap")
        self.assertNotIn("main", parse(result.stdout).cum())
        self.assertRegex(result.stderr, "replaced since, or .* another machine")
        self.assert_stock(self.profile("legacy2pb --binary=old app.0001.heap"))

    def test_a_raw_dump_needs_no_binary(self) -> None:
        self.require("google-pprof")
        self.record_heap()
        self.check("google-pprof --raw app app.0001.heap > app.raw && rm app")
        self.assert_stock(self.profile("legacy2pb --strict app.raw"))

    def test_a_dump_that_tcmalloc_had_no_room_for(self) -> None:
        self.write("many.c", MANY_STACKS)
        self.compile("many.c", "app", "-O0 -Wl,--no-as-needed -ltcmalloc")
        self.check("HEAPPROFILE=app ./app")
        messages = self.check("legacy2pb app.0001.heap").stderr
        self.assertRegex(messages, "warning: .* of the header's 16777216 bytes .* 1 MiB")

    def test_libprofiler(self) -> None:
        self.build("profiler")
        report = self.check("CPUPROFILE=app.prof ./app knead").stderr
        profile = self.profile("legacy2pb --strict app.prof")
        self.assertIn(f"bytes = {profile.total('samples')}/", report)
        self.assertGreater(profile.share("bakery::Knead"), 0.5)
        self.assertGreaterEqual(profile.share("main"), profile.share("bakery::Knead"))

    def test_jemalloc(self) -> None:
        self.require("jeprof")
        self.build("jemalloc")
        self.check(f"{JEMALLOC} ./app")
        profile = self.profile("legacy2pb --strict --labels=thread jeprof.*.heap")
        self.assert_stock(profile)
        self.assertEqual(set(profile.by_label("thread")), {0})
        report = self.output("jeprof --text --show_bytes --alloc_space app jeprof.*.heap")
        total = int(report.split("Total:")[1].split()[0])
        self.assertAlmostEqual(profile.total("alloc_space"), total, delta=len(profile.samples))


class JavaTest(support.TestCase):
    def test_native_allocations_of_a_jvm_get_java_names(self) -> None:
        self.require("javac", "java")
        self.check(f"javac -d . {e2e.quote(e2e.data('tests/legacy/Hoard.java'))}")
        flags = (
            "-Xbatch -XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
        )
        flags += " -XX:+UseSerialGC"  # With G1 on many processors, tcmalloc would dump twice.
        for allocator, dump in [
            (f"LD_PRELOAD=libjemalloc.so.2 {JEMALLOC}", "jeprof.*.heap"),
            ("LD_PRELOAD=libtcmalloc.so.4 HEAPPROFILE=jvm", "jvm*.heap"),
        ]:
            with self.subTest(allocator=allocator):
                jvm = self.start(f"{allocator} exec java {flags} Hoard")
                self.addCleanup(Path(f"/tmp/perf-{jvm.pid}.map").unlink, missing_ok=True)
                self.assertEqual(self.finish(jvm).status, 0)
                # Through a pipe, so that only the content can tell the process.
                profile = self.profile(f"cat {dump} | legacy2pb")
                allocated = profile.cum()["jdk.internal.misc.Unsafe.allocateMemory0"]
                self.assertGreater(allocated, 10 << 20)


class GoTest(support.TestCase):
    def test_text_says_what_the_runtimes_own_proto_does(self) -> None:
        self.go_build("tests/legacy/bakery.go", "app")
        self.check("./app && mv app moved")
        names = ["heap", "goroutine", "block", "mutex", "threadcreate"]
        ours = {name: self.profile(f"legacy2pb --strict {name}.txt") for name in names}
        theirs = {name: parse(self.read(f"{name}.pb.gz")) for name in names}
        for name in names:
            self.assertEqual(ours[name].sample_types, theirs[name].sample_types)
        for name, function in [
            ("heap", "main.weigh"),
            ("goroutine", "main.rest"),
            ("block", "main.share"),
            ("mutex", "main.share.func1"),
        ]:
            got, want = (side[name].cum()[function] for side in (ours, theirs))
            self.assertAlmostEqual(got, want, delta=2, msg=name)
        self.assertEqual(ours["heap"].by_label("bytes")[1 << 20], STOCK)
        self.assertGreater(ours["block"].cum()["main.share"], 0)
        self.assertEqual(ours["goroutine"].by_label("dough")['"rye"'], 7)
        top = self.output("legacy2pb heap.txt | pbtop --csv")
        self.assertRegex(top, r"\A.*\nmain.weigh,")

        # The binary names the runtime's frames, which have no comments.
        named = self.profile("legacy2pb --binary=moved goroutine.txt")
        self.assertTrue(all(location.lines for location in named.locations))
        if not self.output("go env GOVERSION").startswith("go1.19"):  # Its stacks lack the frame.
            heap = self.profile("legacy2pb --binary=moved heap.txt")
            self.assertIn("runtime.mallocgc", heap.cum())
        top = self.output("legacy2pb --binary=moved heap.txt | pbtop --csv")
        self.assertRegex(top, r"\A.*\nmain.weigh,")
