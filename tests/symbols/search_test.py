"""Where binaries and debug files are found, and which are refused."""

import os
import time

from tests.support import profile_proto
from tests.symbols.support import IN_HOT, ChainTest, Image, names_of


class SummaryTest(ChainTest):
    def test_a_profile_without_mappings_is_told_what_to_pass(self):
        self.write("bare", profile_proto.serialize(profile_proto.from_stacks({"0x10;0x20": 1})))
        self.assertRegex(self.output("pbsymbolize bare 2>&1 > out"), "no memory map.*--binary")

    def test_address_zero_lacks_no_name(self):
        self.write("zero", profile_proto.serialize(profile_proto.from_stacks({"0x0": 1})))
        self.assertEqual(self.output("pbsymbolize zero 2>&1 > out"), "")


class DebugFileTest(ChainTest):
    def test_a_stripped_binary_is_a_note_with_a_remedy(self) -> None:
        self.check("strip chain")
        self.assert_unnamed("chain", "100.0%", "stripped", "--debug-dir", flags="--strict")

    def test_a_stripped_binary_that_only_calls_is_a_note_too(self) -> None:
        self.check("cp chain whole && strip chain")
        profile = Image(self, "whole").profile([self.address])
        profile.samples[0].locations += self.chain.profile([self.address]).samples[0].locations
        self.save(profile)
        self.assertRegex(self.symbolize()[1], "chain: no names for 1 caller: it is stripped")

    def test_places_for_a_debug_link(self) -> None:
        for flags in "", "-Wl,--build-id=none":
            self.prepare(flags)
            self.split_off("linked.dbg")
            self.check("objcopy --add-gnu-debuglink=linked.dbg chain && mv linked.dbg kept")
            for folder, option in [
                (".", ""),
                (".debug", ""),
                ("store", "--debug-dir=store"),
                (f"store{self.dir}", "--debug-dir=store"),
                (f"root{self.dir}", "--symfs=root --binary=chain"),
                (f"root/usr/lib/debug{self.dir}", "--symfs=root --binary=chain"),
            ]:
                with self.subTest(flags=flags, folder=folder):
                    path = self.write(f"{folder}/linked.dbg", self.read("kept"))
                    self.assert_named(option)
                    path.unlink()

    def test_a_debug_link_to_another_build_is_not_followed(self) -> None:
        for flags in "", "-Wl,--build-id=none":
            self.prepare(flags)
            self.split_off("linked.dbg")
            self.check("objcopy --add-gnu-debuglink=linked.dbg chain")
            self.build_impostor("linked.dbg", flags)
            self.check("objcopy --only-keep-debug linked.dbg")
            self.assert_unnamed("linked.dbg is of another build")

    def test_places_by_build_id(self) -> None:
        self.split_off("kept")
        key = self.chain.build_id
        for has_binary in True, False:
            for path, option in [
                (self.by_build_id("store") + ".debug", "--debug-dir=store"),
                (self.by_build_id("root/usr/lib/debug") + ".debug", "--symfs=root"),
                (self.by_build_id(".debug") + "/debug", ""),
                (f".cache/debuginfod_client/{key}/debuginfo", ""),
                ("store/any/where/any name", "--debug-dir=store"),
                ("any name", "--binary='any name'"),
            ]:
                with self.subTest(has_binary=has_binary, path=path):
                    self.write(path, self.read("kept"))
                    self.assert_named(option)
                    self.build_impostor(path)
                    self.assert_unnamed(flags=option)
                    (self.dir / path).unlink()
            (self.dir / "chain").unlink(missing_ok=True)

    def test_only_so_many_files_are_searched_by_content(self) -> None:
        self.split_off("store/deeper/any name")
        self.assert_named("--debug-dir=store")
        self.check("cd store; seq 10000 | xargs touch")
        self.assert_unnamed(flags="--debug-dir=store")

    def test_a_debug_file_that_is_cut_short(self) -> None:
        self.split_off("chain.debug")
        self.check("truncate -s -100 chain.debug")
        self.assert_unnamed("chain.debug is cut short")

    def test_a_given_file_of_another_build(self) -> None:
        self.check("strip chain")
        self.build_impostor("new/chain")
        self.assert_unnamed("new/chain is of another build", flags="--binary=new/chain")
        self.assert_unnamed("impostor: not used", flags="--binary=impostor")


