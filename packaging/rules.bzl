"""Rules that make the installed files."""

load("//bazel:system_libraries.bzl", "PACKAGES")

def _run(ctx, command, arguments, inputs, output):
    ctx.actions.run_shell(
        command = "set -eo pipefail\nout=$1; shift\n" + command,
        arguments = [output.path] + arguments,
        inputs = inputs,
        outputs = [output],
        mnemonic = "Package",
        use_default_shell_env = True,
    )
    return output

def _linker_inputs(ctx):
    return ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()

def _static_library_impl(ctx):
    objects = [
        file
        for linker_input in _linker_inputs(ctx)
        for library in linker_input.libraries
        for file in library.pic_objects or library.objects
    ]
    ar = ctx.attr._cc_toolchain[cc_common.CcToolchainInfo].ar_executable

    # "q" appends, so objects of different folders may share a name.
    archive = ctx.actions.declare_file("lib%s.a" % ctx.attr.library.label.name)
    _run(ctx, ar + ' qcsD "$out" "$@"', [file.path for file in objects], objects, archive)
    return [DefaultInfo(files = depset([archive]))]

static_library = rule(
    _static_library_impl,
    doc = "One archive of all the objects that a library is made of.",
    attrs = {
        "library": attr.label(providers = [CcInfo]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)

def _archive_flags(flags):
    archives = [flag.rpartition("/lib") for flag in flags if flag.endswith(".a")]
    return depset(["-L" + folder for folder, _, _ in archives]).to_list() + ["-l" + name[:-2] for _, _, name in archives]

def _pkg_config_file_impl(ctx):
    modules = []
    libs = []
    for linker_input in _linker_inputs(ctx):
        owner = linker_input.owner
        if not owner.workspace_name.endswith("profconv_system"):
            libs += linker_input.user_link_flags
        elif owner.name in PACKAGES:
            modules += PACKAGES[owner.name]
        else:  # LLVM has no pkg-config file.
            libs += _archive_flags(linker_input.user_link_flags)
    output = _run(
        ctx,
        """version=$(sed -n 's/.*kVersion.*"\\(.*\\)".*/\\1/p' "$2")
        sed "s|@VERSION@|$version|; s|@REQUIRES@|$3|; s|@LIBS@|$4|" "$1" > "$out" """,
        [ctx.file.template.path, ctx.file.version.path, ", ".join(sorted(depset(modules).to_list())), " ".join(libs)],
        [ctx.file.template, ctx.file.version],
        ctx.actions.declare_file(ctx.attr.library.label.name + ".pc"),
    )
    return [DefaultInfo(files = depset([output]))]

pkg_config_file = rule(
    _pkg_config_file_impl,
    doc = "A .pc file that names the system's libraries which a library links.",
    attrs = {
        "library": attr.label(providers = [CcInfo]),
        "template": attr.label(allow_single_file = True),
        "version": attr.label(allow_single_file = True, doc = "The header that defines kVersion."),
    },
)

def _man_pages_impl(ctx):
    programs = ctx.files.programs
    names = " ".join(sorted([program.basename for program in programs]))
    pages = [
        _run(
            ctx,
            '"$1" --help | awk -f "$2" -v version="$("$1" --version)" -v filters="$3" > "$out"',
            [program.path, ctx.file._script.path, names],
            [program, ctx.file._script],
            ctx.actions.declare_file("man1/%s.1" % program.basename),
        )
        for program in programs
    ]
    return [DefaultInfo(files = depset(pages), runfiles = ctx.runfiles(pages))]

man_pages = rule(
    _man_pages_impl,
    doc = "A man page from each filter's --help.",
    attrs = {
        "programs": attr.label_list(),
        "_script": attr.label(default = ":man_page.awk", allow_single_file = True),
    },
)

def _completions_impl(ctx):
    files = [
        _run(
            ctx,
            '"$1" --help | awk -f "$2" -v shell="$3" > "$out"',
            [program.path, ctx.file._script.path, shell],
            [program, ctx.file._script],
            ctx.actions.declare_file(path % program.basename),
        )
        for program in ctx.files.programs
        for shell, path in [("bash", "bash-completion/completions/%s"), ("zsh", "zsh/vendor-completions/_%s")]
    ]
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))]

completions = rule(
    _completions_impl,
    doc = "Completions for bash and zsh from each filter's --help.",
    attrs = {
        "programs": attr.label_list(),
        "_script": attr.label(default = ":completion.awk", allow_single_file = True),
    },
)

def _path_in_package(file):
    prefix = "/".join([part for part in [file.root.path, file.owner.workspace_root, file.owner.package] if part])
    return file.path[len(prefix):].lstrip("/")

def _install_tree_impl(ctx):
    arguments = []
    for target, folder in ctx.attr.folders.items():
        for file in target.files.to_list():
            arguments += [file.path, folder + "/" + _path_in_package(file)]
    tree = _run(
        ctx,
        'while (($#)); do mkdir -p "$out/${2%/*}"; cp "$1" "$out/$2"; shift 2; done',
        arguments,
        ctx.files.folders,
        ctx.actions.declare_directory(ctx.label.name),
    )
    return [DefaultInfo(files = depset([tree]))]

install_tree = rule(
    _install_tree_impl,
    doc = "A folder that is laid out as an installation prefix.",
    attrs = {
        "folders": attr.label_keyed_string_dict(doc = "Where each target's files go, by their paths in their package."),
    },
)
