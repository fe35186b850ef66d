"""The public headers, which Bazel and tools/install both give to other programs."""

import re

from tests.support import e2e


class HeadersTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.require("g++")
        self.include = e2e.data("include")
        self.flags = f"-std=c++17 -I{e2e.quote(self.include)}"
        self.headers = sorted(str(p.relative_to(self.include)) for p in self.include.rglob("*.h"))
        self.assertIn("profconv/base/input.h", self.headers)

    def test_each_header_compiles_alone(self) -> None:
        flags = "-Wall -Wextra -Werror -fsyntax-only " + self.flags
        for header in self.headers:
            with self.subTest(header):
                self.check(f"g++ {flags} -xc++ -", stdin=f"#include <{header}>\n".encode())

    def test_headers_bring_nothing_else_along(self) -> None:
        self.write("all.cc", "".join(f"#include <{header}>\n" for header in self.headers))
        # A program's own files at the same short paths must not be picked up.
        for header in self.headers:
            self.write(header.replace("profconv/", "own/", 1), "#error the program's own file\n")
        flags = "-iquote own " + self.flags
        macros = self.output(f"g++ {flags} -E -dM -MD -MF used all.cc")
        self.assertNotRegex(macros, "RETURN_IF_ERROR|ASSIGN_OR_RETURN")
        self.assertNotRegex(self.read("used").decode(), "/(llvm|llvm-c|curl|re2)/")
        for header in self.headers:
            if not header.endswith(".pb.h"):
                defined = re.findall(r"# *define (\w+)", (self.include / header).read_text())
                self.assertEqual(defined, [re.sub(r"\W", "_", header).upper() + "_"])

    def test_the_manual_lists_exactly_these_headers(self) -> None:
        listed = set(
            re.findall(r"`([\w/.]+\.h)`", e2e.data("docs/reference/library.md").read_text())
        )
        self.assertEqual(sorted(f"profconv/{header}" for header in listed), self.headers)
