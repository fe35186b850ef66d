"""What Valgrind, heaptrack and cProfile write."""

import marshal

_CALLGRIND = """\
# callgrind format
cmd: ./app
positions: instr line
events: Ir Dr
ob=(1) /x/app
fl=(1) a.c
fn=(1) main
0x10 1 5 1
cfi=(2) b.c
cfn=(2) f(int)
calls=2 0x20 7
+2 +1 30
fl=(2)
fn=(2)
0x20 7 20
cfn=(3) f(int)'2
calls=1 * *
* * 10
fn=(3)
* * 10
totals: 35 1
"""
_XDEBUG = """\
version: 1
creator: xdebug 3.2.0 (PHP 8.2.7)
events: Time_(10ns) Memory_(bytes)

fl=(1) a.php
fn=(1) f
3 4 -8

fl=(1)
fn=(2) {main}
1 7 64
cfl=(1)
cfn=(1)
calls=1 0 0
2 4 -8

summary: 11 56
"""
_MASSIF = """\
desc: (none)
cmd: ./app
time_unit: i
#-----------
snapshot=0
#-----------
time=9
mem_heap_B=100
mem_heap_extra_B=0
mem_stacks_B=0
heap_tree=peak
n2: 100 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n1: 90 0x2: grow(int) (a.c:5)
  n0: 90 0x3: ??? (in /x/app)
 n0: 10 in 2 places, all below massif's threshold (1.00%)
"""
_HEAPTRACK = (
    "v 10400 3|X app|s 3 app|s 4 main|i 1000 1 2 1 7 2 1 9|t 1 0|t 1 1|a 10 2|+ 0|c 5|+ 0|- 0|"
)


def callgrind() -> list[bytes]:
    return [_CALLGRIND.encode(), _XDEBUG.encode()]


def massif() -> list[bytes]:
    return [_MASSIF.encode()]


def heaptrack() -> list[bytes]:
    return [_HEAPTRACK.replace("|", "\n").encode()]


def pstats() -> list[bytes]:
    main, f = ("a.py", 1, "<module>"), ("~", 0, "<built-in method f>")
    callers = {main: (2, 2, 1.0, 3.0), f: (4, 0, 2.0, 2.0)}
    return [marshal.dumps({main: (1, 1, 1.0, 4.0, {}), f: (2, 6, 3.0, 3.0, callers)})]
