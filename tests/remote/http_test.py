"""How the filters talk to a server: TLS, headers, proxies, redirects, retries and limits."""

import base64
import gzip
import itertools
import subprocess
import time
from collections.abc import Iterator

from tests.remote import support
from tests.remote.mock_server import HANG_UP, SILENCE, TUNNEL, Reply, Request, always, in_turn, site
from tests.remote.support import SHOP, SYMBOLS
from tests.support import e2e

PAGE = "/pprof/symbol"


def redirect(url: str) -> Reply:
    return Reply(status=307, headers={"Location": url})


class TlsTest(support.TestCase):
    def test_the_server_must_have_a_trusted_certificate(self) -> None:
        server = self.serve(SHOP, self.tls())
        url = f"https://{server.address}"
        self.assert_bare(url, "certificate", "--tls-ca")
        self.assert_bare(url, "certificate", "--tls-ca", flags="--tls-ca=stranger.pem")
        self.assertEqual(server.log, [])
        self.assert_named(url, "--tls-ca=ca.pem")

    def test_the_certificate_must_be_for_that_host(self) -> None:
        context = self.tls()
        context.load_cert_chain(self.dir / "client.pem", self.dir / "client.key")
        url = f"https://{self.serve(SHOP, context).address}"
        self.assert_bare(url, "certificate", flags="--tls-ca=ca.pem")

    def test_a_certificate_makes_https_the_default(self) -> None:
        self.assert_named(self.serve(SHOP, self.tls()).address, "--tls-ca=ca.pem")

    def test_a_client_certificate(self) -> None:
        url = f"https://{self.serve(SHOP, self.tls(wants_client=True)).address}"
        self.assert_named(url, "--tls-ca=ca.pem --tls-cert=client.pem --tls-key=client.key")
        self.check("cat client.key client.pem > both.pem")
        self.assert_named(url, "--tls-ca=ca.pem --tls-cert=both.pem")
        for flags in "", "--tls-cert=stranger.pem --tls-key=stranger.key", "--tls-cert=client.pem":
            with self.subTest(flags):
                self.assert_bare(url, "--tls-cert", flags=f"--tls-ca=ca.pem {flags}")

    def test_no_redirect_leads_out_of_tls(self) -> None:
        plain = self.serve(SHOP)
        secure = self.serve(always(redirect(f"http://{plain.address}{PAGE}")), self.tls())
        self.assert_bare(secure.address, "refused a redirect", flags="--tls-ca=ca.pem")
        self.assertEqual(plain.log, [])


class CredentialsTest(support.TestCase):
    def test_headers_go_with_every_request(self) -> None:
        server = self.serve(SHOP)
        self.write("headers", "\ufeff# The team's.\r\nAuthorization: Bearer sesame42\r\n\r\nB: 2")
        self.assert_named(server.address, "--header='A: 1' --header=@headers")
        sent = {tuple(r.headers[n] for n in ("A", "B", "Authorization")) for r in server.requests}
        self.assertEqual(sent, {("1", "2", "Bearer sesame42")})

    def test_a_password_and_parameters_in_the_url(self) -> None:
        server = self.serve(SHOP)
        self.assert_named(f"me:open%2Fsesame@{server.address}?key=1")
        basic = "Basic " + base64.b64encode(b"me:open/sesame").decode()
        sent = {(r.headers["Authorization"], r.query) for r in server.requests}
        self.assertEqual(sent, {(basic, "key=1")})

    def test_messages_quote_no_secret(self) -> None:
        def echo(request: Request) -> Reply:
            return Reply(f"bad {request.query} {request.headers['Token']} sesame1", 401)

        url = f"http://me:sesame1@{self.serve(echo).address}{PAGE}?key=sesame22"
        messages = self.assert_bare(url, "HTTP 401", "--header", flags="--header='Token: sesame3'")
        self.assertNotIn("sesame", messages)

    def test_a_redirect_takes_credentials_only_within_the_origin(self) -> None:
        other = self.serve(SHOP)
        moved = {"/symbol": redirect("/moved"), "/moved": redirect(f"http://{other.address}{PAGE}")}
        first = self.serve(site(moved))
        self.assert_named(f"me:sesame@{first.address}/symbol", "--header='Token: sesame'")
        for server, expected in (first, [True] * 4), (other, [False] * 2):
            sent = [
                name in r.headers for r in server.requests for name in ("Token", "Authorization")
            ]
            self.assertEqual(sent, expected)

    def test_a_loop_of_redirects_ends(self) -> None:
        self.assert_bare(self.serve(always(redirect("/again"))).address, "redirects")


