"""The names that a file holds itself: Go's comments, raw dumps, threadz and Java."""

from tests.legacy import support
from tests.legacy.support import MAP, cpu, totals, types
from tests.support.profile_proto import Label

GO = """\
goroutine profile: total 6
3 @ 0x101 0x201 0x201 0x301 0x901
# labels: {"job":"a \\"b\\"\\x09c\\u00e9", "none":"", "z":"1"}
#\t0x200\tmain.(*T[...]).walk+0x20\t\tC:/my src/walk.go:12
#\t0x200\tmain.(*T[...]).walk+0x20\t\tC:/my src/walk.go:12
#\t0x300\tmain.main+0x5\t/src/main.go:7

2 @ 0x301 0x401
#       0x300   main.main+0x5   /src/main.go:7
#\t0x400

1 @ 0x201 0x301
"""

HEAP = f"heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x401011 0x401021\n{MAP}"


def dump(symbols: dict[int, str], body: str | bytes, marker: str = "--- profile\n") -> bytes:
    rows = "".join(f"0x{address:016x} {name}\n" for address, name in symbols.items())
    start = f"--- symbol\nbinary=/none/app\n{rows}---\n{marker}"
    return start.encode() + (body.encode() if isinstance(body, str) else body)


class GoTest(support.TestCase):
    def test_comments_name_the_frames_that_they_give_the_address_of(self) -> None:
        profile = self.convert(GO)
        walk = "main.(*T[...]).walk"
        want = {f"runtime.goexit;main.main;{walk};{walk};0x100": 3, "0x400;main.main": 2}
        self.assertEqual(profile.stacks(), want | {f"main.main;{walk}": 1})
        line = profile.samples[0].locations[1].lines[0]
        self.assertEqual((line.function.file, line.line), ("C:/my src/walk.go", 12))
        self.assertTrue(profile.mappings[0].has_line_numbers)

    def test_a_heap_loses_the_nameless_allocator_unless_addresses_are_wanted(self) -> None:
        row = "1: 8 [1: 8] @ 0x11 0x21 0x31 0x41\n#\t0x30\tmain.f+0x1\ta.go:1\n"
        kept = self.convert(f"heap profile: 1: 8 [1: 8] @ heap/2\n{row}")
        self.assertEqual(kept.stacks(), {"runtime.goexit;main.f;0x20;0x10": 8})
        profile = self.profile("legacy2pb --strict in")
        self.assertEqual(profile.stacks(), {"runtime.goexit;main.f": 8})
        self.assertEqual(len(profile.locations), 2)

    def test_a_heap_keeps_the_allocator_where_something_names_it(self) -> None:
        row = "1: 8 [1: 8] @ 0x11 0x21 0x31\n#\t0x20\tmain.f+0x1\ta.go:1\n"
        symbols = {0x11: "runtime.mallocgc", 0x20: "main.f", 0x30: "runtime.goexit.abi0"}
        self.write("in", dump(symbols, f"heap profile: 1: 8 [1: 8] @ heap/2\n{row}"))
        stacks = self.profile("legacy2pb --strict in").stacks()
        self.assertEqual(stacks, {"runtime.goexit.abi0;main.f;runtime.mallocgc": 8})

    def test_a_root_whose_comment_was_lost_is_not_taken_for_goexit(self) -> None:
        def row(leaf: int, *callers: int) -> str:
            stack = " ".join(hex(address + 1) for address in (leaf, *callers))
            return f"1 @ {stack}\n#\t{leaf:#x}\tf{leaf:x}+0x1\ta.go:1\n"

        for rows, want in [
            (
                [row(1, 8), row(2, 9), row(3, 9)],
                ["0x8;f1", "runtime.goexit;f2", "runtime.goexit;f3"],
            ),
            ([row(1, 8), row(2, 9)], ["0x8;f1", "0x9;f2"]),
            ([row(1, 8), row(2, 8, 9)], ["0x8;f1", "0x9;0x8;f2"]),
        ]:
            profile = self.convert(f"goroutine profile: total {len(rows)}\n{''.join(rows)}")
            self.assertCountEqual(profile.stacks(), want)

    def test_frames_without_comments_get_a_remedy(self) -> None:
        self.write("in", GO)
        self.assertIn("--binary", self.check("legacy2pb --strict in").stderr)
        self.write("in", "goroutine profile: total 1\n1 @ 0x11\n#\t0x10\tf+0x1\ta.go:1\n")
        self.assertEqual(self.check("legacy2pb in").stderr, "")

    def test_labels_belong_to_the_row_above(self) -> None:
        labels = [sample.labels for sample in self.convert(GO).samples]
        self.assertEqual(labels, [[Label("job", 'a "b"\tc\u00e9'), Label("z", "1")], [], []])

    def test_old_go_gives_return_addresses_and_repeats_those_of_inlined_calls(self) -> None:
        comments = (
            "#\t0x11\tinner+0x1\ta.go:1\n#\t0x11\touter+0x1\ta.go:5\n#\t0x21\tmain+0x1\ta.go:9\n"
        )
        profile = self.convert(f"goroutine profile: total 1\n1 @ 0x11 0x21\n{comments}")
        names = [location.names for location in profile.samples[0].locations]
        self.assertEqual(names, [["inner", "outer"], ["main"]])


