"""The frames of each level of detail, and their names, files and mappings."""

from tests.hpctoolkit import support, version4, xml2
from tests.hpctoolkit.model import APP, Run, call, inlined, instruction, line, loop, solver
from tests.hpctoolkit.support import FORMS, handwritten, placed_stacks


class DetailTest(support.TestCase):
    def assert_stacks(self, run: Run, flags: str, expected: dict[str, int]) -> None:
        for form, write in FORMS.items():
            for labels in ("", "--labels="):
                with self.subTest(form=form, labels=labels):
                    profile = self.convert(write(run), f"{flags} {labels}")
                    self.assertEqual(placed_stacks(profile), expected)

    def test_procedures_keep_the_lines_of_their_costs_and_calls(self) -> None:
        expected = {
            "main@2": 1,
            "main@3": 2,
            "main@3;solve@21": 7,
            "main@3;solve@22": 20,
            "main@3;solve@24": 100,
            "main@3;solve@24|kernel@5": 400,
            "main@3;solve@24|kernel@5;sqrt@0": 50,
        }
        self.assert_stacks(solver(), "", expected)
        self.assert_stacks(solver(), "--detail=procedure", expected)

    def test_loops_are_frames(self) -> None:
        inner = "main@3;solve@22|loop at s.c:22@23|loop at s.c:23@24"
        expected = {
            "main@2": 1,
            "main@3": 2,
            "main@3;solve@21": 7,
            "main@3;solve@22|loop at s.c:22@22": 20,
            inner: 100,
            f"{inner}|kernel@4|loop at k.h:4@5": 400,
            f"{inner}|kernel@4|loop at k.h:4@5;sqrt@0": 50,
        }
        self.assert_stacks(solver(), "--detail=loop", expected)

    def test_known_lines_are_leaves_and_never_callers(self) -> None:
        inner = "main@3;solve@22|loop at s.c:22@23|loop at s.c:23@24"
        expected = {
            "main@2|m.c:2@2": 1,
            "main@3|m.c:3@3": 2,
            "main@3;solve@21|s.c:21@21": 7,
            "main@3;solve@22|loop at s.c:22@22|s.c:22@22": 20,
            f"{inner}|s.c:24@24": 100,
            f"{inner}|kernel@4|loop at k.h:4@5|k.h:5@5": 400,
            f"{inner}|kernel@4|loop at k.h:4@5;sqrt@0": 50,
        }
        self.assert_stacks(solver(), "--detail=line", expected)

    def test_a_loop_without_a_line_is_named_by_its_address_or_procedure(self) -> None:
        run = Run([call("f", "", loop("", line("", 1), address=0x40), loop("", line("", 2)))])
        expected = {"f@0|loop at app+0x40@0": 1, "f@0|loop in f@0": 2}
        self.assert_stacks(run, "--detail=line", expected)

    def test_recursion_keeps_each_frame(self) -> None:
        run = Run([call("f", "a.c:1", line("a.c:2", 1, call("f", "a.c:1", line("a.c:2", 2))))])
        self.assert_stacks(run, "", {"f@2": 1, "f@2;f@2": 2})


