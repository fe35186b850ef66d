"""Precompiled system headers, for the sanitizers' builds: parsing them is much of each file's time.

The usual build has none, so it still finds a missing #include.
"""

# From a pipe, since Clang would look for a source file again in the sandbox where it was.
_COMMAND = """
text=$1; shift
echo "$text" | "$@" -xc++-header -fpch-instantiate-templates -
"""

def _precompiled_headers_impl(ctx):
    toolchain = ctx.attr._cc_toolchain[cc_common.CcToolchainInfo]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = "c++-compile",
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
            use_pic = True,
        ),
    )
    result = ctx.actions.declare_file(ctx.label.name + ".pch")
    text = "".join(["#include <%s>\n" % header for header in ctx.attr.headers])
    ctx.actions.run_shell(
        command = _COMMAND,
        arguments = [text, toolchain.compiler_executable] + flags + ["-o", result.path],
        outputs = [result],
        mnemonic = "Precompile",
        use_default_shell_env = True,
    )
    return [CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([result])))]

precompiled_headers = rule(
    _precompiled_headers_impl,
    attrs = {
        "headers": attr.string_list(),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)
