"""HPROF's text, with each kind of table."""

_TRACES = """\
JAVA PROFILE 1.0.1, created Sun Jan 13 05:57:30 2013
--------
THREAD START (obj=5000012d, id = 7, name="main", group="main")
TRACE 1: (thread=7)
\ta.Cart.<init>(<Unknown Source>:Unknown line)
\ta.Shop.main(Shop.java:12)
TRACE 2:
\t<empty>
THREAD END (id = 7)
"""

_TABLES = [
    """\
CPU SAMPLES BEGIN (total = 5) Sun Jan 13 05:57:35 2013
rank   self  accum   count trace method
   1 60.00% 60.00%       3     1 a.Cart.<init>
CPU SAMPLES END
""",
    """\
CPU TIME (ms) BEGIN (total = 200) Sun Jan 13 05:57:35 2013
   1 12,50% 12,50%       9     1 a.Cart.<init>
CPU TIME (ms) END
MONITOR TIME BEGIN (total = 4 ms) Sun Jan 13 05:57:35 2013
   1 50.00% 50.00%       6     2 a.Lock (Java)
MONITOR TIME END
""",
    """\
HEAP DUMP BEGIN (1 objects, 8 bytes) Sun Jan 13 05:57:35 2013
OBJ 1 (sz=8, trace=2, class=a.Cart@1)
HEAP DUMP END
SITES BEGIN (ordered by live bytes) Sun Jan 13 05:57:35 2013
    1 80.00% 80.00%        64    2        96     3     1 byte[]
SITES END
""",
]


def seeds() -> list[bytes]:
    return [(_TRACES + tables).encode() for tables in _TABLES]
