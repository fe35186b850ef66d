"""The project's C++ rules: the native ones, with its warnings and Abseil."""

_COPTS = [
    "-Wall",
    "-Wextra",
    "-Werror",
    "-Wshadow",
    "-Wno-missing-field-initializers",
]

def _copts():
    # Another workspace has its own compiler, whose new warnings must not break its build.
    return [option for option in _COPTS if option != "-Werror" or native.repository_name() == "@"]

def _if_precompiled(items):
    return select({"//bazel:precompiles": items, "//conditions:default": []})

def _compilation(deps, copts, headers = "common_headers"):
    deps = deps + ["@profconv_system//:absl"]
    if copts:  # Headers that were precompiled with other options do not fit.
        return {"copts": _copts() + copts, "deps": deps}
    return {
        "copts": _copts() + _if_precompiled(["-include-pch", "$(GENDIR)/bazel/%s.pch" % headers]),
        "deps": deps + _if_precompiled(["//bazel:" + headers]),
    }

def profconv_library(name, deps = [], copts = [], **kwargs):
    native.cc_library(name = name, linkstatic = True, **dict(_compilation(deps, copts), **kwargs))

def profconv_binary(name, deps = [], copts = [], **kwargs):
    native.cc_binary(name = name, **dict(_compilation(deps, copts), **kwargs))

def profconv_test(name, deps = [], copts = [], srcs = None, size = "small", **kwargs):
    """A GoogleTest program, by default from NAME.cc."""
    compilation = _compilation(deps + ["@profconv_system//:gtest_main"], copts, "test_headers")
    native.cc_test(name = name, srcs = srcs or [name + ".cc"], size = size, **dict(compilation, **kwargs))
