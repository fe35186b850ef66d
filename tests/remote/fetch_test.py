"""pbfetch against a real Go server, and against pages that real C++ profilers wrote."""

import contextlib
import gzip
import os
import re
import socket
import subprocess
import time

from tests.remote import support
from tests.remote.mock_server import (
    HANG_UP,
    SILENCE,
    Page,
    Reply,
    Request,
    always,
    brpc_symbols,
    in_turn,
    site,
)
from tests.remote.support import BARE, NAMED, NAMES, SYMBOLS
from tests.support import profile_proto

MIB = 1 << 20
PROFILE = Reply(profile_proto.serialize(support.of_addresses(NAMES)))
SHOP = site({"/pprof/heap": PROFILE, "/pprof/profile": PROFILE, "/pprof/symbol": SYMBOLS})


def has_ipv6() -> bool:
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET6) as probe:
        probe.bind(("::1", 0))
        return True
    return False


def after(seconds: float, reply: Reply) -> Page:
    def answer(_: Request) -> Reply:
        time.sleep(seconds)
        return reply

    return answer


class GoTest(support.TestCase):
    def test_a_bare_address_means_cpu(self) -> None:
        profile = self.profile(f"pbfetch --seconds=1 {self.go_server('-busy')}")
        self.assertEqual([kind.type for kind in profile.sample_types], ["samples", "cpu"])
        self.assertGreater(profile.flat()["main.spin"], 0)

    def test_each_page_in_both_forms(self) -> None:
        server = self.go_server("-rates")
        for form in "", "?debug=1":
            with self.subTest(form):
                heap, goroutine, block, mutex = (
                    self.profile(f"pbfetch --strict {server}/debug/pprof/{page}{form}")
                    for page in ("heap", "goroutine", "block", "mutex")
                )
                hoard = [n // MIB for name, n in heap.cum().items() if "hoard" in name]
                self.assertEqual(hoard, [8])  # The collector may add a few bytes.
                self.assertEqual(goroutine.cum()["main.park"], 7)
                self.assertGreater(block.cum("delay")["main.contend"], 0)
                self.assertGreater(mutex.cum("contentions").total(), 0)
                self.assertGreater(heap.time_nanos, 0)

    def test_seconds_give_the_change_of_another_page(self) -> None:
        profile = self.profile(f"pbfetch --seconds=1 {self.go_server()}/goroutine")
        self.assertEqual(profile.cum()["main.park"], 0)
        self.assertGreaterEqual(profile.duration_nanos, 10**9)

    def test_an_empty_block_or_mutex_profile_is_explained(self) -> None:
        server = self.go_server()
        for page, call in {
            "block": "SetBlockProfileRate",
            "mutex": "SetMutexProfileFraction",
        }.items():
            for form in "", "?debug=1":
                with self.subTest(page + form):
                    result = self.check(f"pbfetch {server}/debug/pprof/{page}{form}")
                    self.assert_warns(result.stderr, "empty", f"runtime.{call}")
                    self.assertEqual(profile_proto.parse(result.stdout).samples, [])

    def test_the_servers_own_error_is_passed_on(self) -> None:
        server = self.go_server()
        self.assert_fails(f"pbfetch {server}/debug/pprof/haep", server, "404: Unknown profile")
        # Whichever comes second is refused, while the other goes on.
        both = [self.start(f"exec pbfetch --seconds=600 {server}") for _ in range(2)]
        while not (ended := [process for process in both if process.poll() is not None]):
            time.sleep(0.02)
        result = self.finish(ended[0])
        self.assertEqual((result.status, result.stdout), (1, b""))
        self.assertRegex(result.stderr, "HTTP 500: .*cpu profiling already in use")

    def test_pprof_reads_the_result(self) -> None:
        self.check(f"pbfetch {self.go_server()}/goroutine?debug=1 -o out.pb.gz")
        self.assertIn("main.park", self.pprof("-top out.pb.gz"))


class GperftoolsTest(support.TestCase):
    def record(self, library: str, variable: str, output: str) -> Page:
        """Runs shop.c, and gives a server's pages for that run. The program's file stays."""
        self.compile("tests/remote/shop.c", "shop", f"-fPIE -pie -Wl,--no-as-needed -l{library}")
        self.check(f"{variable}=out ./shop")
        page = self.read(output)
        start, offset = re.findall(rb"([0-9a-f]+)-\w+ r-xp (\w+) .*/shop\n", page)[0]
        base = int(start, 16) - int(offset, 16)
        rows = re.findall(r"(?m)^(\w+) \w (\S+)$", self.output("nm shop"))
        symbols = brpc_symbols({base + int(start, 16): name for start, name in rows})
        return site(
            {"/pprof/heap": Reply(page), "/pprof/profile": Reply(page), "/pprof/symbol": symbols}
        )

    def test_a_heap_is_named_by_the_local_file_or_else_by_the_server(self) -> None:
        server = self.serve(self.record("tcmalloc", "HEAPPROFILE", "out.0001.heap"))
        local = self.profile(f"pbfetch {server.address}/pprof/heap")
        self.check("rm shop")
        remote = self.profile(f"pbfetch {server.address}/pprof/heap")
        for profile, files in (local, {"shop.c"}), (remote, {""}):
            self.assertEqual(profile.cum()["stock"], 3 * MIB)
            stock = [function for function in profile.functions if function.name == "stock"]
            self.assertEqual({os.path.basename(function.file) for function in stock}, files)

    def test_another_file_at_the_servers_path_gives_no_names(self) -> None:
        server = self.serve(self.record("tcmalloc", "HEAPPROFILE", "out.0001.heap"))
        self.compile("tests/remote/shop.c", "other", "-fPIE -pie -Dstock=wrong")
        self.check("mv other shop")
        names = self.profile(f"pbfetch {server.address}/pprof/heap").cum()
        self.assertEqual((names["stock"], names["wrong"]), (3 * MIB, 0))

    def test_a_binary_cpu_profile(self) -> None:
        server = self.serve(self.record("profiler", "CPUPROFILE", "out"))
        self.check("rm shop")
        self.assertGreater(self.profile(f"pbfetch {server.address}").share("work"), 0.5)


class RequestTest(support.TestCase):
    def test_the_time_that_is_asked_for(self) -> None:
        for arguments, target in {
            "": "/pprof/profile?seconds=30",
            " --seconds=120": "/pprof/profile?seconds=120",
            "/pprof/profile?seconds=5": "/pprof/profile?seconds=5",
            "/pprof/profile?seconds=5 --seconds=7": "/pprof/profile?seconds=7",
            "/heap?gc=1": "/pprof/heap?gc=1",
        }.items():
            with self.subTest(arguments):
                server = self.serve(SHOP)
                profile = self.profile(f"pbfetch {server.address}{arguments}")
                self.assertEqual(profile.stacks(), NAMED)
                self.assertEqual(
                    [r.target for r in server.requests[-2:]], [target, "/pprof/symbol"]
                )

    def test_a_port_alone_means_localhost(self) -> None:
        server = self.serve(SHOP)
        # localhost is ::1 too, where nothing else may have this port.
        with contextlib.ExitStack() as held:
            if has_ipv6():
                held.enter_context(socket.socket(socket.AF_INET6)).bind(("::1", server.port))
            self.assertEqual(self.profile(f"pbfetch :{server.port}").stacks(), NAMED)
        self.assertEqual(server.requests[0].headers["Host"], f"localhost:{server.port}")

    def test_a_page_for_every_path_does_not_hide_the_profile(self) -> None:
        pages: dict[str, Page | Reply] = {"/pprof/profile": PROFILE, "/pprof/symbol": SYMBOLS}
        server = self.serve(site(pages, other=Reply("<html>Hello</html>")))
        self.assertEqual(self.profile(f"pbfetch {server.address}").stacks(), NAMED)

    def test_the_http_flags_serve_both_requests(self) -> None:
        server = self.serve(SHOP, self.tls(wants_client=True))
        flags = "--tls-ca=ca.pem --tls-cert=client.pem --tls-key=client.key --header='A: 1'"
        profile = self.profile(f"pbfetch {flags} {server.address}/pprof/heap?key=2")
        self.assertEqual(profile.stacks(), NAMED)
        self.assertEqual([(r.headers["A"], r.query) for r in server.requests], [("1", "key=2")] * 2)

    def test_no_secret_gets_into_the_profile(self) -> None:
        result = self.check(f"pbfetch me:sesame@{self.serve(SHOP).address}/pprof/heap?key=sesame")
        self.assertNotIn(b"sesame", gzip.decompress(result.stdout))

    def test_names_may_come_from_elsewhere_or_not_at_all(self) -> None:
        server, other = self.serve(always(PROFILE)), self.serve(SHOP)
        fetch = f"pbfetch {server.address}/pprof/heap"
        self.assertEqual(self.profile(f"{fetch} --symbolize=none").stacks(), BARE)
        self.assertEqual(self.profile(f"{fetch} --remote={other.address}").stacks(), NAMED)
        self.assertEqual(server.log, ["GET /pprof/heap"] * 2)

    def test_the_timeout_starts_after_the_profiling_time(self) -> None:
        server = self.serve(after(2.2, PROFILE))
        command = f"pbfetch --seconds=600 --timeout=2 --symbolize=none {server.address}"
        profile = self.profile(command)
        self.assertEqual((profile.stacks(), profile.duration_nanos), (BARE, 0))

    def test_a_terminal_shows_the_wait(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        server = self.serve(always(SILENCE))
        self.start(
            f"exec pbfetch {server.address} -o out", stderr=terminal, stdout=subprocess.DEVNULL
        )
        os.close(terminal)
        shown = b""
        while not re.search(rb"pbfetch: profiling for 30 s: \d+%", shown):
            shown += os.read(screen, 4096)  # Fails once pbfetch has ended.


class FailureTest(support.TestCase):
    def test_each_failure_is_one_line_and_no_output(self) -> None:
        assert isinstance(PROFILE.body, bytes)
        for problem, reply in {
            "HTTP 401: who?; give credentials": Reply("who?", 401),
            "HTTP 404; check the path": Reply(status=404),
            "HTTP 500: no profiler": Reply("no profiler\n", 500),
            "the reply is empty": Reply(),
            "the reply is no profile: Sign in": Reply("<html><title>Sign in</title></html>"),
            "cut short": Reply(PROFILE.body[:-12]),
            "--max-reply": Reply(bytes(MIB + 1)),
        }.items():
            with self.subTest(problem):
                url = f"http://{self.serve(always(reply)).address}/pprof/heap"
                self.assert_fails(f"pbfetch {url} --max-reply=1 -o out", url, problem)
                self.assertFalse((self.dir / "out").exists())

    def test_a_dead_or_silent_server(self) -> None:
        closed, silent = self.closed_port(), self.serve(always(SILENCE)).address
        self.assert_fails(f"pbfetch {closed}", closed, "is the server running?")
        self.assert_fails(f"pbfetch {silent}/pprof/heap --timeout=0.2", silent, "--timeout")

    def test_the_reason_of_a_later_guess_is_not_lost(self) -> None:
        server = self.serve(site({"/pprof/profile": Reply("link with -lprofiler", 404)}))
        self.assert_fails(f"pbfetch {server.address}", "no such page", "link with -lprofiler")

    def test_a_busy_server_is_tried_again(self) -> None:
        server = self.serve(in_turn(Reply(status=503), SHOP))
        self.assertEqual(self.profile(f"pbfetch {server.address}/pprof/profile").stacks(), NAMED)

    def test_a_profile_that_was_cut_off_is_not_started_again(self) -> None:
        for reply in HANG_UP, Reply(status=504):
            server = self.serve(after(1.1, reply))
            self.assert_fails(f"pbfetch --seconds=1 {server.address}", "lower --seconds")
            self.assertEqual(len(server.requests), 1)

    def test_a_failing_symbol_page_loses_no_sample(self) -> None:
        server = self.serve(site({"/pprof/heap": PROFILE}))
        result = self.check(f"pbfetch {server.address}/pprof/heap")
        self.assert_warns(result.stderr, "/pprof/symbol: HTTP 404")
        self.assertEqual(profile_proto.parse(result.stdout).stacks(), BARE)

    def test_mistakes_are_found_before_anything_is_sent(self) -> None:
        server = self.serve(SHOP)
        self.env["http_proxy"] = f"http://{server.address}"  # Whatever is sent comes here.
        for arguments, problem in {
            "": "no server",
            "in.pb": "read saved profiles",
            "./gone": "read saved profiles",
            f"{server.address}/debug/pprof/trace": "no profile",
            f"{server.address}/goroutine?debug=2": "stack dump",
            f"{server.address}?seconds=1.5": "whole number",
            f"{server.address} --seconds=-1": "--seconds",
        }.items():
            with self.subTest(arguments):
                self.assert_fails(f"pbfetch {arguments}", problem, status=2)
        self.assert_fails(f"pbfetch {server.address} --binary=gone", "gone")
        self.assert_fails(f"pbfetch {server.address} -o in.pb", "-f replaces it")
        self.assertEqual(server.log, [])
