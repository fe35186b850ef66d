"""--remote against symbol pages in the style of gperftools and brpc: what is asked and believed."""

from tests.remote import support
from tests.remote.mock_server import (
    Reply,
    Request,
    always,
    brpc_symbols,
    gperftools_symbols,
    in_turn,
    site,
)
from tests.remote.support import NAMES, SHOP, SYMBOLS, at, names_in, of_addresses, of_stacks
from tests.support import profile_proto
from tests.support.profile_proto import Mapping

APP = Mapping(0x1000, 0x2000, 0, "/gone/shop")
MANY = {0x7F0000000000 + 16 * i: f"f{i // 4}" for i in range(100_000)}


class PageTest(support.TestCase):
    def test_one_post_names_the_frames(self) -> None:
        server = self.serve(SHOP)
        self.save(of_addresses(NAMES, APP))
        profile, messages = self.symbolize(f"http://{server.address}/pprof/symbol")
        self.assertEqual((profile.stacks(), messages), (support.NAMED, ""))
        self.assertEqual([r.body for r in server.requests if r.body], [b"0x1010+0x1020"])
        self.assertEqual({f.system_name for f in profile.functions}, set(NAMES.values()))
        self.assertEqual(profile.mappings[0][5:], (True, False, False, False))

    def test_names_are_demangled_as_asked(self) -> None:
        profile, _ = self.symbolize(self.serve(SHOP).address, "--demangle=full")
        self.assertEqual(profile.stacks(), {"main;shop::Sell(int)": 5})

    def test_the_page_is_found_from_what_the_user_gives(self) -> None:
        for given, page in [
            ("", "/pprof/symbol"),
            ("/", "/debug/pprof/symbol"),
            ("/admin", "/admin/pprof/symbol"),
            ("/admin/", "/admin/symbol"),
            ("/a/pprof/profile?seconds=5", "/a/pprof/symbol"),
            ("/heapz", "/symbolz"),
            ("/names", "/names"),
        ]:
            with self.subTest(given):
                server = self.serve(site({page: SYMBOLS}, other=Reply("<html>Hello</html>")))
                self.assert_named(server.address + given)
                self.assertEqual([line for line in server.log if "POST" in line], [f"POST {page}"])

    def test_a_page_that_takes_only_post_is_found(self) -> None:
        def page(request: Request) -> Reply:
            return SYMBOLS(request) if request.method == "POST" else Reply(status=405)

        self.assert_named(self.serve(site({"/pprof/symbol": page})).address)

    def test_brpc_gives_no_address_and_no_end_mark_as_a_name(self) -> None:
        page = brpc_symbols({0x1000: "shop::Sell", 0x1018: "main", 0x1100: "", 0x1800: "_end"})
        self.save(of_addresses([0x10, 0x1010, 0x1020, 0x1200, 0x55550000]))
        profile, _ = self.symbolize(self.serve(site({"/pprof/symbol": page})).address)
        self.assertEqual(names_in(profile), {0x1010: "shop::Sell", 0x1020: "main"})

    def test_rows_count_by_their_address_and_names_become_utf8(self) -> None:
        rows = b"0x9\tunasked\r\n0x1020\tmain\r\nwhat?\r\n0x1010\tcaf\xe9 au lait"
        profile, _ = self.symbolize(self.serve(always(Reply(rows))).address + "/symbol")
        self.assertEqual(profile.stacks(), {"main;caf\ufffd au lait": 5})

    def test_100000_addresses_go_in_batches_and_each_once(self) -> None:
        server = self.serve(gperftools_symbols(MANY))
        self.save(of_addresses(MANY))
        profile, _ = self.symbolize(server.address + "/pprof/symbol")
        self.assertTrue(names_in(profile) == MANY)
        self.assertTrue(server.asked == list(MANY))
        self.assertLess(len(server.requests), 20)
        self.assertLessEqual(max(len(request.body) for request in server.requests), 128 << 10)

    def test_batches_shrink_to_the_servers_limit(self) -> None:
        names = dict(list(MANY.items())[:2000])
        page = gperftools_symbols(names)
        server = self.serve(lambda r: Reply(status=413) if len(r.body) > 1000 else page(r))
        self.save(of_addresses(names))
        self.assertTrue(names_in(self.symbolize(server.address + "/symbol")[0]) == names)

    def test_names_from_before_a_failure_are_kept(self) -> None:
        names = dict(list(MANY.items())[:10_000])
        server = self.serve(in_turn(gperftools_symbols(names), Reply("out of memory", 500)))
        self.save(of_addresses(names))
        profile, messages = self.symbolize(server.address + "/symbol")
        self.assert_warns(messages, "HTTP 500: out of memory")
        self.assertEqual(list(names_in(profile)), server.requests[0].addresses)
        self.assertEqual(len(profile.locations), len(names))


