"""Small inputs of each format that has names of its own, by the name of its reader."""

from tests.fuzz.seeds.formats import documents, dumps, graphs, hprof, jfr, messages


def seeds() -> dict[str, list[bytes]]:
    return {
        "callgrind": graphs.callgrind(),
        "dumps": dumps.seeds(),
        "firefox": documents.firefox(),
        "heaptrack": graphs.heaptrack(),
        "hprof": hprof.seeds(),
        "jfr": jfr.seeds(),
        "massif": graphs.massif(),
        "otlp": messages.otlp(),
        "pstats": graphs.pstats(),
        "quipper": messages.quipper(),
        "speedscope": documents.speedscope(),
        "v8": documents.v8(),
    }
