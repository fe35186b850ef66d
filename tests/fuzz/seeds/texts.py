"""Seeds of the formats that are text, or nearly so."""

from tests.fuzz.seeds.pack import Seeds
from tests.legacy.support import LAYOUTS, MAP, cpu

PERF_MAP = b"""\
1000 10 void java.lang.Thread.run()
0x1010 0x10 Ljava/lang/Thread;::run(Thread.java:7)
1020 10 La/B;f(Ljava/lang/String;)I
1030 10 LShop;::pay->LCart;::sum->LItem;::price
1040 10 LCart;::sum in LShop;::pay
1050 80 JS:*mix /srv/a.js:3:18
1060 10 py::fib:/srv/a.py
"""

KALLSYMS = b"""\
0000000000000000 A fixed_percpu_data
ffffffff81000000 T _text
ffffffff81000000 T startup_64
ffffffff81000040 t clear_page
ffffffff81000100 T _etext
ffffffffc0000000 t ext4_read\t[ext4]
ffffffff81000180 t bpf_prog_1_f\t[bpf]
"""

_SHORT_MAP = """\
--- Memory map: ---
build=/opt/app
400000-500000: $build/server (@1000) abcd1234
1000-2000 rwxp 00000000 00:00 0
2000-3000 rw-s 00000000 fe:00 5 /tmp/hsperfdata_me/77
600000-800000 r-xp 00000000 00:0f 9 /anon_hugepage (deleted)
"""
_RECORDS = [(1, [0x401010, 0x70000011, 0x401021]), (2, [0x401030, 0x70000011])]
_ROWS = "1: 8 [2: 16] @ 0x401011\n2: 2048 [2: 2048] @ 0x401021 0x401031\n"
_HEAP = f"heap profile: 3: 2056 [4: 2064] @ heapprofile\n{_ROWS}\nMAPPED_LIBRARIES:\n{MAP}"
_GO_FRAMES = (
    "#\t0x200\tmain.(*T[...]).walk+0x20\t\t/src/walk.go:12\n#\t0x300\tmain.main+0x5\tm.go:7\n"
)
_JAVA_FRAMES = "\n0x3 a.B.c (B.java:1)\n0x4 malloc (/lib/libc.so)\n0x5 GC\n"
_SYMBOLS = """\
--- symbol
binary=/none/app
0x0000000000401010 int a::f<std::vector<int> >(T const&) const--(anonymous namespace)::g()
0x0000000000401020 a::operator<<(a::B&)::{lambda(int)#1}::operator()(int) [clone .cold]
0x0000000000401030 main.(*T).f
---
"""
_JEMALLOC = f"""\
heap_v2/1024
  t*: 3: 96 [7: 224]
  t0: 1: 32 [3: 96] main thread
@ 0x71000011 0x401011 0x401021
  t*: 3: 96 [5: 160]
  t0: 1: 32 [1: 32]
  t5: 2: 64 [4: 128]

MAPPED_LIBRARIES:
{MAP}"""
_THREADZ = f"""\
--- threadz 1 ---
--- Thread 7f01 (name: io/worker/11) stack: ---
  PC: 0x401010 0x401010 0x401021
      creator: 0x401031
--- Thread 7f02 (name: timer/12) stack: ---
  [same as previous thread]
---- no stack trace for 1 thread ----
--- Thread 7f03 (name: main/10) stack: ---
  PC: 0x401040: a::f<int>(int)
{_SHORT_MAP}"""
_SCRIPT = """\
# ========
# hostname : web3
# cmdline : perf record -g
# event : name = cpu-clock:pppH, , size = 128
app 4021/4022 [001]  70.000100:     250000 cpu-clock:pppH:
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\t            1200 fill+0x4 (inlined)
  fill.h:3
\t            1200 main+0x40 (/bin/app)
  main.c:12

Web Content 77 70.500100: sched:sched_switch: prev_comm=a prev_pid=1
\t    7f0000001000 LazyCompile:*f (a) /x.js:1+0x5 (/tmp/perf-77.map)
\t            3300 [unknown] (/bin/app (deleted))

"""
_FOLDED = "main;parse;lex 30\nmain;java/A.f_[j];g_[i];clear_page_[k] 2\nmy app;f(int) 1.5\n"

