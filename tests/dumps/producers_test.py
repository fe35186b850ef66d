"""What jstack, gdb, eu-stack and Go really print of a program in which three threads wait."""

from pathlib import Path

from tests.support import e2e
from tests.support.profile_proto import Sample


class ProducersTest(e2e.TestCase):
    def start_waiting(self, command: str) -> int:
        process = self.start(f"exec {command}")
        self.assertEqual(process.stdout.readline(), b"ready\n")
        return process.pid

    def waiters(self, command: str, function: str, source: str) -> list[Sample]:
        """The three samples that have the function, each at the line of the wait."""
        lines = e2e.data(f"tests/dumps/{source}").read_text().splitlines()
        wait = next(number for number, line in enumerate(lines, 1) if "The wait." in line)
        profile = self.profile(f"{command} | profconv --strict")
        self.assertEqual(profile.cum()[function], 3)
        places = {
            (Path(line.function.file).name, line.line)
            for location in profile.locations
            for line in location.lines
            if line.function.name == function
        }
        self.assertEqual(places, {(source, wait)})
        return [sample for sample in profile.samples if function in sample.names]

    def test_debuggers(self) -> None:
        self.require("gdb", "eu-stack")
        self.compile("tests/dumps/queue.cc", "queue", "-O0 -pthread")
        pid = self.start_waiting("./queue")
        tids = {int(task.name) for task in Path(f"/proc/{pid}/task").iterdir()} - {pid}
        for command in (
            "gdb -nx -batch -ex 'thread apply all bt'",
            "gdb -nx -batch -ex 'set width 60' -ex 'thread apply all bt full'",
            "eu-stack --activation --module --source",
            "eu-stack --raw --source",
        ):
            with self.subTest(command):
                samples = self.waiters(f"{command} -p {pid}", "queue::Stand", "queue.cc")
                self.assertEqual({sample.label("tid") for sample in samples}, tids)

    def test_jstack(self) -> None:
        self.require("javac", "java", "jstack")
        self.check(f"javac -d . {e2e.quote(e2e.data('tests/dumps/Queue.java'))}")
        pid = self.start_waiting("java -XX:-UsePerfData Queue")
        self.addCleanup(Path(f"/tmp/.java_pid{pid}").unlink, missing_ok=True)
        for sample in self.waiters(f"jstack -l {pid}", "Queue.stand", "Queue.java"):
            self.assertEqual(sample.label("thread_comm"), 'in "line"')
            self.assertEqual(sample.label("state"), "WAITING")
            self.assertEqual(sample.names[-1], "java.lang.Thread.run")

    def test_go(self) -> None:
        self.go_build("tests/dumps/queue.go", "queue")
        self.shell("GOTRACEBACK=system ./queue > page 2> crash")
        for name in "page", "crash":
            with self.subTest(name):
                [sample] = self.waiters(f"cat {name}", "main.stand", "queue.go")
                self.assertEqual(sample.label("state"), "chan receive")
                self.assertNotIn("main.main", sample.names)
