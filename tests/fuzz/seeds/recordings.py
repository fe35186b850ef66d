"""Seeds of perf.data and jitdump."""

from tests.fuzz.seeds import binaries, texts
from tests.fuzz.seeds.pack import Seeds, pack
from tests.perf import perf_data
from tests.perf.jitdump import JitDump
from tests.perf.perf_data import IN_KERNEL, IN_USER, KERNEL, NO_PID, Event, Recording
from tests.perf.support import APP, KERNEL_AT, LIB, started

MODULE_AT = 0xFFFFFFFFC0000000
USUAL = perf_data.USUAL


def _tasks(recording: Recording) -> Recording:
    """Processes that come and go, and records of the other kinds."""
    started(recording)
    pack, words, padded = recording.pack, recording.words, perf_data.padded
    recording.build_id("/x/app", binaries.BUILD_ID)
    recording.mmap(0, NO_PID, MODULE_AT, 0x1000, "/lib/modules/6.1.0/ext4.ko")
    recording.side(1, pack("II", 10, 10) + words(0x1000, 0x1000, 0) + padded("//anon"), 1, 10, 2)
    recording.side(17, pack("QIHH", MODULE_AT + 0x2000, 64, 1, 0) + padded("bpf_prog_1_f"), 1)
    recording.side(19, words(7) + padded("/jobs"), 1)
    recording.sample(2, 10, [APP + 16, LIB + 32])
    recording.fork(3, 11, 10)
    recording.round()
    recording.comm(5, 11, "child", is_exec=True)
    recording.mmap(6, 11, APP, 0x1000, "/x/child (deleted)", build_id=bytes(20))
    chain = [IN_KERNEL, KERNEL_AT + 16, MODULE_AT + 8, IN_USER, APP + 8]
    recording.sample(4, 11, [KERNEL_AT + 16], len(recording.events) - 1, KERNEL, chain=chain)
    recording.side(2, words(100, 3), 7)
    recording.side(13, words(2), 7)
    recording.exit(8, 11)
    recording.round()
    recording.features[11] = pack("I", 2) + recording.text("perf") + recording.text("record")
    recording.features[29] = pack("IIQQ", 1, 1, 1 << 60, 1)
    return recording


def _fields() -> list[Recording]:
    """One for each of the fields whose size varies."""
    scalars = "addr cpu raw weight data_src cgroup data_page_size code_page_size"
    group = perf_data.READ_GROUP | perf_data.READ_ID
    stack = perf_data.BRANCH_CALL_STACK | perf_data.BRANCH_INDEX
    words = Recording().words
    found = []
    for event, values in [
        (Event(fields=f"{USUAL} {scalars}"), {}),
        (Event(fields=f"{USUAL} read", read_format=group), {"read": words(2, 5, 100, 9, 101)}),
        (
            Event(fields=f"{USUAL} branch_stack", branches=stack),
            {"branch_stack": words(1, 0, APP + 64, LIB, 0)},
        ),
    ]:
        recording = started(Recording([event, Event("cycles", 0, fields=event.fields)]))
        recording.sample(1, 10, [APP, LIB + 8], **values)  # type: ignore[arg-type]
        found.append(recording)
    deferred = started(Recording([Event(flags="sample_id_all defer")]))
    chain = [IN_KERNEL, KERNEL_AT, perf_data.DEFERRED, 5]
    deferred.sample(1, 10, [KERNEL_AT], mode=KERNEL, chain=chain)
    deferred.side(22, words(5, 2, APP, LIB + 8), 2, 10)
    return [*found, deferred]


def _perf() -> list[bytes]:
    two = [Event(), Event("cycles", 0)]
    recordings = [_tasks(Recording(two)), _tasks(Recording(order=">", attr_size=72)), *_fields()]
    for kind in 81, 83:
        recordings.append(_tasks(Recording()))
        recordings[-1].compress(kind, 400)
    return [content for each in recordings for content in (each.file(), each.pipe())]


def _jitdump(order: str = "<", cycles: bool = False) -> bytes:
    dump = JitDump(order, cycles=cycles)
    index = dump.load(2, 0x1000, 32, "JS:*mix /a.js:3:18", [(0, b"a.js", 3), (8, b"\xff", 4)])
    dump.load(4, 0x1010, 16, "Ljava/lang/Thread;run()V")
    dump.move(6, index, 0x1000, 0x1100, 32)
    return dump.file()


def _with_jit() -> list[bytes]:
    recording = started(Recording([Event(flags="sample_id_all clockid")]))
    recording.features[3] = recording.text("")
    recording.mmap(1, 10, 0x1000, 0x1000, "//anon")
    recording.mmap(1, 10, 0x9000, 0x1000, "/x/jit-10.dump")
    recording.mmap(0, NO_PID, MODULE_AT, 0x1000, "[ext4]")
    for time in 3, 5, 7:
        recording.sample(time, 10, [0x1014, 0x1109, 0x1045])
    recording.sample(8, 10, [KERNEL_AT + 0x48, MODULE_AT + 8], mode=KERNEL)
    files = {"jit-10.dump": _jitdump(), "perf-10.map": texts.PERF_MAP, "kallsyms": texts.KALLSYMS}
    return [pack(recording.file(), files), pack(recording.pipe(), files)]


def _with_stack_copies(binary: bytes) -> bytes:
    frame_stack_and_pc = 0x1C0
    event = Event(fields=f"{USUAL} regs_user stack_user", registers=frame_stack_and_pc)
    recording = Recording([event])
    recording.mmap(0, 10, 0, 0x1000, "/x/app", build_id=binaries.BUILD_ID)
    stack, words = binaries.stack_for(binary)[:128], recording.words
    for pc in [at for at, byte in enumerate(binary[:0x1000]) if byte == 0xE8][:6]:
        registers = words(2, binaries.STACK + 16, binaries.STACK, pc)
        copy = words(len(stack)) + stack + words(len(stack))
        recording.sample(1, 10, [pc], chain=[], regs_user=registers, stack_user=copy)
    return pack(recording.file(), {"app": binary})


def seeds(builder: binaries.Builder) -> Seeds:
    return {
        "perf": _perf(),
        "perf_with_files": [*_with_jit(), _with_stack_copies(builder.build(binaries.GCC))],
        "jitdump": [_jitdump(), _jitdump(">", cycles=True)],
    }