_SEEDS: dict[str, list[str | bytes]] = {
    "legacy_cpu": [
        *(cpu(_RECORDS, layout=layout) for layout in LAYOUTS),
        cpu(_RECORDS, _SHORT_MAP),
        cpu(_RECORDS, None),
    ],
    "legacy_heap": [
        _HEAP,
        *(
            f"%warn old\nheap profile: 3: 2056 [4: 2064] @ {kind}\n{_ROWS}{_SHORT_MAP}"
            for kind in ("heap_v2/524288", "growthz", "fragmentationz")
        ),
        f"heap profile: 1: 8 [1: 8] @ heap/1048576\n1: 8 [1: 8] @ 0x101 0x201 0x301\n{_GO_FRAMES}",
    ],
    "legacy_jemalloc": [_JEMALLOC],
    "legacy_contention": [
        f"--- mutex:\ncycles/second=2000\nsampling period=5\n60 1 @ 0x201 0x301\n{_GO_FRAMES}",
        f"--- contentionz 1 ---\ndiscarded samples = 3\nms since reset = 2\n7 1 @ 0x401011\n{MAP}",
    ],
    "legacy_counts": [
        "goroutine profile: total 4\n3 @ 0x101 0x201 0x301\n"
        f'# labels: {{"job":"a \\"b\\"\\x09\\u00e9", "z":"1"}}\n{_GO_FRAMES}\n1 @ 0x0\n#\t0x0\n'
    ],
    "legacy_threadz": [_THREADZ],
    "legacy_java": [
        f"--- heapz 1 ---\nformat = java\nresolution = bytes\n64 2 @ 0x3 0x4\n{_JAVA_FRAMES}",
        "--- contentionz 1 ---\nformat = java\nresolution = microseconds\nsampling period = 100\n"
        f"7 1 @ 0x3 0x5\n{_JAVA_FRAMES}",
        cpu([(2, [3, 4, 5])], _JAVA_FRAMES, java=True),
    ],
    "legacy_raw": [
        f"{_SYMBOLS}--- heap\n{_HEAP}",
        f"{_SYMBOLS}--- heap\n{_JEMALLOC}",
        f"{_SYMBOLS}--- profile\n".encode() + cpu(_RECORDS, ""),
    ],
    "folded": [_FOLDED, "main;f 3 5\nmain 1 0\n", _FOLDED.encode("utf-16"), "a;b 1\rb 2\r"],
    "perf_script": [_SCRIPT, "  app 12 [000] 1.000001: 5 cycles:u:  401010 f+0x1 (/bin/app)\n"],
    "perf_map": [PERF_MAP],
    "kallsyms": [KALLSYMS],
    "demangle": [
        "_ZNSt6vectorIN1a1BESaIS1_EE12emplace_backIJRiS0_EEEDTcl1fspfp_EEDpOT_.cold",
        "_ZZ1fiENKUlvE0_clEv",
        "_ZThn8_NSsC1Ev@plt",
        "_ZN12_GLOBAL__N_11AcvT_ILi3EA2_PFvvEEEv",
        "_ZN38_$LT$a..B$LT$T$GT$$u20$as$u20$c..D$GT$1f17h0123456789abcdefE.llvm.42",
        "_RINvCs1_1a1fTmRShEKj3_FG_UKCeEuEB2_",
        "_RNCNvXs_Cs1_1aINtB6_1BDNtB6_1Cp1DhEL_ENtB6_1E1f0",
        "__solver_MOD_relax.part.0",
        "_QMsolverPrelax",
    ],
    "symbol_reply": [
        "num_symbols: 1\n0x1010 main.main\n0x1020 main.(*T).f\n",
        "0x0000000000001010\t_ZN4shop4SellEi\r\n0x1020\t0x00001020\n0x1030\t??\n",
    ],
    "url": ["localhost:6060", ":80/pprof/", "https://me:a%40b@[::1]:8443/a/heap?seconds=3&gc#top"],
}


def seeds() -> Seeds:
    return {
        target: [each.encode() if isinstance(each, str) else each for each in contents]
        for target, contents in _SEEDS.items()
    }
