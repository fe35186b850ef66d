"""Downloads, from a stand-in for a debuginfod server on the loopback interface."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.symbols.support import ChainTest, Image, names_of


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        self.server.token = self.headers["X-Token"]
        if self.server.is_silent:
            self.server.closing.wait()
            return
        body = self.server.files.get(self.path, b"")
        self.send_response(200 if body else self.server.otherwise)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = files
        self.otherwise = 404
        self.withheld = 0  # Bytes that it promises and does not send.
        self.is_silent = False
        self.closing = threading.Event()
        self.requests: list[str] = []
        self.token: str | None = None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class DebuginfodTest(ChainTest):
    def setUp(self) -> None:
        super().setUp()
        self.split_off("kept")
        self.item = f"/buildid/{self.chain.build_id}/debuginfo"
        self.cached = self.dir / f".cache/debuginfod_client/{self.chain.build_id}/debuginfo"
        self.env["DEBUGINFOD_RETRY_LIMIT"] = "0"

    def serve(self, files: dict[str, bytes] | None = None) -> Server:
        """Adds a server to the list. By default it has the debug file."""
        server = Server({self.item: self.read("kept")} if files is None else files)
        self.addCleanup(server.close)
        self.env["DEBUGINFOD_URLS"] = f"{self.env.get('DEBUGINFOD_URLS', '')} {server.url}/"
        return server

    def test_the_cache_is_private_and_the_settings_may_have_remarks(self) -> None:
        self.serve()
        self.env["DEBUGINFOD_URLS"] = f"ima:ignore {self.env['DEBUGINFOD_URLS']}"
        self.env["DEBUGINFOD_HEADERS_FILE"] = str(self.write("headers", "# Ours\n\nX-Team: a\n"))
        self.assert_named()
        modes = [path.stat().st_mode & 0o777 for path in (self.cached, *self.cached.parents[:2])]
        self.assertEqual(modes, [0o400, 0o700, 0o700])

    def test_a_download_goes_into_the_standard_cache(self) -> None:
        server = self.serve()
        self.assert_named()
        self.assert_named()
        self.assertEqual(server.requests, [self.item])
        self.assertEqual(self.cached.read_bytes(), self.read("kept"))
        self.assertEqual(os.listdir(self.cached.parent), ["debuginfo"])

    def test_the_variables_that_move_the_cache(self) -> None:
        self.serve()
        self.assert_named(prefix="XDG_CACHE_HOME=$HOME/a")
        self.assert_named(prefix="DEBUGINFOD_CACHE_PATH=b")
        for cache in "a/debuginfod_client", "b":
            self.assertEqual(
                self.read(f"{cache}/{self.chain.build_id}/debuginfo"), self.read("kept")
            )

    def test_no_cache_is_needed(self) -> None:
        self.serve()
        self.assert_named(prefix="env -u HOME")
        self.assert_named(prefix="DEBUGINFOD_CACHE_PATH=kept/not-a-folder")

    def test_nothing_is_asked_for_that_is_not_needed(self) -> None:
        server = self.serve()
        self.assert_named("--binary=kept")
        self.assert_unnamed(flags="--symbolize=none")
        self.assertEqual(server.requests, [])

    def test_a_binary_that_is_gone(self) -> None:
        server = self.serve()
        stub = self.chain.section(".plt")[16]
        server.files[self.item.replace("debuginfo", "executable")] = self.read("chain")
        self.check("rm chain")
        self.assert_named()
        self.save(self.chain.profile([stub]))
        self.assertRegex(names_of(self.symbolize()[0])[0][0], "@plt")

    def test_a_binary_that_is_gone_from_the_server_too(self) -> None:
        self.serve()
        self.check("rm chain")
        self.assert_named()

    def test_a_dwz_file(self) -> None:
        self.require("dwz")
        self.check("cp kept twin && dwz -m common -M /absent/common.debug kept twin")
        server = self.serve()
        server.files[f"/buildid/{Image(self, 'common').build_id}/debuginfo"] = self.read("common")
        self.check("rm common")
        self.assert_named()
        self.assertEqual(len(server.requests), 2)

    def test_a_folder_as_the_server(self) -> None:
        self.write(f"mirror{self.item}", self.read("kept"))
        self.assert_named(prefix=f"DEBUGINFOD_URLS=file://{self.dir}/mirror")

    def test_a_miss_is_remembered_for_a_while_and_for_those_servers(self) -> None:
        empty = self.serve({})
        for _ in range(2):
            self.assert_unnamed("stripped", flags="--strict")
        self.assertEqual(len(empty.requests), 1)
        self.write(".cache/debuginfod_client/cache_miss_s", "0\n")
        self.assert_unnamed()
        self.assertEqual(len(empty.requests), 2)
        self.write(".cache/debuginfod_client/cache_miss_s", "600\n")
        self.serve()
        self.assert_named()

    def test_what_is_not_the_file_is_neither_used_nor_kept(self) -> None:
        self.build_impostor("other")
        server = self.serve()
        for body, withheld in [
            (self.read("other"), 0),
            (b"<html>Please log in</html>", 0),
            (self.read("kept")[:-100], 0),
            (self.read("kept")[:-100], 100),
        ]:
            server.files[self.item], server.withheld = body, withheld
            self.assert_unnamed(server.url, "DEBUGINFOD_URLS")
            self.assertEqual(os.listdir(self.cached.parent), [])

    def test_a_damaged_file_in_the_cache_is_replaced(self) -> None:
        self.write(str(self.cached), self.read("kept")[:-100])
        self.serve()
        self.assert_named()

    def test_a_failing_server_is_named_once_and_the_next_one_serves(self) -> None:
        broken = self.serve({})
        broken.otherwise = 503
        self.serve()
        self.env["DEBUGINFOD_URLS"] = self.env["DEBUGINFOD_URLS"].replace("//", "//me:secret@")
        self.check("rm chain")
        profile, messages = self.symbolize()
        self.assertEqual(names_of(profile), [["step", "hot"]])
        self.assertEqual(messages.count("\n"), 1)
        self.assertRegex(messages, f"{broken.url}/.*: HTTP 503")
        self.assertNotIn("secret", messages)

    def test_limits(self) -> None:
        server = self.serve()
        self.assert_unnamed("100 bytes", prefix="DEBUGINFOD_MAXSIZE=100")
        server.is_silent = True
        self.assert_unnamed(server.url, prefix="DEBUGINFOD_TIMEOUT=1")

    def test_headers(self) -> None:
        server = self.serve()
        self.write("headers", "X-Token: abc\r\n\r\n")
        self.assert_named(prefix="DEBUGINFOD_HEADERS_FILE=headers")
        self.assertEqual(server.token, "abc")

    def test_a_build_id_that_is_not_hex_reaches_no_server(self) -> None:
        server = self.serve()
        self.save(self.chain.profile([self.address], build_id="../../metrics?"))
        self.assert_unnamed()
        self.assertEqual(server.requests, [])
