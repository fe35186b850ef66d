"""tools/install and tools/package, as a user runs them. For tests/support/run_outside_bazel.py."""

import os
import re
import shutil

from tests.support import e2e

INSTALL = e2e.quote(e2e.ROOT / "tools/install")
PACKAGE = e2e.quote(e2e.ROOT / "tools/package")
FILTERS = {path.stem for path in (e2e.ROOT / "cli").glob("*.cc") if "int main(" in path.read_text()}


class CommandsTest(e2e.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.env = dict(os.environ)  # For the same Bazel server, with all that it has built.
        shutil.copytree(e2e.data("testdata/demo"), self.dir / "demo")

    def files(self, folder: str) -> dict[str, str]:
        """The mode of all that is not a folder, by path."""
        lines = self.output(f"find {e2e.quote(folder)} ! -type d -printf '%P %M\\n'").splitlines()
        return dict(line.split() for line in lines)

    def assert_installed(self, prefix: str, man_suffix: str = "") -> None:
        files = self.files(prefix)
        programs = {path for path, mode in files.items() if mode == "-rwxr-xr-x"}
        self.assertEqual(programs, {f"bin/{name}" for name in FILTERS})
        self.assertEqual({files[path] for path in files.keys() - programs}, {"-rw-r--r--"})
        wanted = {f"share/man/man1/{name}.1{man_suffix}" for name in FILTERS} | {
            "include/profconv/base/input.h",
            "lib/cmake/profconv/profconv-config.cmake",
            "share/zsh/vendor-completions/_pbtop",
            "lib/libprofconv.a",
            "lib/pkgconfig/profconv.pc",
            "share/doc/profconv/docs/guide/install.md",
        }
        self.assertEqual(wanted - files.keys(), set())
        self.assertEqual(self.output(f"find {e2e.quote(prefix)} -type d ! -perm 755"), "")

        folder = e2e.quote(f"{prefix}/bin")
        self.assertNotRegex(self.output(f"readelf -d {folder}/*"), "bazel|ORIGIN")
        convert = f"env -i {folder}/perf_to_profile --binary=demo/primes demo/perf.data"
        self.assertIn("HasDivisor", self.output(f"{convert} | env -i {folder}/pb2flame"))

    def assert_self_contained(self, tarball: str) -> None:
        """The loader says which libraries each process, LLVM's too, starts."""
        self.check(f"mkdir 'any where' && tar -xf {tarball} -C 'any where' --strip-components=1")
        command = "'any where/bin/pbtop' --symbolizer=llvm --binary=demo/primes"
        traced = f"xz -c demo/perf.data | LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded {command}"
        self.assertIn("HasDivisor", self.output(traced))
        started = re.findall(
            r"calling init: (.*)/(lib[\w+]+)[\w-]*\.so", self.output("cat loaded.*")
        )
        own = {name for folder, name in started if "any where" in folder}
        self.assertLessEqual({"libLLVM", "libarchive"}, own)
        self.assertLessEqual(
            {name for _, name in started} - own, {"libc", "libm", "libgcc_s", "libstdc++"}
        )

    def test_installs_upgrades_and_uninstalls(self) -> None:
        self.check(f"umask 077 && {INSTALL} --prefix='my tools/local'")
        self.assert_installed("my tools/local")

        first = self.files("my tools/local")
        self.write("my tools/local/include/profconv/dropped.h", "")
        self.write("my tools/local/bin/pbtop", "an older version")
        self.check(f"{INSTALL} --prefix 'my tools/local'")
        self.assertEqual(self.files("my tools/local"), first)
        self.assert_installed("my tools/local")

        self.write("my tools/local/bin/other", "")
        self.check(f"{INSTALL} --uninstall --prefix='my tools/local'")
        self.assertEqual(list(self.files("my tools/local")), ["bin/other"])

    def test_refuses_before_it_builds(self) -> None:
        self.write("file", "")
        self.assert_fails(f"{INSTALL} --prefix=file/x", f"{self.dir}/file/x", "--prefix")
        self.assert_fails(f"{PACKAGE} --out=file/x", f"{self.dir}/file/x", "--out")
        self.assert_fails(f"HOME=/nowhere {INSTALL} --uninstall --prefix=~/x", " /nowhere/x ")
        for command in f"{INSTALL} --prefix=", f"{INSTALL} --prefix", f"{PACKAGE} dist":
            done = self.shell(command)
            self.assertEqual((done.status, done.text), (2, ""), command)
            self.assertIn("Usage:", done.stderr)

    def test_packages_with_the_right_dependencies(self) -> None:
        package, tarball = self.output(f"{PACKAGE} --out=dist").split()
        self.assert_self_contained(tarball)
        self.check(f"dpkg -x {package} root && dpkg -e {package} control")
        self.assert_installed("root/usr", man_suffix=".gz")
        self.check("cd root && md5sum --check --quiet ../control/md5sums")
        self.assertEqual(set(self.output(f"dpkg -c {package}").split()[1::6]), {"root/root"})

        version = self.output("root/usr/bin/pbtop --version").split()[-1]
        architecture = self.output("dpkg --print-architecture").strip()
        self.assertEqual(package, f"{self.dir}/dist/profconv_{version}_{architecture}.deb")

        depends = re.findall(r"lib[^\s,]+", self.output(f"dpkg -f {package} Depends"))
        provided = self.shell(f"dpkg -L {' '.join(depends)}").text
        needed = re.findall(r"NEEDED.*\[(.*)\]", self.output("readelf -d root/usr/bin/*"))
        self.assertIn("libc.so.6", needed)
        for library in {*needed, "libcurl.so.4", "libarchive.so.13", "libLLVM.so.19.1"}:
            self.assertIn(f"/{library}\n", provided)
        self.assertIn(b"Apache", self.read("root/usr/share/doc/profconv/licences/libabsl-dev"))
        self.assertIn("libabsl-dev", self.output(f"dpkg -f {package} Suggests"))
