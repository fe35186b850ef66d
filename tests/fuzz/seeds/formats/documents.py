"""The formats in JSON."""

import json
from typing import Any


def _encoded(*documents: Any) -> list[bytes]:
    return [json.dumps(document).encode() for document in documents]


def v8() -> list[bytes]:
    def frame(name: str) -> dict[str, Any]:
        return {"functionName": name, "url": "file:///a.js", "lineNumber": 1, "columnNumber": 2}

    nodes = [
        {"id": 1, "callFrame": frame("(root)"), "children": [2]},
        {
            "id": 2,
            "callFrame": frame("f"),
            "hitCount": 2,
            "positionTicks": [{"line": 3, "ticks": 2}],
        },
    ]
    cpu = {"nodes": nodes, "startTime": 0, "endTime": 30, "samples": [2, 2], "timeDeltas": [9, 9]}
    leaf = {"callFrame": frame("f"), "selfSize": 64, "id": 2, "children": []}
    heap = {"head": {"callFrame": frame("(root)"), "selfSize": 0, "id": 1, "children": [leaf]}}
    event = {"cat": "v8.cpu_profiler", "id": "0x1", "ph": "P", "pid": 1, "tid": 2, "ts": 0}
    piece = {"cpuProfile": {"nodes": nodes, "samples": [2, 2]}, "timeDeltas": [9, 9]}
    trace = [
        event | {"name": "Profile", "args": {"data": {"startTime": 0}}},
        event | {"name": "ProfileChunk", "args": {"data": piece}},
    ]
    return _encoded(cpu, heap, {"traceEvents": trace})


def speedscope() -> list[bytes]:
    events = [{"type": kind, "frame": 0, "at": at} for at, kind in enumerate("OOCC")]
    profiles = [
        {
            "type": "sampled",
            "name": "Thread 7",
            "unit": "seconds",
            "samples": [[0]],
            "weights": [0.5],
        },
        {"type": "evented", "unit": "bytes", "startValue": 0, "endValue": 9, "events": events},
    ]
    return _encoded({"shared": {"frames": [{"name": "f", "line": 2}]}, "profiles": profiles})


def firefox() -> list[bytes]:
    libs = [{"path": "/x/app", "breakpadId": "AB" * 16 + "0", "start": 16, "end": 99, "offset": 0}]
    processed = {
        "pid": "1.1",
        "stringArray": ["f", "0x10"],
        "samples": {
            "stack": [1, 2],
            "timeDeltas": [1, 1.5],
            "weight": [1, 2],
            "threadCPUDelta": [0, 9],
        },
        "stackTable": {"frame": [0, 1, 2], "prefix": [None, 0, 1]},
        "frameTable": {"func": [0, 0, 1], "inlineDepth": [0, 1, 0], "address": [1, 1, 16]},
        "funcTable": {"name": [0, 1], "resource": [0, 0], "fileName": [0, None]},
        "resourceTable": {"lib": [0]},
    }
    gecko = {
        "stringTable": ["0x20", "f (in app) + 1", "g (http://a/b.js:1:2)"],
        "samples": {"schema": {"stack": 0, "time": 1}, "data": [[2, 1]]},
        "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[None, 0], [0, 1], [1, 2]]},
        "frameTable": {"schema": {"location": 0, "line": 1}, "data": [[0], [1], [2, 5]]},
    }
    meta = {"interval": 1, "startTime": 1e12, "stackwalk": 1}
    child = {"meta": meta, "libs": json.dumps(libs), "threads": [gecko]}
    return _encoded(
        {"meta": meta, "libs": libs, "threads": [processed]}, child | {"processes": [child]}
    )
