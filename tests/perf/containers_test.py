"""The ways in which the same records can be stored, and what damage to them costs."""

import gzip
import random

from tests.perf.perf_data import KERNEL, Event, Recording
from tests.perf.support import APP, KALLSYMS, KERNEL_AT, LIB, WrittenTest, places, started
from tests.support import profile_proto

WANT = {"lib+1 app+1": 20, "new+1 app+1": 20}


def usual(**options):
    r = started(Recording(**options))
    for time in range(1, 41):
        r.sample(time, 10, [LIB + 1, APP + 2])
        if time == 20:
            r.mmap(time, 10, LIB, 0x1000, "/x/new")
    return r


class ContainersTest(WrittenTest):
    def test_file_and_pipe_mode_in_both_byte_orders_compressed_or_not(self):
        for order in "<>":
            for compression in 0, 81, 83:
                r = usual(order=order)
                if compression:
                    r.compress(compression)
                for mode, data in ("file", r.file()), ("pipe", r.pipe()):
                    with self.subTest(order=order, compression=compression, mode=mode):
                        self.write("perf.data", data)
                        for source in "< perf.data", "<(gzip < perf.data)":
                            profile = self.profile(
                                f"perf_to_profile --strict --symbolize=none {source}"
                            )
                            self.assertEqual(places(profile), WANT)
                        # perf 6.1 has no type 83, and swaps neither compressed records
                        # nor a pipe's features.
                        if compression != 83 and (
                            order == "<" or (mode, compression) == ("file", 0)
                        ):
                            self.assert_perf_agrees(
                                profile, "-i perf.data" if mode == "file" else "-i - < perf.data"
                            )

    def test_attributes_of_any_size(self):
        for size in 64, 80, 112:
            self.assertEqual(places(self.convert_as_perf_does(usual(attr_size=size))), WANT)
        self.assertEqual(places(self.convert(usual(attr_size=256))), WANT)

    def test_unknown_records_longer_samples_and_payloads_are_stepped_over(self):
        r = usual()
        sample = r.records.pop()
        r.add(55, bytes(24))
        r.add(200, bytes(8))
        r.add(66, r.pack("II", len(sample), 0), payload=sample)
        r.add(70, r.pack("II", 1, 0))
        r.add(71, r.words(len(sample) * 30000, 0, 0, 0, 0), payload=sample * 30000)
        r.add(9, sample[8:] + bytes(16), misc=2)
        for data in r.file(), r.pipe():
            self.write("perf.data", data)
            done = self.check("perf_to_profile --symbolize=none perf.data")
            self.assertEqual(places(profile_proto.parse(done.stdout)), WANT)
            self.assertRegex(
                done.stderr, r"Intel PT.*perf inject --itrace=\w+ --strip -i perf.data"
            )

    def test_a_directory_is_ordered_across_its_files(self):
        r = usual()
        members, r.records = [r.records[25:], [], r.records[4:25]], r.records[:4]
        r.features[24] = r.words(1)
        self.write("perf.data/data", r.file())
        for number, records in enumerate(members):
            self.write(f"perf.data/data.{number}", b"".join(records))
        for path in "perf.data", "perf.data/data":
            profile = self.profile(f"perf_to_profile --symbolize=none {path}")
            self.assertEqual(places(profile), WANT)
        self.assert_perf_agrees(profile, "-i perf.data")
        self.assert_fails("perf_to_profile < perf.data/data", "--threads", "directory")
        self.check("mkfifo perf.data/data.3")
        self.assert_fails("perf_to_profile perf.data", "data.3")

    def test_a_kcore_directory_names_its_own_kernel(self):
        r = started()
        r.sample(1, 10, [KERNEL_AT + 0x11], mode=KERNEL)
        self.write("perf.data/data", r.file())
        self.write("perf.data/kcore_dir/kallsyms", KALLSYMS)
        self.write("other", KALLSYMS.replace("schedule", "chosen"))
        for flags, name in ("", "schedule"), ("--kallsyms=other", "chosen"):
            profile = self.profile(f"perf_to_profile --strict {flags} perf.data")
            self.assertEqual(profile.stacks(), {name: 1000})


class DamageTest(WrittenTest):
    def salvage(self, data):
        self.write("broken.data", data)
        done = self.check("perf_to_profile --symbolize=none broken.data")
        self.assertRegex(done.stderr, r"^perf_to_profile: warning: broken.data: .*\n$")
        self.assertEqual(self.shell("perf_to_profile --strict broken.data").status, 1)
        return profile_proto.parse(done.stdout)

    def test_a_cut_gives_every_whole_sample(self):
        r = usual()
        for data in r.file(), r.pipe():
            at = data.index(r.records[-5])
            for cut in at + 1, at + 30:
                self.assertEqual(self.salvage(data[:cut]).total("cpu-clock_sample"), 35)
            self.assertEqual(places(self.salvage(gzip.compress(data)[:-4])), WANT)
        self.assertEqual(places(self.salvage(r.file()[:-10])), WANT)

    def test_a_cut_compressed_record_gives_its_whole_samples(self):
        for kind in 81, 83:
            r = usual()
            first_lost = r.records[-5]
            r.compress(kind, piece=60000)
            for data in r.file(), r.pipe():
                profile = self.salvage(data[: data.index(first_lost) + 9])
                self.assertEqual(profile.total("cpu-clock_sample"), 35)

    def test_a_killed_perf_leaves_no_size_and_no_names(self):
        r = usual(
            events=[Event("unrecorded", type=0, config=1, flags="sample_id_all exclude_kernel")]
        )
        data = r.file()
        data = data[:48] + bytes(8) + data[56 : data.index(r.records[-1]) + len(r.records[-1])]
        self.assertEqual(places(self.salvage(data), "instructions:u"), WANT)

    def test_a_bad_sample_spoils_no_other(self):
        r = usual(events=[Event(), Event("page-faults", config=2)])
        r.records[4:4] = [
            r.record(9, r.words(999, 1, 2, 3, 4, 0)),
            r.record(9, r.words(100, 1, 2, 3, 4, 2**61)),
        ]
        self.assertEqual(places(self.salvage(r.file())), WANT)

    def test_a_loss_is_told_once_with_its_share(self):
        r = usual()
        r.side(2, r.words(100, 10), 50)
        r.side(13, r.words(10), 0)
        r.side(13, r.words(500), 0, misc=1 << 15)  # Dropped on purpose, by a filter.
        profile = self.salvage(r.file())
        self.assertEqual(places(profile), WANT)
        self.assertIn("lost 10 samples (20.0%) while recording", profile.comments)

    def test_what_is_no_recording_is_refused(self):
        for data, word in (
            (usual().file()[:60], "header"),
            (usual().pipe()[:16], "event"),
            (b"PERFFILE" * 20, "2010"),
        ):
            self.write("broken.data", data)
            self.assert_fails("perf_to_profile broken.data", "broken.data", word)

    def test_random_damage_gives_a_profile_or_a_message(self):
        dice, compressed = random.Random(1), usual()
        compressed.compress(83)
        for attempt in range(90):
            data = bytearray([usual().file, usual().pipe, compressed.file][attempt % 3]())
            for _ in range(6):
                data[dice.randrange(8, len(data))] = dice.choice([0, 1, 8, 0x80, 0xFF])
            self.write("broken.data", bytes(data))
            done = self.shell("perf_to_profile broken.data")
            if done.status == 0:
                profile_proto.parse(done.stdout)
            else:
                self.assertEqual((done.status, "broken.data" in done.stderr), (1, True), attempt)
