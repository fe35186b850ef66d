#!/usr/bin/env -S python3 -BS
"""Runs unittest modules that start Bazel themselves, and so cannot be its tests.

From the repository's root: tests/support/run_outside_bazel.py tests.install.commands_test
"""

import os
import sys
import unittest


def main() -> None:
    sys.path[0] = os.getcwd()
    suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
    result = unittest.TextTestRunner(verbosity=2).run(suite)
    bad = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    print(f"{max(0, result.testsRun - len(bad) - len(result.skipped))} passed, {len(bad)} failed")
    sys.exit(bool(bad))


if __name__ == "__main__":
    main()
