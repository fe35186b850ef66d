"""--remote against a real net/http/pprof server."""

from tests.remote import support
from tests.remote.mock_server import Reply, site
from tests.remote.support import at, get, names_in, of_addresses, of_stacks
from tests.support import profile_proto
from tests.support.profile_proto import Mapping


def code(server: str, count: int, prefix: str = "") -> dict[int, str]:
    rows = get(server, f"{prefix}/code?n={count}").decode().splitlines()
    return {int(row.partition(" ")[0], 16): row.partition(" ")[2] for row in rows}


def program(server: str) -> Mapping:
    own = profile_proto.parse(get(server, "/debug/pprof/goroutine")).mappings[0]
    return own._replace(has_functions=False)


class GoTest(support.TestCase):
    def assert_names(self, url: str, names: dict[int, str], mapping: Mapping | None = None) -> None:
        self.save(of_addresses(names, mapping))
        profile, messages = self.symbolize(url)
        got = names_in(profile)
        wrong = [(name, got.get(pc)) for pc, name in names.items() if got.get(pc) != name]
        self.assertEqual((wrong[:3], messages), ([], ""))

    def test_old_and_new_routes(self) -> None:
        for flags, godebug in [
            ("", ""),
            ("", "httpmuxgo121=1"),
            ("-get-only", ""),
            ("-get-only -catch-all", ""),
            ("-get-only -max-header=100", ""),
        ]:
            with self.subTest(flags + godebug):
                server = self.go_server(flags, godebug=godebug)
                self.assert_names(server, code(server, 3000))

    def test_100000_addresses_by_get(self) -> None:
        server = self.go_server("-get-only")
        names = code(server, 100_000)
        self.assertEqual(len(names), 100_000)
        self.assert_names(server, names)

    def test_a_prefix_and_a_parameter_of_the_users(self) -> None:
        server = self.go_server("-get-only -prefix=/admin")
        self.assert_names(f"{server}/admin?key=1", code(server, 10, "/admin"))

    def test_https_to_a_plain_server_is_explained(self) -> None:
        self.assert_bare(f"https://{self.go_server()}", "try http://")

    def test_the_server_is_known_by_its_own_mappings(self) -> None:
        server = self.go_server()
        own, names = program(server), code(server, 10)
        self.assert_names(server, names, own)
        for problem, mapping in {
            "it runs shop, not mill": own._replace(file="/gone/mill", build_id=""),
            "has not loaded shop where": own._replace(offset=own.offset + 0x1000),
        }.items():
            with self.subTest(problem):
                self.save(of_addresses(names, mapping))
                profile, messages = self.symbolize(server)
                self.assertEqual(names_in(profile), {})
                self.assert_warns(messages, problem, "--trust-remote")

    def test_a_rebuilt_server_is_refused(self) -> None:
        own = of_stacks([at(0x1010, Mapping(0x1000, 0x2000, 0, "/a/shop", "aa11"))])
        pages = {
            "/debug/pprof/symbol": Reply("num_symbols: 1\n0x1010 main.f\n"),
            "/debug/pprof/threadcreate": Reply(profile_proto.serialize(own)),
        }
        server = self.serve(site(pages)).address
        self.assert_names(server, {0x1010: "main.f"}, Mapping(0x1000, 0x2000, 0, "/b/copy", "aa11"))
        self.save(of_addresses(support.NAMES, Mapping(0x1000, 0x2000, 0, "/a/shop", "bb22")))
        self.assert_bare(server, "does not have the recorded build ID bb22")

    def test_a_perf_recording_of_an_earlier_run_whose_file_is_gone(self) -> None:
        self.go_server("-busy")
        self.perf_record(f"-p {self.go_process.pid} --no-buildid -- sleep 1")
        self.finish(self.go_process)
        profile = self.profile(f"perf_to_profile perf.data --remote={self.go_server()}")
        self.assertGreater(profile.flat()["main.spin"], 0)
        self.assertEqual({function.file for function in profile.functions}, {""})