class ProxyTest(support.TestCase):
    def test_http_proxy_and_no_proxy(self) -> None:
        server, proxy = self.serve(SHOP), self.serve(SHOP)
        self.env["http_proxy"] = f"http://{proxy.address}"
        self.assert_named(server.address + PAGE)
        self.assertEqual(server.log, [])
        self.env["no_proxy"] = "127.0.0.1"
        self.assert_named(server.address + PAGE)
        self.assertEqual([r.target for r in proxy.requests], [f"http://{server.address}{PAGE}"])

    def test_https_goes_through_a_tunnel_that_sees_no_header(self) -> None:
        server, proxy = self.serve(SHOP, self.tls()), self.serve(always(TUNNEL))
        proxy.tunnel_to = server
        self.env["HTTPS_PROXY"] = f"http://{proxy.address}"
        self.assert_named(server.address, "--tls-ca=ca.pem --header='Token: sesame'")
        seen = {(r.method, r.target, r.headers["Token"]) for r in proxy.requests}
        self.assertEqual(seen, {("CONNECT", server.address, None)})

    def test_a_dead_proxy_gets_the_blame(self) -> None:
        self.env["http_proxy"] = f"http://me:sesame@{self.closed_port()}"
        self.assertNotIn("sesame", self.assert_bare(self.serve(SHOP).address, "http_proxy"))


class RetryTest(support.TestCase):
    def test_a_busy_server_or_a_broken_connection_is_tried_again(self) -> None:
        cut = Reply("0x1010\t_ZN4sh", headers={"Content-Length": "99", "Connection": "close"})
        for failure in *(Reply(status=status) for status in (429, 502, 503, 504)), HANG_UP, cut:
            with self.subTest(failure):
                server = self.serve(in_turn(failure, SYMBOLS))
                self.assert_named(server.address + PAGE)
                self.assertEqual(server.log, [f"POST {PAGE}"] * 2)

    def test_retries_are_bounded(self) -> None:
        for flags, tries in {"": 4, "--retries=1": 2, "--retries=0": 1}.items():
            with self.subTest(flags):
                server = self.serve(always(Reply("starting up", 503)))
                self.assert_bare(server.address, "HTTP 503: starting up", flags=flags)
                self.assertEqual(len(server.requests), tries)

    def test_a_long_retry_after_is_not_waited_for(self) -> None:
        server = self.serve(always(Reply(status=429, headers={"Retry-After": "3600"})))
        self.assert_bare(server.address + PAGE, "HTTP 429")
        self.assertEqual(len(server.requests), 1)


class LimitTest(support.TestCase):
    def test_a_silent_or_dripping_server_times_out_once(self) -> None:
        def drip() -> Iterator[bytes]:
            while True:
                time.sleep(0.02)
                yield b"\n"

        for reply in SILENCE, Reply(drip()):
            server = self.serve(always(reply))
            self.assert_bare(server.address + PAGE, "--timeout", flags="--timeout=0.3")
            self.assertLessEqual(len(server.requests), 1)

    def test_a_reply_is_bounded_however_it_comes(self) -> None:
        rows = b"0x1010\tf\n" * 200_000
        for what, reply in {
            "announced": Reply(rows),
            "endless": Reply(itertools.repeat(rows)),
            "compressed": Reply(gzip.compress(rows), headers={"Content-Encoding": "gzip"}),
        }.items():
            with self.subTest(what):
                url = self.serve(always(reply)).address + PAGE
                self.assert_bare(url, "1048576 bytes", "--max-reply", flags="--max-reply=1")

    def test_there_is_a_bound_by_default(self) -> None:
        reply = Reply(b"0x1010\tf\n", headers={"Content-Length": str((64 << 20) + 1)})
        self.assert_bare(self.serve(always(reply)).address + PAGE, "--max-reply")

    def test_an_error_page_is_one_short_harmless_line(self) -> None:
        server = self.serve(lambda _: Reply(itertools.repeat(b"\x1b[2Jno\n" * 1000), 500))
        messages = self.assert_bare(server.address + PAGE, "HTTP 500")
        self.assertNotIn("\x1b", messages)
        self.assertLess(len(messages), 1000)


class FlagTest(support.TestCase):
    def test_bad_values_are_usage_errors(self) -> None:
        server = self.serve(SHOP)
        for flags, problem in {
            f"--remote=ftp://me:sesame@{server.address}": "not an http or https URL",
            "--remote=": "not a URL",
            "--header=sesame": "NAME: VALUE",
            "--header=$'A: 1\\nB: sesame'": "NAME: VALUE",
            "--tls-key=in.pb": "needs its certificate",
            "--timeout=-1": "seconds",
            "--timeout=nan": "seconds",
            "--retries=-1": "--retries",
            "--max-reply=0": "from 1 up",
        }.items():
            with self.subTest(flags):
                command = f"pbsymbolize in.pb --remote={server.address} {flags}"
                self.assertNotIn("sesame", self.assert_fails(command, problem, status=2))
        self.assertEqual(server.log, [])

    def test_a_missing_file_is_found_before_the_input_is_read(self) -> None:
        for command in "pbsymbolize --tls-ca=gone", "perf_to_profile --header=@gone":
            with self.subTest(command):
                process = self.start(command, stdin=subprocess.PIPE)
                self.assertEqual(process.wait(e2e.TIMEOUT_SECONDS), 1)
                self.assertIn("gone: No such file", self.finish(process).stderr)
