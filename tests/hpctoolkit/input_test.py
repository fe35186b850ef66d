"""The ways to give a database, and what is said of anything else."""

import gzip
import random
import struct

from tests.hpctoolkit import support, version4, xml2
from tests.hpctoolkit.model import Run, call, line, solver
from tests.hpctoolkit.support import FORMS, handwritten
from tests.support import profile_proto

RAW = '<Metric i="0" n="cycles"/>'
STATEMENT = '<S><M n="0" v="1"/></S>'


def with_doctype(doctype: str, tree: str) -> dict[str, bytes]:
    text = handwritten(RAW, tree)["experiment.xml"].decode()
    doctype = f"?><!DOCTYPE HPCToolkitExperiment {doctype}>"
    return {"experiment.xml": text.replace("?>", doctype).encode()}


class WaysTest(support.TestCase):
    def test_the_directory_and_its_main_file_give_the_same_bytes(self) -> None:
        for main, write in (("meta.db", version4.write), ("experiment.xml", xml2.write)):
            self.store(write(solver()))
            expected = self.check("hpctoolkit2pb db").stdout
            for arguments in (f"db/{main}", "-i db/ --threads=3"):
                self.assertEqual(self.check(f"hpctoolkit2pb {arguments}").stdout, expected)
            for path in (main, "."):
                self.assertEqual(self.check(f"cd db; hpctoolkit2pb {path}").stdout, expected)

    def test_gzipped_files_and_the_extras_of_macos_change_nothing(self) -> None:
        for form, write in FORMS.items():
            with self.subTest(form):
                files = write(solver())
                packed = {f"{name}.gz": gzip.compress(data) for name, data in files.items()}
                extras = {f"._{name}": b"\0\5\x16\7" for name in files}
                self.assertEqual(self.convert(packed | extras), self.convert(files))

    def test_xml_as_people_save_it_may_come_by_pipe(self) -> None:
        files = xml2.write(Run([call("größe", "", line("", 3))]), "none")
        text = files["experiment.xml"].decode()
        variants = {
            "gzip": gzip.compress(text.encode()),
            "CRLF and a byte order mark": text.replace("\n", "\r\n").encode("utf-8-sig"),
            "blank lines": f"\n\n{text}\n\n".encode(),
            "UTF-16": text.replace("?>", ' encoding="UTF-16"?>').encode("utf-16"),
        }
        for what, data in variants.items():
            with self.subTest(what):
                self.assertEqual(self.profile("hpctoolkit2pb", data).stacks(), {"größe": 3})
        latin = self.profile("hpctoolkit2pb", text.encode("latin-1"))
        self.assertEqual(latin.stacks(), {"gr\ufffd\ufffde": 3})

    def test_no_character_of_a_long_file_is_split(self) -> None:
        name = "€" * 300_000
        profile = self.convert(handwritten(RAW, f'<PF n="{name}">{STATEMENT}</PF>'))
        self.assertTrue(profile.stacks() == {name: 1})


class NotADatabaseTest(support.TestCase):
    def test_raw_measurements(self) -> None:
        files = {"a-0.hpcrun": b"HPCRUN-profile____", "a-0.hpctrace": b"HPCRUN-trace______"}
        self.refuses(files, "raw measurements", "hpcprof")
        self.assert_fails("hpctoolkit2pb db/a-0.hpcrun", "a-0.hpcrun", "raw measurements")

    def test_a_trace_alone(self) -> None:
        for name, data in {
            "trace.db": b"HPCTOOLKITtrce\4\0",
            "a.hpctrace": b"HPCRUN-trace_",
        }.items():
            self.refuses({name: data}, "only a trace", "hpcprof")
            self.assert_fails(f"hpctoolkit2pb db/{name}", name, "only a trace")

    def test_the_interim_xml_form(self) -> None:
        text = b'<?xml version="1.0"?><HPCToolkitExperiment version="4.0"/>'
        files = {"experiment.xml": text, "profile.db": b"HPCPROF-profdb__"}
        self.refuses(files, "4.0", "development builds", "hpcprof 2022.10")

    def test_a_newer_major_version(self) -> None:
        files = version4.write(solver(), version4.Options(version=(5, 1)))
        self.refuses(files, "meta.db", "version 5.1", "update profconv")

    def test_a_flat_profile(self) -> None:
        text = b'<HPCToolkitExperiment version="2.0"><SecFlatProfile/></HPCToolkitExperiment>'
        self.refuses({"experiment.xml": text}, "no call path profile")

    def test_a_part_of_a_database(self) -> None:
        files = version4.write(solver())
        self.refuses({"meta.db": files["meta.db"]}, "profile.db", "missing")
        self.assert_fails("hpctoolkit2pb < db/meta.db", "standard input", "whole directory")
        self.refuses({"profile.db": files["profile.db"]}, "only a part", "meta.db")
        self.assert_fails("hpctoolkit2pb db/profile.db", "only a part")

    def test_other_things(self) -> None:
        self.refuses({"notes.txt": b"hello"}, "no meta.db or experiment.xml")
        self.assert_fails("hpctoolkit2pb", "perf_to_profile", stdin=b"PERFILE2" + bytes(100))
        self.assert_fails("hpctoolkit2pb", "empty")

    def test_bad_flags(self) -> None:
        for flag in ("--detail=file", "--labels=colour", "--rank=3-1", "--rank=-1", "--metric="):
            self.assert_fails(f"hpctoolkit2pb {flag} db", flag.split("=")[0], status=2)


