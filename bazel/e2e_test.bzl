"""End-to-end tests in Python's unittest. tests/support/e2e.py says how to write one."""

def profconv_e2e_test(name, module = None, filters = [], data = [], tags = [], size = "medium", **kwargs):
    """Runs the test cases in NAME.py with the machine's python3.

    Args:
      name: the target, and by default the module.
      module: the Python file, without ".py".
      filters: the names of the programs in //cli that the test finds on PATH.
      data: other files: workloads, fixtures and Python modules that it imports.
      tags: further tags.
      size: as for any test.
      **kwargs: for sh_test, such as shard_count.
    """

    module = module or name

    # Not py_test, which needs a toolchain that differs between Bazel's versions.
    native.sh_test(
        name = name,
        srcs = ["//tests/support:run_unittest.py"],
        args = [native.package_name().replace("/", ".") + "." + module],
        data = [module + ".py", "//tests/support:python"] + ["//cli:" + program for program in filters] + data,
        size = size,
        # Profilers need the real process ids and /tmp, and Go its cache.
        tags = tags + ["e2e", "no-sandbox"],
        **kwargs
    )
