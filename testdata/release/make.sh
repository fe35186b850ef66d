#!/usr/bin/env bash
# Builds a released commit, and keeps in COMMIT.tar.gz what its users may have: its flags, its
# cookbook, its embedding example, and profiles that it wrote, with what it showed of them.
#
# Usage: testdata/release/make.sh COMMIT [BAZEL_OPTION]...

# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"

(($# > 0)) || usage 2
archive=$PWD/testdata/release/$1.tar.gz
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git archive "$1" | tar --extract --directory="$work"
cd "$work"
bazel --batch --output_base="$work/out" build "${@:2}" //cli:filters
PATH=$work/bazel-bin/cli:$PATH

mkdir -p kept/{help,profiles}
cp "$(find docs -name cookbook.md)" examples/embed/embed.cc kept
for filter in bazel-bin/cli/*; do
  [[ ! -f $filter || ${filter##*/} == *[.-]* ]] || "$filter" --help > "kept/help/${filter##*/}"
done

cp testdata/demo/{primes,perf.data} kept/profiles
cd kept/profiles
perf_to_profile --binary=primes perf.data -o named.pb.gz
perf_to_profile --symbolize=none perf.data -o bare.pb.gz
perf_to_profile --binary=primes --labels=pid,tid,thread_comm,timestamp_ns perf.data -o timed.pb.gz
pbfilter --label=node=a --hide=PowerMod named.pb.gz -o filtered.pb.gz
pbmerge --label-source=file named.pb.gz filtered.pb.gz -o merged.pb.gz
pbmerge --diff-base=filtered.pb.gz named.pb.gz -o difference.pb.gz
printf 'heap profile: 3: 96 [5: 160] @ heapprofile\n3: 96 [5: 160] @ 0x1001 0x2001\n' |
  legacy2pb --quiet -o heap.pb.gz
printf 'main;parse;größe 30\nmain;eval 12\n' | stacks2pb -o text.pb.gz
rm primes perf.data
for profile in *.pb.gz; do
  pbtop --csv --granularity=line "$profile" > "$profile.csv"
  pb2folded "$profile" > "$profile.folded"
done
tar --create --gzip --owner=0 --group=0 --sort=name --directory=.. --file="$archive" .
