#!/usr/bin/env -S python3 -BS
"""Runs one unittest module as a Bazel test: with --test_filter, shards and an XML report."""

import fnmatch
import importlib
import os
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def this_shard(tests: list[unittest.TestCase]) -> list[unittest.TestCase]:
    if "TEST_TOTAL_SHARDS" not in os.environ:
        return tests
    Path(os.environ["TEST_SHARD_STATUS_FILE"]).touch()
    return tests[int(os.environ["TEST_SHARD_INDEX"]) :: int(os.environ["TEST_TOTAL_SHARDS"])]


def write_report(path: str, names: list[str], result: unittest.TestResult) -> None:
    suite = ElementTree.Element("testsuite", name=sys.argv[1])
    cases = {name: ElementTree.SubElement(suite, "testcase", name=name) for name in names}
    for tag, outcomes in ("failure", result.failures + result.errors), ("skipped", result.skipped):
        for test, text in outcomes:
            name = getattr(test, "test_case", test).id()  # A subtest counts towards its test.
            # What happens in setUpClass is the outcome of all the class's tests.
            scope = name.partition(" (")[2].rstrip(")") + "."
            for case in [
                case for key, case in cases.items() if key == name or key.startswith(scope)
            ]:
                ElementTree.SubElement(case, tag, message=ascii(text)[1:-1])
    ElementTree.ElementTree(suite).write(path)


def main() -> None:
    sys.path[0] = os.getcwd()  # The runfiles, so that only declared modules can be imported.
    module = importlib.import_module(sys.argv[1])
    pattern = f"*{os.environ.get('TESTBRIDGE_TEST_ONLY', '')}*"
    found = flatten(unittest.defaultTestLoader.loadTestsFromModule(module))
    tests = [test for test in found if fnmatch.fnmatchcase(test.id(), pattern)]
    if not tests and pattern == "**":
        sys.exit(f"{sys.argv[1]} has no tests")
    tests = this_shard(tests)
    result = unittest.TextTestRunner(verbosity=2).run(unittest.TestSuite(tests))
    if report := os.environ.get("XML_OUTPUT_FILE"):
        write_report(report, [test.id() for test in tests], result)
    sys.exit(not result.wasSuccessful())


if __name__ == "__main__":
    main()