class RawTest(support.TestCase):
    def test_a_local_dump_has_one_type_and_no_more_is_subtracted(self) -> None:
        symbols = {0x10: "leaf", 0x1F: "wrong", 0x20: "main<0000000000001070>--inlined(int)"}
        profile = self.convert(dump(symbols, cpu([(1 << 33, [0x10, 0x20])], None, period=1)))
        self.assertEqual(types(profile), ["samples"])
        self.assertEqual(profile.stacks(), {"main;inlined;leaf": 1 << 33})
        self.assertEqual([at.address for at in profile.locations], [0x10, 0x20])
        self.assertEqual(profile.mappings[0].file, "/none/app")
        self.assertTrue(profile.mappings[0].has_inline_frames)

    def test_the_body_is_known_by_its_own_header(self) -> None:
        symbols = {0x401011: "leaf", 0x401020: "caller"}
        stack = "@ 0x401011 0x401021\n"
        bodies = {
            HEAP: [1, 8],
            f"heap_v2/1\nt*: 1: 8 [0: 0]\n{stack}t*: 1: 8 [0: 0]\n": [1, 8],
            f"--- contention:\ncycles/second=1000000000\n9 2 {stack}": [2, 9],
            f"--- mutex:\ncycles/second=1000000000\nsampling period=3\n9 2 {stack}": [2, 9],
        }
        for body, want in bodies.items():
            for marker in ["--- profile\n", "--- heap\n", "--- growth\n", ""]:
                with self.subTest(body=body, marker=marker):
                    profile = self.convert(dump(symbols, body, marker))
                    self.assertEqual(
                        (list(profile.stacks()), totals(profile)), (["caller;leaf"], want)
                    )
            if body.startswith("---"):
                self.assertEqual(
                    totals(self.convert(dump(symbols, body, "--- contention\n"))), want
                )

    def test_both_tools_keys_for_a_fetched_cpu_profile(self) -> None:
        for leaf_key in (0x401010, 0x40100F):
            body = cpu([(2, [0x401010, 0x401021])])
            profile = self.convert(dump({leaf_key: "leaf", 0x401020: "caller"}, body))
            self.assertEqual(profile.stacks("cpu"), {"caller;leaf": 20_000_000})

    def test_an_address_is_no_name_and_takes_none_from_its_neighbour(self) -> None:
        symbols = {0x401011: "??", 0x401020: "0x0000000000401020", 0x401021: "next"}
        self.assertEqual(self.convert(dump(symbols, HEAP)).functions, [])

    def test_names_read_as_the_demangler_would_give_them(self) -> None:
        cases = {
            "a::It::operator--()<0000000000001180>--b(int)": "a::It::operator--;b",
            "a::It::operator----b": "a::It::operator--;b",
            "a::It::operator---b": "a::It::operator-;b",
            "my_operator--b": "my_operator;b",
            "decltype (--{parm#1}) f<int>(int)": "f",
            "std::map<int, long>::at(int const&) const": "std::map::at",
            "unsigned long* (anonymous namespace)::f<((1)>(2))>(int)": "(anonymous namespace)::f",
            "std::ostream& std::operator<< <char>(std::ostream&, char)": "std::operator<<",
            "void* operator new[]<A>(unsigned long)": "operator new[]",
            "a::B::operator unsigned int() const": "a::B::operator unsigned int",
            "f() const::{lambda(int)#1}::operator()(int) const": "f::{lambda(int)#1}::operator()",
            "a::name[abi:cxx11]() [clone .cold]": "a::name[abi:cxx11]",
            "S std::operator+<char, T<char> >(S&&)": "std::operator+",
            "non-virtual thunk to a::B::~B()": "non-virtual thunk to a::B::~B",
            "memcpy@@GLIBC_2.14<000a0a67>": "memcpy",
            "<alloc::Vec<T> as core::Drop>::drop": "<alloc::Vec<T> as core::Drop>::drop",
            "net/http.(*conn).serve": "net/http.(*conn).serve",
            "a::unbalanced<(": "a::unbalanced<(",
        }
        body = cpu([(1, [key]) for key in range(16, 16 + len(cases))], None, period=1)
        profile = self.convert(dump(dict(enumerate(cases, 16)), body))
        got = [";".join(sample.names[::-1]) for sample in profile.samples]
        self.assertEqual(got, list(cases.values()))

    def test_demangle_chooses_how_much_is_kept(self) -> None:
        name = "int a::f<long>(long)"
        for style, want in {"short": "a::f", "templates": "a::f<long>", "full": name}.items():
            (function,) = self.convert(
                dump({0x401020: name}, HEAP), f"--demangle={style}"
            ).functions
            self.assertEqual((function.name, function.system_name), (want, name))

    def test_symbols_without_a_profile_are_refused(self) -> None:
        self.write("in", dump({0x10: "f"}, "", "--- heap\n"))
        self.assert_fails("legacy2pb in", "no profile follows", "jeprof")


class OtherTest(support.TestCase):
    def test_threadz_keeps_its_names(self) -> None:
        text = (
            "--- Thread 7f (name: a/1) stack: ---\n PC: 0x10: Wait<0x99>(int)\n 0x21: main\n 0x31"
        )
        self.assertEqual(self.convert(text).stacks(), {"0x30;main;Wait": 1})

    def test_java_frames_have_names_and_no_addresses(self) -> None:
        table = """
            0x0 a.B.c (B.java:12)
            0x1 a.B.native (B.java:-2)
            0x2 JVM_Sleep (/jdk/lib/libjvm.so)
            0x3 generated stub/JIT
            0x4 GC
            0x5 unused
        """
        profile, messages = self.convert_noisy(cpu([(1, [0, 1, 2, 3, 4, 9])], table, java=True))
        frames = [
            (n.function.name, n.function.file, n.line) for at in profile.locations for n in at.lines
        ]
        want = [("a.B.c", "B.java", 12), ("a.B.native", "B.java", 0), ("JVM_Sleep", "libjvm.so", 0)]
        self.assertEqual(frames, [*want, ("STUB", "", 0), ("GC", "", 0)])
        self.assertEqual({at.address for at in profile.locations}, {0})
        self.assertIn("lacks 1 frame", messages)