class WhatIsSentTest(support.TestCase):
    def test_local_files_come_first(self) -> None:
        self.write("app.c", "int main(void) {\n  return 0;\n}\n")
        app = self.compile("app.c", "app", "-no-pie")
        main = int(self.output("nm app | grep ' T main$'").split()[0], 16)
        local = Mapping(main & ~0xFFF, (main | 0xFFF) + 1, 0x1000, str(app))
        self.save(of_stacks([at(main, local), at(0x1010, APP._replace(file="/gone/lib.so"))]))
        server = self.serve(gperftools_symbols(NAMES | {main: "from_the_server"}))
        profile, _ = self.symbolize(server.address + "/pprof/symbol")
        self.assertEqual(profile.stacks(), {"shop::Sell;main": 5})
        self.assertTrue(profile.samples[0].locations[0].lines[0].function.file.endswith("app.c"))
        self.assertEqual(server.asked, [0x1010])

    def test_nothing_is_sent_without_need(self) -> None:
        server = self.serve(SHOP)
        self.symbolize(server.address, "--symbolize=none")
        self.save(of_stacks([at(0x1010, name="f")]))
        self.symbolize(server.address)
        self.assertEqual(server.log, [])

    def test_only_the_programs_own_code_is_sent(self) -> None:
        others = [
            at(0xFFFFFFFF81000010, Mapping(0xFFFFFFFF81000000, 2**64 - 1, 0, "[guest.kernel]")),
            at(0x3010, Mapping(0x3000, 0x4000, 0x3000, "/gone/perf-1.map")),
            at(0x4010, Mapping(0x4000, 0x5000)),
            at(0x5010),
            at(0, APP),
        ]
        self.save(of_stacks([at(0x1010, APP), *others]))
        server = self.serve(site({"/pprof/symbol": brpc_symbols({0x1000: "f"})}))
        self.assertEqual(names_in(self.symbolize(server.address)[0]), {0x1010: "f"})
        self.assertEqual(server.asked, [0x1010])

    def test_a_rebased_mapping_is_refused(self) -> None:
        self.save(of_stacks([at(a, APP) for a in NAMES], comments=["#rebased /gone/shop"]))
        server = self.serve(SHOP)
        self.assert_bare(server.address, "/gone/shop", "rebased", flags="--trust-remote")
        self.assertEqual(server.log, [])

    def test_force_replaces_a_wrong_name_but_keeps_lines(self) -> None:
        self.save(of_stacks([at(0x1010, name="wrong"), at(0x1020, name="main", line=7)]))
        profile, _ = self.symbolize(self.serve(SHOP).address, "--force")
        self.assertEqual(profile.stacks(), support.NAMED)
        self.assertEqual(profile.samples[0].locations[1].lines[0].line, 7)


class IdentityTest(support.TestCase):
    def with_command_line(self, text: str) -> str:
        return self.serve(site({"/pprof/symbol": SYMBOLS, "/pprof/cmdline": Reply(text)})).address

    def test_another_program_is_refused_unless_trusted(self) -> None:
        self.save(of_addresses(NAMES, APP))
        server = self.with_command_line("/bin/mill\n--input\nshop\n")
        self.assert_bare(server, "it runs mill, not shop", "--trust-remote")
        self.assert_named(server, "--trust-remote")

    def test_the_same_program_is_known_however_it_was_started(self) -> None:
        self.save(of_addresses(NAMES, APP))
        for text in "./shop\0-v", "/lib/ld.so /opt/shop-1.2", "/proc/self/exe", "<html>", "":
            with self.subTest(text):
                self.assert_named(self.with_command_line(text))

    def test_the_profiles_own_names_are_witnesses(self) -> None:
        server = self.serve(SHOP).address
        self.save(of_stacks([at(0x1010, name="shop::Sell"), at(0x1020)]))
        self.assert_named(server)
        self.save(of_stacks([at(0x1010, name="mill::Grind"), at(0x1020)]))
        profile, messages = self.symbolize(server)
        self.assertEqual(profile.stacks(), {"0x1020;mill::Grind": 5})
        self.assert_warns(messages, "at 0x1010, where the profile has mill::Grind")

    def test_of_two_programs_at_one_address_only_the_servers_is_named(self) -> None:
        mill = APP._replace(file="/gone/mill")
        self.save(of_stacks([at(0x1020, APP)], [at(0x1010, mill)]))
        for text, names in {"shop": {0x1020: "main"}, "": {}}.items():
            with self.subTest(text):
                profile, messages = self.symbolize(self.with_command_line(text))
                self.assertEqual(names_in(profile), names)
                self.assert_warns(messages, "at the same addresses")


class FailingServerTest(support.TestCase):
    def test_each_failure_is_one_warning_and_loses_no_sample(self) -> None:
        for problem, page in {
            "HTTP 404: no such page": site({}),
            "HTTP 500: it broke": always(Reply("it\nbroke\n", 500)),
            "HTTP 500: by POST": in_turn(Reply("by POST", 500), Reply(status=405)),
            "HTTP 500: no luck": in_turn(Reply("no luck", 500), SYMBOLS),
            "HTTP 403: by GET": in_turn(Reply(status=405), Reply("by GET", 403)),
            "HTTP 413": always(Reply(status=413)),
            "not a symbol page's: Sign in": always(Reply("<html><title>Sign in</title></html>")),
            "not a symbol page's": always(Reply(bytes(range(256)))),
            "has no symbols": always(Reply("num_symbols: 0\n")),
            "knows none of the addresses": gperftools_symbols({1: "f", 2: "g"}),
        }.items():
            with self.subTest(problem):
                url = f"http://{self.serve(page).address}/pprof/symbol"
                self.assert_bare(url, url, problem)

    def test_a_closed_port(self) -> None:
        address = self.closed_port()
        self.assert_bare(address, address, "is the server running?")

    def test_strict_writes_nothing(self) -> None:
        result = self.shell(f"pbsymbolize in.pb --remote={self.closed_port()} --strict -o out")
        self.assertEqual((result.status, (self.dir / "out").exists()), (1, False))

    def test_a_later_run_finishes_the_job(self) -> None:
        first = self.check(f"pbsymbolize in.pb --remote={self.closed_port()}")
        self.save(profile_proto.parse(first.stdout))
        self.assert_named(self.serve(SHOP).address)