class NamesTest(support.TestCase):
    def test_system_names_are_as_stored(self) -> None:
        names = {
            "read [libc.so.6]": "read",
            "f(int) [clone .cold]": "f",
            "ns::g<int>(double&)": "ns::g",
            "ns::T::operator()(int) const [libc.so.6]": "ns::T::operator()",
            "_ZN2ns6kernelEPd": "ns::kernel",
            "<gpu kernel>": "[gpu kernel]",
            "<unknown procedure>": "[unknown procedure in libc.so.6]",
            "<unknown procedure> 0x1f720 [libc.so.6]": "libc.so.6+0x1f720",
        }
        run = Run([call(name, "", line("", 1), module="/lib/libc.so.6") for name in names])
        for write in (version4.write, xml2.write):
            functions = self.convert(write(run)).functions
            self.assertEqual({f.system_name: f.name for f in functions}, names)

    def test_a_frame_without_a_function_is_not_its_callers(self) -> None:
        callees = [
            instruction("/lib/libx.so", 0x1234, 1, instruction(APP, 0x4010E0, 2)),
            call("", "", line("", 4), address=0x500),
            inlined("", "h.h:7", line("h.h:8", 8)),
            call("", "", line("", 16), module=""),
        ]
        profile = self.convert(version4.write(Run([call("main", "", line("", 0, *callees))])))
        expected = {
            "main;libx.so+0x1234": 1,
            "main;libx.so+0x1234;app+0x4010e0": 2,
            "main;app+0x500": 4,
            "main;[unknown procedure at h.h:7]": 8,
            "main;[unknown procedure]": 16,
        }
        self.assertEqual(profile.stacks(), expected)
        places = {(at.mapping.file, at.address) for at in profile.locations if at.address}
        self.assertEqual(places, {("/lib/libx.so", 0x1234), (APP, 0x4010E0)})

    def test_a_cost_outside_every_procedure_is_kept(self) -> None:
        files = version4.write(Run([call("f", "", line("", 1))]), version4.Options(outside=5))
        self.assertEqual(self.convert(files).stacks(), {"f": 1, "[no procedure]": 5})

    def test_old_xml_has_ranges_of_lines_and_no_wrapper_around_inlined_code(self) -> None:
        tree = """<PF n="main" f="m.c" l="1-9"><L l="2-5"><Pr n="g" f="g.h" l="7-8" a="1">
                  <S l="8-8"><M n="0" v="3"/></S></Pr></L></PF>"""
        profile = self.convert(handwritten('<Metric i="0" n="PAPI_TOT_CYC"/>', tree))
        self.assertEqual(placed_stacks(profile), {"main@2|g@8": 3})

    def test_inlined_code_with_its_hosts_name_is_a_call_only_inside_a_wrapper(self) -> None:
        alien = '<Pr n="f" f="macro.h" a="1"><S l="8"><M n="0" v="3"/></S></Pr>'
        for body, want in ((alien, "f@8"), (f'<Pr n="" l="2" a="1">{alien}</Pr>', "f@2|f@8")):
            files = handwritten('<Metric i="0" n="A"/>', f'<PF n="f" f="f.c">{body}</PF>')
            self.assertEqual(placed_stacks(self.convert(files)), {want: 3})

    def test_an_id_that_no_table_has_costs_only_its_name(self) -> None:
        tree = '<PF n="f" f="0"><C><PF n="99"><S><M n="0" v="3"/></S></PF></C></PF>'
        self.refuses(
            handwritten('<Metric i="0" n="A"/>', tree), "2 places", flags="--strict --quiet"
        )
        profile = self.profile("hpctoolkit2pb db")
        self.assertEqual(profile.stacks(), {"f;[unknown procedure]": 3})
        self.assertEqual({function.file for function in profile.functions}, {""})


class FilesTest(support.TestCase):
    def test_code_from_another_file_stays_in_its_procedure(self) -> None:
        run = Run([call("f", "a.c:10", line("a.c:11", 1), line("macro.h:2", 2))])
        for write in (version4.write, xml2.write):
            frames = {s.values[0]: s.locations[0].lines for s in self.convert(write(run)).samples}
            expected = {
                1: ((("f", "", "a.c", 10), 11, 0),),
                2: ((("f", "", "macro.h", 0), 2, 0),),
            }
            self.assertEqual(frames, expected)

    def test_sources_are_the_databases_copies_where_it_has_them(self) -> None:
        copies = {f"src/home/{name}.c": b"int x;\n" for name in "abc"}
        paths = {
            "src/home/a.c": f"{self.dir}/db/src/home/a.c",
            "./src/home/b.c": f"{self.dir}/db/src/home/b.c",
            "/home/c.c": f"{self.dir}/db/src/home/c.c",
            "/home/not_copied.c": "/home/not_copied.c",
            "[libc.so.6]": "",
            "<unknown file> [libc.so.6]": "",
        }
        run = Run([call(f"in {path}!", f"{path}:1", line(f"{path}:1", 1)) for path in paths])
        for write in (version4.write, xml2.write):
            functions = self.convert(write(run) | copies).functions
            self.assertEqual({f.name[3:-1]: f.file for f in functions}, paths)

    def test_modules_are_mappings_and_the_program_is_the_first(self) -> None:
        run = solver()
        run.roots = [call("start", "", line("", 0, *run.roots), module="/lib/libmonitor.so")]
        for title in ("app", "a title that the user chose"):
            run.title = title
            for write in (version4.write, xml2.write):
                profile = self.convert(write(run))
                self.assertEqual(profile.mappings[0].file, APP)
                self.assertTrue(all(mapping.has_functions for mapping in profile.mappings))
                modules = {at.names[-1]: at.mapping.file for at in profile.locations}
                libraries = {"start": "/lib/libmonitor.so", "sqrt": "/lib/libm.so"}
                self.assertEqual(modules, {"main": APP, "solve": APP} | libraries)
