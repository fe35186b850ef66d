"""Stacks as each tool prints them."""

_TEXTS = [
    """\
Attaching 1 probe...
@calls[
    vfs_read+142
    do_syscall_64+9
,
\t7f12a0001234 read+18 (/lib/libc.so.6)
, shop]: 3
@bytes[, , idle]: 2
""",
    """\
    vfs_read
    --
    b'read'
    -                shop (41)
        3
""",
    """\
CPU     ID                    FUNCTION:NAME
  0  64091                        :tick-60s
  shop
              libc.so.1`read+0xa
              shop`a::_$LT$T$GT$::f::h0123456789abcdef+0x2d
              0x4011
                3
""",
    """\
2024-05-01 12:00:00
"main" #1 prio=5 tid=0x00007f52f4011800 nid=0x10 runnable
   java.lang.Thread.State: RUNNABLE
\tat java.lang.Thread.sleep(java.base@17/Native Method)
   Mounted virtual thread #21
\tat Shop$$Lambda/0x0001.run(Shop.java:7)

Thread 9: (state = BLOCKED)
 - a.B.f(int) @bci=0, line=12 (Interpreted frame)
""",
    """\
Thread 2 (Thread 0x7f1c2d7fe700 (LWP 42) "worker"):
#0  0x00007f1c2e0a1d1d in read () from /lib/libc.so.6
#1  <signal handler called>
#2  shop::Take<void (int)> (cart=0x0,
    count=2) at shop.cc:12
""",
    """\
PID 41 - process
TID 42:
#0  0x0000000000401196 - 1 _ZN4shop4TakeEi - /bin/shop
    /src/shop.c:12:3
Stack trace of thread 43:
#0  0x0000000000401200 n/a (shop + 0x1200)
""",
    """\
goroutine 7 [chan receive, 2 minutes]:
main.(*Cart).wait(0xc0, {0x1, 0x2})
\t/src/cart.go:12 +0x1d
...9 frames elided...
created by main.main in goroutine 1
\t/src/main.go:7 +0x25
""",
]


def seeds() -> list[bytes]:
    return [text.encode() for text in _TEXTS]