class BinaryTest(ChainTest):
    def test_a_missing_binary_is_a_warning(self) -> None:
        self.check("rm chain")
        self.assert_unnamed("not found", "--binary")
        self.assertEqual(self.shell("pbsymbolize --strict bare.pb").status, 1)

    def test_a_rebuilt_binary(self) -> None:
        self.check("cp chain old")
        self.build_impostor("chain")
        self.assertEqual(self.assert_unnamed(self.chain.build_id).count("\n"), 1)
        self.assert_named("--binary=old")

    def test_a_short_build_id_that_perf_padded(self) -> None:
        self.prepare("-Wl,--build-id=md5")
        self.save(self.chain.profile([self.address], build_id=self.chain.build_id + "0" * 8))
        self.assert_named()
        self.write(self.by_build_id(".debug") + "/elf", self.read("chain"))
        self.check("rm chain")
        self.assert_named()

    def test_without_a_build_id_the_binary_must_be_older_than_the_profile(self) -> None:
        profile = self.chain.profile([self.address], build_id="")
        self.save(profile)
        self.assert_named()
        profile.time_nanos = time.time_ns() - 3600 * 10**9
        self.save(profile)
        self.assert_unnamed("replaced")
        self.assert_named("--binary=chain")
        self.assert_named("--symfs=/")

    def test_a_given_binary_is_the_main_program_if_nothing_else(self) -> None:
        self.save(self.chain.profile([self.address], build_id="", file="/opt/server"))
        profile, messages = self.symbolize("--binary=chain")
        self.assertEqual(names_of(profile), [["step", "hot"]])
        self.assertIn("note: chain: taken for /opt/server", messages)

    def test_a_given_library_is_not_taken_for_the_main_program(self) -> None:
        self.build_impostor("libspare.so.1")
        self.save(self.chain.profile([self.address], build_id=""))
        profile, messages = self.symbolize("--binary=libspare.so.1")
        self.assertEqual(names_of(profile), [IN_HOT])
        self.assertIn("libspare.so.1: not used", messages)

    def test_without_a_build_id_a_profile_of_another_host_needs_the_users_word(self) -> None:
        profile = self.chain.profile([self.address], build_id="")
        profile.comments = [f"host: {os.uname().nodename}"]
        self.save(profile)
        self.assert_named()
        profile.comments.append("host: elsewhere.example")
        self.save(profile)
        self.assert_unnamed("is from elsewhere.example", "--symfs")
        self.assert_named("--symfs=/")

    def test_perf_script_text_does_not_say_where_files_were_loaded(self) -> None:
        """What it prints may be a file offset, so not even a fixed address is sure."""
        self.prepare("-no-pie")
        frame = f"\t{self.address:x} [unknown] ({self.chain.path})"
        self.write("script", f"chain 7 1.000000: 1 cpu-clock:\n{frame}\n\n")
        self.check("stacks2pb script -f -o bare.pb")
        for flags in "--strict", "--strict --binary=chain":
            self.assert_unnamed("where it was loaded", "perf_to_profile", flags=flags)

    def test_links_in_a_root_stay_inside_it(self) -> None:
        self.save(self.chain.profile([self.address], build_id="", file="/bin/app"))
        self.write(f"root{self.dir}/chain", self.read("chain"))
        self.check(f"mkdir root/bin && ln -s {self.dir}/chain root/bin/app")
        self.build_impostor("chain")
        self.assert_named("--symfs=root")

    def test_a_deleted_path_may_hold_a_newer_file(self) -> None:
        deleted = f"{self.chain.path} (deleted)"
        self.save(self.chain.profile([self.address], file=deleted))
        self.assert_named()
        self.save(self.chain.profile([self.address], file=deleted, build_id=""))
        self.assert_unnamed()

    def test_a_deleted_binary_that_still_runs(self) -> None:
        process = self.start("exec ./chain forever")
        assert process.stdout is not None
        process.stdout.readline()
        self.check("rm chain")
        self.build_impostor("chain")
        self.assert_named()

    def test_a_running_container(self) -> None:
        """Its binary and its debug file exist only in its own mount namespace."""
        self.split_off("linked.dbg")
        self.check("objcopy --add-gnu-debuglink=linked.dbg chain && mkdir app")
        self.save(self.chain.profile([self.address], file=f"{self.dir}/app/chain"))
        self.start_container("mount -t tmpfs none app && mv chain linked.dbg app")
        self.assertEqual(os.listdir(self.dir / "app"), [])
        self.assert_named()

    def test_paths_to_other_things_than_files_hang_nothing(self) -> None:
        self.split_off("linked.dbg")
        self.check("objcopy --add-gnu-debuglink=linked.dbg chain && rm linked.dbg")
        self.write(self.by_build_id("store") + "/other", "")
        fifos = ["linked.dbg", "fifo", "perf-1.map", "module.ko", "chain.dwp"]
        self.check(f"mkfifo {' '.join(fifos)} {self.by_build_id('store')}.debug")
        profile = self.chain.profile([self.address])
        for path in *fifos, "store", "/dev/null", "/dev/urandom":
            for key in "", "ab" * 20:
                its = self.chain.profile([self.address], file=str(self.dir / path), build_id=key)
                profile.samples += its.samples
        self.save(profile)
        for flags in "", "--debug-dir=. --debug-dir=store --symfs=/ --jit-dir=.":
            self.assertEqual([names for names in names_of(self.symbolize(flags)[0]) if names], [])

    def test_flags_that_name_nothing_usable(self) -> None:
        for flag in "binary", "symfs", "debug-dir", "kallsyms", "vmlinux", "jit-dir", "jit-map":
            self.assert_fails(f"pbsymbolize bare.pb --{flag}=absent", "absent")
        self.assert_fails("pbsymbolize bare.pb --binary=bare.pb", "not an ELF file")

    def test_the_summary_is_short_and_starts_with_the_largest_loss(self) -> None:
        profile = self.chain.profile([self.address])
        for number in range(1, 21):
            its = self.chain.profile([self.address], file=f"/gone/{number}", build_id="ab" * 20)
            profile.samples += its.samples * number
        self.save(profile)
        lines = self.symbolize()[1].splitlines()
        self.assertEqual(len(lines), 6)
        self.assertIn("/gone/20: no names for 9.5% of samples", lines[0])
        self.assertIn("15 more files: no names for 56.9% of samples", lines[5])


