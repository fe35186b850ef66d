"""The library as other programs see it, in Bazel and once installed."""

# Within the project a header is "base/input.h", a path that a program may have a file at too.
_ADD_PREFIX = """sed -E '/^#include "(absl|google)\\//! s|^#include "|&profconv/|' "$1" > "$2" """

def _with_prefix(ctx, header):
    copy = ctx.actions.declare_file("include/profconv/%s/%s" % (header.owner.package, header.basename))
    ctx.actions.run_shell(
        command = _ADD_PREFIX,
        arguments = [header.path, copy.path],
        inputs = [header],
        outputs = [copy],
        mnemonic = "PublicHeader",
        use_default_shell_env = True,
    )
    return copy

def _public_library_impl(ctx):
    headers = [
        _with_prefix(ctx, header)
        for part in ctx.attr.parts
        for header in part[CcInfo].compilation_context.direct_public_headers
    ]

    # The parts give their code, but neither their include paths nor their other headers.
    own = CcInfo(
        compilation_context = cc_common.create_compilation_context(
            headers = depset(headers),
            system_includes = depset([headers[0].path.rpartition("/include/profconv/")[0] + "/include"]),
        ),
        linking_context = cc_common.merge_cc_infos(cc_infos = [part[CcInfo] for part in ctx.attr.parts]).linking_context,
    )
    return [
        DefaultInfo(files = depset(headers), data_runfiles = ctx.runfiles(headers)),
        cc_common.merge_cc_infos(cc_infos = [own] + [dep[CcInfo] for dep in ctx.attr.deps]),
    ]

public_library = rule(
    _public_library_impl,
    doc = "A C++ library whose headers, which are its files, are included as \"profconv/...\".",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo], doc = "What the public headers include."),
        "parts": attr.label_list(providers = [CcInfo], doc = "The libraries whose `hdrs` are public."),
    },
    provides = [CcInfo],
)