class DamageTest(support.TestCase):
    def test_a_file_that_is_cut_short_is_an_error(self) -> None:
        for write in FORMS.values():
            files = write(solver())
            for name, data in files.items():
                self.refuses(files | {name: data[:-12]}, name, "cut short")

    def test_overwritten_bytes_give_a_profile_or_one_line(self) -> None:
        dice = random.Random(1)
        for form in ("4.0", "XML with files", "XML merged"):
            files = FORMS[form](solver())
            for name in list(files) * 15:
                data = bytearray(files[name])
                for _ in range(3):
                    data[dice.randrange(len(data))] = dice.choice([0, 255, dice.randrange(256)])
                self.store(files | {name: bytes(data)})
                result = self.shell("hpctoolkit2pb --quiet db")
                if result.status == 0:
                    self.assertTrue(profile_proto.parse(result.stdout).sample_types)
                else:
                    self.assertEqual(result.status, 1, result.stderr)
                    self.assertRegex(result.stderr, r"\Ahpctoolkit2pb: .*db.*\n\Z")

    def test_contexts_that_form_a_cycle(self) -> None:
        files = version4.write(solver())
        meta = bytearray(files["meta.db"])
        (section,) = struct.unpack_from("<Q", meta, 0x48)
        (entry,) = struct.unpack_from("<Q", meta, section)
        size, main = struct.unpack_from("<QQ", meta, entry)
        struct.pack_into("<QQ", meta, main, size, main)
        self.refuses(files | {"meta.db": bytes(meta)}, "meta.db", f"byte {main}")

    def test_a_value_that_is_not_a_number(self) -> None:
        for write in FORMS.values():
            self.refuses(write(Run([call("f", "", line("", float("inf")))])), "not a number")

    def test_the_threads_files_of_another_database(self) -> None:
        files = xml2.write(Run([call("f", "", line("", 1))])) | xml2.write(solver(), "none")
        self.refuses(files, ".metric-db", "does not belong")

    def test_a_fifo_in_place_of_a_file_is_not_opened(self) -> None:
        self.store(version4.write(solver()))
        self.check("rm db/profile.db; mkfifo db/profile.db")
        self.assert_fails("hpctoolkit2pb db", "profile.db", "not a regular file")


class LimitsTest(support.TestCase):
    def test_no_external_entity_is_read(self) -> None:
        self.write("more.xml", STATEMENT)
        entity = f'[<!ENTITY more SYSTEM "{self.dir}/more.xml">]'
        self.refuses(with_doctype(entity, '<PF n="f">&more;</PF>'), "external entity")

    def test_an_external_dtd_is_not_needed(self) -> None:
        self.write("bad.dtd", "<<<")
        files = with_doctype(f'SYSTEM "{self.dir}/bad.dtd"', f'<PF n="f">{STATEMENT}</PF>')
        self.assertEqual(self.convert(files).stacks(), {"f": 1})

    def test_entities_expand_only_so_far(self) -> None:
        entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
        doctype = f'[<!ENTITY e0 "f">{entities}]'
        files = with_doctype(doctype, f'<PF n="&e1;">{STATEMENT}</PF>')
        self.assertEqual(self.convert(files).stacks(), {"f" * 10: 1})
        self.refuses(with_doctype(doctype, '<PF n="&e9;"/>'), "entities expand")

    def test_an_endless_tag(self) -> None:
        self.refuses(handwritten(RAW, f'<PF n="{"f" * (17 << 20)}"/>'), "16 MiB")

    def test_depth(self) -> None:
        def chain(depth: int, own: str) -> dict[str, bytes]:
            return handwritten(RAW, f'<PF n="f">{own}' * depth + STATEMENT + "</PF>" * depth)

        self.assertEqual(len(self.convert(chain(60_000, "")).samples[0].locations), 60_000)
        self.refuses(chain(70_000, ""), "65536 deep")
        self.refuses(chain(60_000, STATEMENT), "stacks so deep")
