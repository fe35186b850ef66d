"""The system's libraries as Bazel targets, found with pkg-config and llvm-config.

A filter must start in a few milliseconds, so each library is linked from its static archive where
the system has one.
"""

# Target: its pkg-config modules.
PACKAGES = {
    "absl": [
        "absl_btree",
        "absl_cleanup",
        "absl_flat_hash_map",
        "absl_flat_hash_set",
        "absl_statusor",
        "absl_str_format",
        "absl_strings",
        "absl_time",
    ],
    "benchmark": ["benchmark"],
    "curl": ["libcurl"],
    "expat": ["expat"],
    "gtest": ["gmock"],
    "gtest_main": ["gmock_main"],
    "isal": ["libisal"],
    "md": ["libmd"],
    "protobuf": ["protobuf-lite"],
    "rapidjson": ["RapidJSON"],
    "re2": ["re2"],
    "xlsxwriter": ["xlsxwriter"],
    "zlib": ["zlib"],
    "zstd": ["libzstd"],
}

# These need further libraries when linked statically, or should follow the system's security fixes.
_ALWAYS_SHARED = ["curl", "expat", "xlsxwriter", "zstd"]

# conda-forge lacks these. Where one is found, its users get the macro PROFCONV_HAS_NAME.
_OPTIONAL = ["xlsxwriter"]

_LLVM_VERSION = "19"

_REMEDY = "Run tools/deps build to install what the build needs."

def _words(ctx, command):
    result = ctx.execute(command)
    if result.return_code != 0:
        fail("%s failed: %s\n%s" % (" ".join([str(word) for word in command]), result.stderr, _REMEDY))
    return [word for word in result.stdout.replace("\n", " ").split(" ") if word]

def _program(ctx, name):
    return ctx.which(name) or fail("%s is not on PATH. %s" % (name, _REMEDY))

def _include_dirs(ctx, flags):
    """Links each -I folder into the repository, since Bazel refuses absolute include paths."""
    dirs = []
    for path in [flag[2:] for flag in flags if flag.startswith("-I")]:
        if path != "/usr/include" and not path.startswith("/usr/include/"):
            link = "include/" + path.strip("/").replace("/", "_")
            if not ctx.path(link).exists:
                ctx.symlink(path, link)
            dirs.append(link)
    return dirs

def _link_options(ctx, flags, lib_dir, static):
    options = []
    for flag in flags:
        archive = "%s/lib%s.a" % (lib_dir, flag[2:])
        if static and flag.startswith("-l") and flag not in ["-lm", "-lrt", "-ldl", "-lpthread"] and ctx.path(archive).exists:
            options.append(archive)
        else:
            options.append(flag)
    if not lib_dir.startswith("/usr/lib"):
        options.append("-Wl,-rpath," + lib_dir)
    return ["-Wl,--push-state,--as-needed,--start-group"] + options + ["-Wl,--end-group,--pop-state"]

def _library(name, includes, linkopts, defines = []):
    hdrs = "glob(%r)" % [include + "/**" for include in includes] if includes else "[]"
    return "cc_library(name = %r, hdrs = %s, includes = %r, linkopts = %r, defines = %r)\n" % (name, hdrs, includes, linkopts, defines)

def _package(ctx, name, modules):
    pkg_config = _program(ctx, "pkg-config")
    if name in _OPTIONAL and ctx.execute([pkg_config, "--exists"] + modules).return_code != 0:
        return _library(name, [], [])
    includes = _include_dirs(ctx, _words(ctx, [pkg_config, "--cflags-only-I"] + modules))
    flags = _words(ctx, [pkg_config, "--libs"] + modules)
    if not flags:  # It is all headers.
        return _library(name, includes, [])
    lib_dir = _words(ctx, [pkg_config, "--variable=libdir", modules[0]])[0]
    linkopts = _link_options(ctx, flags, lib_dir, static = name not in _ALWAYS_SHARED)
    return _library(name, includes, linkopts + ["-pthread"], ["PROFCONV_HAS_" + name.upper()] if name in _OPTIONAL else [])

def _llvm_config(ctx):
    # The plain name comes first: it is a conda environment's, where the other may be the system's.
    for program in [ctx.which("llvm-config"), ctx.which("llvm-config-" + _LLVM_VERSION)]:
        if program and ctx.execute([program, "--version"]).stdout.startswith(_LLVM_VERSION + "."):
            return program
    fail("No llvm-config of LLVM %s is on PATH. %s" % (_LLVM_VERSION, _REMEDY))

def _llvm(ctx):
    """`llvm` has only the demanglers. `llvm_shared` has all, and is too slow to load into a filter."""
    llvm_config = _llvm_config(ctx)
    include_dir = _words(ctx, [llvm_config, "--includedir"])[0]
    ctx.symlink(include_dir + "/llvm/Demangle", "llvm/llvm/Demangle")
    for folder in ["llvm", "llvm-c"]:
        ctx.symlink(include_dir + "/" + folder, "llvm_shared/" + folder)
    lib_dir = _words(ctx, [llvm_config, "--libdir"])[0]
    flags = _words(ctx, [llvm_config, "--link-static", "--libs", "demangle"])
    shared = ["-L" + lib_dir] + _words(ctx, [llvm_config, "--link-shared", "--libs"])
    return "".join([
        _library("llvm", ["llvm"], _link_options(ctx, flags, lib_dir, static = True)),
        _library("llvm_shared", ["llvm_shared"], _link_options(ctx, shared, lib_dir, static = False)),
    ])

def _system_libraries_impl(ctx):
    ctx.symlink(_program(ctx, "protoc"), "protoc")
    build = ["package(default_visibility = ['//visibility:public'])\n", "exports_files(['protoc'])\n", _llvm(ctx)]
    build += [_package(ctx, name, modules) for name, modules in PACKAGES.items()]
    ctx.file("BUILD.bazel", "".join(build), executable = False)

system_libraries = repository_rule(
    _system_libraries_impl,
    environ = ["PKG_CONFIG_PATH"],
    local = True,
)
