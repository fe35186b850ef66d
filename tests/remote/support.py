"""What the tests of --remote and pbfetch share. Every server is the test's own, on loopback."""

import atexit
import shutil
import socket
import ssl
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tests.remote.mock_server import Page, Server, gperftools_symbols, site
from tests.support import e2e, profile_proto
from tests.support.profile_proto import (
    Function,
    Line,
    Location,
    Mapping,
    Profile,
    Sample,
    ValueType,
)

NAMES = {0x1010: "_ZN4shop4SellEi", 0x1020: "main"}
NAMED = {"main;shop::Sell": 5}
BARE = {"0x1020;0x1010": 5}
SYMBOLS = gperftools_symbols(NAMES)
SHOP = site({"/pprof/symbol": SYMBOLS})

_BUILT = Path(tempfile.mkdtemp(prefix="profconv-"))  # Shared by the tests of one run.
atexit.register(shutil.rmtree, _BUILT)


def at(address: int, mapping: Mapping | None = None, name: str = "", line: int = 0) -> Location:
    return Location(mapping, address, (Line(Function(name, name), line),) if name else ())


def of_stacks(*stacks: Iterable[Location], comments: Iterable[str] = ()) -> Profile:
    """Each stack is leaf first, and counts 5."""
    samples = [Sample(list(stack), [5]) for stack in stacks]
    return Profile([ValueType("samples", "count")], samples, comments=list(comments))


def of_addresses(addresses: Iterable[int], mapping: Mapping | None = None) -> Profile:
    locations = [at(address, mapping) for address in addresses]
    return of_stacks(*(locations[i : i + 50] for i in range(0, len(locations), 50)))


def names_in(profile: Profile) -> dict[int, str]:
    return {place.address: place.names[0] for place in profile.locations if place.lines}


def get(server: str, path: str) -> bytes:
    with closing(HTTPConnection(server, timeout=e2e.TIMEOUT_SECONDS)) as connection:
        connection.request("GET", path)
        return connection.getresponse().read()


class TestCase(e2e.TestCase):
    """Starts with in.pb, which has the addresses of NAMES."""

    def setUp(self) -> None:
        super().setUp()
        self.save(of_addresses(NAMES))

    def save(self, profile: Profile) -> None:
        self.write("in.pb", profile_proto.serialize(profile, compress=False))

    def symbolize(self, url: str, flags: str = "") -> tuple[Profile, str]:
        result = self.check(f"pbsymbolize in.pb --remote={e2e.quote(url)} {flags}")
        return profile_proto.parse(result.stdout), result.stderr

    def assert_named(self, url: str, flags: str = "") -> None:
        profile, messages = self.symbolize(url, flags)
        self.assertEqual((dict(profile.stacks()), messages), (NAMED, ""))

    def assert_bare(self, url: str, *words: str, flags: str = "") -> str:
        """Expects every sample, no name, and one warning with all the words. Gives the messages."""
        profile, messages = self.symbolize(url, flags)
        self.assertEqual(profile.stacks(), BARE)
        self.assert_warns(messages, *words)
        return messages

    def assert_warns(self, messages: str, *words: str) -> None:
        warnings = [line for line in messages.splitlines() if ": warning: http" in line]
        self.assertEqual(len(warnings), 1, messages)
        for word in words:
            self.assertIn(word, warnings[0])

    def serve(self, page: Page, tls: ssl.SSLContext | None = None) -> Server:
        server = Server(page, tls)
        self.addCleanup(server.stop)
        return server

    def closed_port(self) -> str:
        """A HOST:PORT that the test holds, so that nothing else can listen there."""
        held = self.enterContext(socket.socket())
        held.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{held.getsockname()[1]}"

    def go_server(self, flags: str = "", name: str = "shop", godebug: str = "") -> str:
        """Gives the HOST:PORT of server.go. Its file is deleted, so only it knows its names."""
        if not (_BUILT / "server").exists():
            shutil.move(self.go_build("tests/remote/server.go", "built"), _BUILT / "server")
        shutil.copy(_BUILT / "server", self.dir / name)
        command = f"GODEBUG={godebug} exec ./{name} {flags}"
        self.go_process = self.start(command, stdin=subprocess.PIPE, stderr=None)
        assert self.go_process.stdout
        address: str = self.go_process.stdout.readline().decode().strip()
        self.assertTrue(address, "the Go server did not start")
        (self.dir / name).unlink()
        return address

    def tls(self, wants_client: bool = False) -> ssl.SSLContext:
        """Writes ca.pem, and NAME.pem and NAME.key for server, client and an unsigned stranger."""
        self.require("openssl")
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
        for name, options in {
            "ca": "",
            "stranger": "",
            "client": signed,
            "server": f"{signed} -addext subjectAltName=IP:127.0.0.1",
        }.items():
            self.check(f"{new} -subj /CN={name} -keyout {name}.key -out {name}.pem {options}")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.dir / "server.pem", self.dir / "server.key")
        if wants_client:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(self.dir / "ca.pem")
        return context