class LaterTest(ChainTest):
    def test_all_else_is_kept(self) -> None:
        profile = profile_proto.from_stacks(
            {"main;f|g;0x4010": [3, -4]},
            ["objects/count", "space/bytes"],
            [profile_proto.Label("size", 64, "bytes"), profile_proto.Label("tag", "a")],
        )
        profile.comments, profile.drop_frames, profile.doc_url = ["kept"], "f", "http://x/"
        profile.time_nanos, profile.duration_nanos, profile.period = 1, 2, 3
        self.save(profile)
        self.assertEqual(self.symbolize()[0], profile_proto.parse(self.read("bare.pb")))

    def test_only_force_replaces_names(self) -> None:
        profile = self.chain.profile([self.address, self.address + 1])
        old = (profile_proto.Line(profile_proto.Function("old", "old")),)
        profile.samples[0].locations[0] = profile.samples[0].locations[0]._replace(lines=old)
        self.save(profile)
        self.assertEqual([names[-1] for names in names_of(self.symbolize()[0])], ["old", "hot"])
        self.assertEqual(names_of(self.symbolize("--force")[0])[0], IN_HOT)
        self.check("rm chain")
        self.assertEqual(names_of(self.symbolize("--force")[0])[0], ["old"])

    def test_force_adds_lines_but_never_takes_them_away(self) -> None:
        self.check("cp chain whole && strip -g chain && pbsymbolize bare.pb -f -o bare.pb")
        self.assertEqual(names_of(self.symbolize("--binary=whole")[0]), [["hot"]])
        self.check("pbsymbolize --force --binary=whole bare.pb -f -o bare.pb")
        self.assert_named("--force")

    def test_flags_are_true_to_the_content(self) -> None:
        self.assertEqual(self.symbolize()[0].mappings[0][5:], (True, True, True, True))
        self.check("strip -g chain")
        self.assertEqual(self.symbolize()[0].mappings[0][5:], (True, False, False, False))

    def test_two_steps_equal_one_also_with_only_the_debug_file(self) -> None:
        def own_frames(profile: profile_proto.Profile) -> set[profile_proto.Location]:
            main = profile.mappings[0]
            return {at for at in profile.locations if at.mapping == main and "hot" in at.names}

        for flags in "", "-fuse-ld=lld":
            self.prepare(flags)
            self.perf_record("-g ./chain")
            at_once = self.profile("perf_to_profile perf.data")
            self.check("perf_to_profile --symbolize=none perf.data -f -o bare.pb")
            self.assertEqual(self.symbolize()[0].stacks(), at_once.stacks())
            self.split_off("symbols/app.dbg")
            self.check("rm chain")
            self.assertNotEqual(own_frames(at_once), set())
            elsewhere = self.symbolize("--debug-dir=symbols")[0]
            self.assertEqual(own_frames(elsewhere), own_frames(at_once))

    def test_the_same_bytes_at_any_number_of_threads(self) -> None:
        libc = Image(self, os.path.realpath(self.output("gcc -print-file-name=libc.so.6").strip()))
        profile = libc.profile(libc.section(".text")[::499])
        profile.samples += self.chain.profile(self.chain.code()).samples
        self.save(profile)
        outputs = {self.check(f"pbsymbolize --threads={n} bare.pb").stdout for n in (1, 2, 8)}
        self.assertEqual(len(outputs), 1)
