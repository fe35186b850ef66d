# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the repository's root.

set -euo pipefail
callers_folder=$PWD
script=$(realpath "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { echo "${script#"$(pwd -P)"/}: $*" >&2; }
fail() { say "$@" && exit 1; }

# Prints the comment that the script opens with, and exits with the given status.
usage() {
  sed -n '2,/^$/s/^# \?//p' "$script" >&$(($1 == 0 ? 1 : 2))
  exit "$1"
}

# Prints the absolute form of a path in an argument. Shells leave the "~" of --flag=~/dir alone.
callers_path() { (cd "$callers_folder" && realpath --canonicalize-missing --no-symlinks -- "${1/#\~\//$HOME/}"); }

# Makes a folder if it is missing.
can_write_to() { mkdir -p "$1" 2> /dev/null && [[ -w $1 ]]; }

# Whether packaging/environment.yml is active. It has Bazel 7, the compiler and the libraries.
in_conda_environment() { [[ -n ${CONDA_PREFIX:-} && $(type -P bazel) == "$CONDA_PREFIX"/* ]]; }

if in_conda_environment; then
  bazel() { command bazel --bazelrc=packaging/conda.bazelrc "$@"; }
fi

# Prints the programs that a group takes from conda-forge, because Debian 12 lacks them or has old
# ones. The linters are pinned so that all machines agree on what is clean.
conda_packages() {
  case $1 in
    lint) echo buildifier=8.5.1 eslint=10.1.0 mypy=2.3.0 prettier=3.8.1 ruff=0.16.9 typescript=5.9.3 ;;
    viewers) echo nodejs=26.10 opentelemetry-proto=1.45.1 py-spy=0.4.2 python=3.13 samply=0.13.1 ;;
    test | check) echo go-nocgo=1.26 ;;
    benchmark) echo go-nocgo=1.26 samply ;;
    spark) echo pyspark=4.1 python=3.12 ;;
  esac
}

# Prints the folder where tools/deps puts them. Other versions get another folder.
conda_prefix() {
  echo "${XDG_CACHE_HOME:-$HOME/.cache}/profconv/${1/check/test}-$(conda_packages "$1" | cksum | cut -d' ' -f1)"
}

# Installs what a group lacks, and puts its programs on PATH.
use_group() {
  tools/deps "$1"
  local bin
  bin=$(conda_prefix "$1")/bin
  if [[ -d $bin ]]; then PATH=$bin:$PATH; fi
  # Last, so that their Node and Python do not displace the system's.
  if [[ $1 == test || $1 == check ]]; then PATH=$PATH:$(conda_prefix viewers)/bin; fi
}
