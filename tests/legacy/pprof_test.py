"""Seeded files of each format that pprof reads must give what pprof makes of them."""

import random
from collections import Counter

from tests.legacy import support
from tests.legacy.support import MAP, cpu
from tests.support.profile_proto import Profile, parse

ROWS = 60
FRAMES_TO_HIDE = """
    malloc tc_malloc tc_newarray_nothrow tcmalloc::Alloc __posix_memalign malloc_zone_valloc cfree
    runtime.mallocgc runtime.call32 do_malloc_pages simple_alloc::allocate Pool::allocate mallocx
    Mutex::UnlockSlow base::Mutex::AwaitCommon base::SubmitMutexProfileData SpinLock::SlowUnlock
    SpinLockHolder::~SpinLockHolder Mutex::Lock ProfileData::Add CpuProfiler::prof_handler __restore
    free tc_pvalloc tc_posix_memalign tc_deletearray tc_delete_nothrow do_memalign ::do_malloc
    __builtin_vec_new BaseArena::Grow _M_allocate __gnu_cxx::new_allocator::allocate __libc_malloc
    __libc_calloc malloc_zone_free runtime.panic RecordLockProfileData base::MutexLock::~MutexLock
    ReaderUnlock SlowUnlock Mutex::SlowUnlock base::SpinLock::Unlock __pthread_sighandler
""".split()  # noqa: SIM905


def summary(profile: Profile) -> object:
    """All that the two must agree on. Either may merge or drop samples that add nothing."""
    sums: Counter[object] = Counter()
    for sample in profile.samples:
        for column, value in enumerate(sample.values):
            sums[tuple(sample.names), sample.label("bytes") or 0, column] += value
    values = {key: value for key, value in sums.items() if value}
    return profile.sample_types, profile.period_type, profile.period, profile.duration_nanos, values


class PprofTest(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.dice = random.Random(self.id())

    def stack(self) -> list[int]:
        return [0x401000 + 8 * self.dice.randrange(6) for _ in range(self.dice.randint(1, 5))]

    def rows(self, form: str) -> str:
        """Fills in {0} and {1} with a count and its bytes, and {2} and {3} with more of both."""
        lines = []
        for _ in range(ROWS):
            count, more = self.dice.randint(1, 9), self.dice.randint(9, 999)
            size = self.dice.randrange(1, 1 << self.dice.randint(1, 22))
            figures = form.format(count, count * size + 1, more, more * size)
            lines.append(f"{figures} @ {' '.join(map(hex, self.stack()))}\n")
        return "".join(lines)

    def java_names(self) -> str:
        return "".join(f" {hex(0x401000 + 8 * i)} a.B.m{i} (B.java:{i})\n" for i in range(6))

    def through_pprof(self, name: str) -> Profile:
        self.pprof(f"-proto -symbolize=none -output=pprof.pb.gz {name}")
        return parse(self.read("pprof.pb.gz"))

    def assert_agrees(self, content: str | bytes) -> None:
        ours = self.convert(content)
        self.assertGreater(len(ours.samples), 10)
        self.assertEqual(summary(ours), summary(self.through_pprof("in")))

    def test_heaps(self) -> None:
        kinds = ["heapprofile", "heap/1048576", "heap/2", "heap", "heap_v2/524288", "heapz_v2/99"]
        rows = self.rows("{0}: {1} [{2}: {3}]") + "0: 0 [3: 90] @ 0x401001\n"
        self.require("go")
        if not self.output("go env GOVERSION").startswith("go1.19"):  # Its pprof drops such a row.
            rows += "1: 8 [1: 8] @\n"
        for kind in [*kinds, "growth", "fragmentationz"]:
            for allocated in ("1: 8", "2: 16") if "v2" not in kind else ("0: 0", "1: 9"):
                with self.subTest(kind=kind, allocated=allocated):
                    header = f"heap profile: 1: 8 [{allocated}] @ {kind}"
                    self.assert_agrees(f"{header}\n{rows}\nMAPPED_LIBRARIES:\n{MAP}")

    def test_cpu_in_each_layout_with_signal_frames(self) -> None:
        for frames, layout in enumerate(support.LAYOUTS):
            stacks = [self.stack() for _ in range(ROWS)]
            signal = [0x70000011, 0x70000021, 0x70000031][:frames]
            records = [(self.dice.randint(1, 99), [s[0], *signal, *s[1:]]) for s in stacks]
            with self.subTest(layout=layout):
                self.assert_agrees(cpu([*records, (500, [0x401008])], layout=layout, period=250))

    def test_contention(self) -> None:
        attributes = "cycles/second = 3201000000\nsampling period = 100\nms since reset = 16\n"
        self.assert_agrees(f"--- contentionz 1 ---\n{attributes}{self.rows('{3} {0}')}")
        self.assert_agrees(f"--- contention:\ncycles/second=2599999871\n{self.rows('{3} {0}')}")

    def test_counts(self) -> None:
        self.assert_agrees(f"goroutine profile: total {ROWS}\n{self.rows('{0}')}")

    def test_threadz(self) -> None:
        text = "--- threadz 1 ---\n"
        for thread in range(ROWS):
            frames = "  PC: " + "\n  ".join(map(hex, self.stack()))
            body = {0: "", 3: "  (no stack)", 4: "  [same as previous thread]"}.get(
                thread % 7, frames
            )
            text += f"--- Thread 7f{thread} (name: t/{thread}) stack: ---\n{body}\n"
        self.assert_agrees(f"{text}--- Memory map: ---\n{MAP}")

    def test_java(self) -> None:
        body = f"{self.rows('{1} {0}')}\n{self.java_names()}"
        self.assert_agrees(f"--- heapz 1 ---\nformat = java\nresolution = bytes\n{body}")
        attributes = "format = java\nresolution = microseconds\nsampling period = 100\n"
        self.assert_agrees(f"--- contentionz 1 ---\n{attributes}{body}")
        self.assert_agrees(
            cpu([(3, self.stack()) for _ in range(ROWS)], self.java_names(), java=True)
        )

    def test_pprof_hides_the_same_frames_in_the_result_as_in_the_file(self) -> None:
        """Java's forms hold names, so pprof prunes them with its own expressions and no binary."""
        frames = dict(enumerate([*FRAMES_TO_HIDE, "main"], 1))
        stacks = [[key, len(frames)] for key in frames]
        names = "".join(f"{hex(key)} {name}\n" for key, name in frames.items())
        rows = "".join(f"8 1 @ {hex(leaf)} {hex(root)}\n" for leaf, root in stacks)
        for content in [
            f"--- heapz 1 ---\nformat = java\nresolution = bytes\n{rows}{names}",
            f"--- contentionz 1 ---\nformat = java\nresolution = seconds\n{rows}{names}",
            cpu([(1, stack) for stack in stacks], names, java=True),
        ]:
            self.write("in", content)
            self.check("legacy2pb -f in -o ours.pb.gz")
            want = self.through_pprof("in").stacks()
            self.assertLess(len(want), len(stacks))
            self.assertEqual(self.through_pprof("ours.pb.gz").stacks(), want)
