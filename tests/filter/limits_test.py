"""The limits in docs/reference/limits.md that no one converter's tests cover."""

import gzip

from tests.legacy.support import cpu
from tests.perf.perf_data import Event, Recording
from tests.remote import mock_server, support
from tests.support import e2e, profile_proto
from tests.support.profile_proto import Function, Line, Location, Profile, Sample, ValueType


def inlined(locations: int, lines: int) -> bytes:
    """A small file whose one stack has `locations` times `lines` frames."""
    place = Location(None, 0x10, (Line(Function("f")),) * lines)
    stacks = [Sample([place] * locations, [1])]
    return profile_proto.serialize(Profile([ValueType("samples", "count")], stacks))


class LimitsTest(support.TestCase):
    def test_a_line_without_end_is_refused(self) -> None:
        for start, command in [
            ("a;b 1\\n", "stacks2pb"),
            ("app 1 1.000000: 1 cycles:\\n", "stacks2pb"),
            ("goroutine profile: total 1\\n", "legacy2pb"),
            ("in.pb\\n", "pbmerge --files-from=-"),
        ]:
            with self.subTest(command):
                endless = f"printf '{start}'; tr '\\0' a < /dev/zero 2> /dev/null"
                self.assert_fails(f"{command} < <({endless})", ":2: ", "limit of 16 MiB")

    def test_layers_of_gzip(self) -> None:
        most = gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"main 1\n"))))
        self.assertEqual(self.profile("stacks2pb", most).stacks(), {"main": 1})
        for command in "stacks2pb", "perf_to_profile", "legacy2pb", "hpctoolkit2pb", "pbtop":
            self.assert_fails(command, "limit of 4 layers", stdin=gzip.compress(most))

    def test_a_deep_stack_passes_through_every_filter(self) -> None:
        text = ";".join(f"f{depth % 7}" for depth in range(100_000)) + " 1\n"
        self.write("folded", text)
        self.check("stacks2pb folded | pbsymbolize | pbfilter --focus=f0 | pbmerge - -o deep")
        self.assertEqual(self.output("pb2folded deep"), text)
        self.assertIn("f6", self.output("pbtop --cum deep"))
        self.assertIn("f6", self.output("pb2flame deep"))

    def test_frames_of_one_stack(self) -> None:
        self.check("pbfilter", inlined(4096, 4096))
        self.assert_fails("pbtop", "limit of 16777216 frames", stdin=inlined(4097, 4096))

    def test_frames_of_a_cpu_record(self) -> None:
        for depth, total in (65_536, 3), (65_537, 1):
            content = cpu([(1, [0x401010]), (2, [0x401020] * depth)])
            result = self.check("legacy2pb --symbolize=none", content)
            self.assertEqual(profile_proto.parse(result.stdout).total("samples"), total)
            self.assertEqual("65536 frames" in result.stderr, total == 1, result.stderr)

    def test_text_before_a_legacy_header(self) -> None:
        text = b"goroutine profile: total 1\n1 @ 0x11\n"
        self.assertEqual(self.profile("legacy2pb", b"a note\n" * 9000 + text).total(), 1)
        self.assert_fails("legacy2pb", "64 KiB", stdin=b"a note\n" * 10_000 + text)

    def test_a_path_in_a_memory_map(self) -> None:
        for size, count in (4200, 1), (4201, 0):
            content = cpu([(1, [0x1010])], f"1000-2000 r-xp 0 0:0 0 /{'a' * (size - 1)}\n")
            profile = self.profile("legacy2pb --symbolize=none", content)
            self.assertEqual(sum(len(m.file) == size for m in profile.mappings), count)

    def test_events_of_a_recording(self) -> None:
        recording = Recording([Event(config=number) for number in range(16_385)], attr_size=64)
        self.assert_fails("perf_to_profile", "limit of 16384 events", stdin=recording.file())
        stream = Recording().pipe() + recording.record(64, recording.attr(Event())) * 16_384
        self.assert_fails("perf_to_profile", "limit of 16384 events", stdin=stream)

    def test_headers_of_a_reply(self) -> None:
        headers = {f"X-{number}": "a" * 1000 for number in range(300)}
        server = self.serve(mock_server.always(mock_server.Reply("", headers=headers)))
        message = self.assert_fails(f"pbfetch {server.address}/pprof/heap", "limit of 256 KiB")
        self.assertNotIn("--max-reply", message)

    def test_a_fetched_profile(self) -> None:
        reply = mock_server.Reply("heap", headers={"Content-Length": str((1 << 30) + 1)})
        server = self.serve(mock_server.always(reply))
        self.assert_fails(f"pbfetch {server.address}/pprof/heap", "1073741824", "--max-reply")

    def test_a_compressed_section_that_claims_too_much(self) -> None:
        self.require("objcopy", "readelf")
        self.check(f"objcopy --compress-debug-sections=zlib {e2e.data('testdata/demo/primes')} app")
        row = self.output("readelf -WS app | grep -F .debug_info").partition("PROGBITS")[2]
        size_at = int(row.split()[1], 16) + 8
        binary = bytearray(self.read("app"))
        binary[size_at : size_at + 8] = (1 << 40).to_bytes(8, "little")
        self.write("app", bytes(binary))
        result = self.check(f"perf_to_profile --binary=app {e2e.data('testdata/demo/perf.data')}")
        self.assertRegex(result.stderr, "debug_info .* limit of 1100 times")
        self.assertTrue(profile_proto.parse(result.stdout).functions)
