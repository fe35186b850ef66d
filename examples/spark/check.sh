#!/usr/bin/env bash
# Runs merge_recordings.py on two local executors, and compares its result with one pbmerge.
# The first run installs pyspark from conda-forge, a download of over 500 MB.

# shellcheck source=tools/common.sh
source "$(dirname "$0")/../../tools/common.sh"

use_group spark
bazel build //cli:profconv //cli:pbfilter //cli:pbmerge
PATH=$PWD/bazel-bin/cli:$PATH
job=$PWD/examples/spark/merge_recordings.py
demo=$PWD/testdata/demo
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { cat job.log && echo "FAILED: $*" && exit 1; }

# Ten recordings make three levels. One is cut short, one is no recording, and three are of other
# formats.
mkdir recordings profiles
for n in {0..9}; do cp "$demo/perf.data" "recordings/node$n"; done
truncate --size=-8000 recordings/node7
echo "the disk is full" > recordings/node4
cp "$demo/primes" primes
for format in 1:folded 2:speedscope 8:otlp; do
  profconv --binary=primes "$demo/perf.data" "--to=${format#*:}" -f -o "recordings/node${format%:*}"
done
converter=(profconv "--binary=$work/primes")

for n in 0 1 2 3 5 6 7 8 9; do
  "${converter[@]}" --quiet "$work/recordings/node$n" | pbfilter "--label=node=node$n" > "profiles/$n"
done
pbmerge --quiet profiles/* > expected.pb.gz

# A local cluster starts its executors from SPARK_HOME.
SPARK_HOME=$(find_spark_home.py)
export SPARK_HOME SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$work
spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false \
  "$job" --fan-in=3 --converter="${converter[*]@Q}" recordings merged.pb.gz > job.log 2>&1 ||
  fail "the job failed"

grep "left out .*/node4$" job.log || fail "the bad recording was not reported"
grep "warning: .*/node7" job.log || fail "the short recording was not reported"
grep "^merged 9 of 10 " job.log || fail "the count is wrong"
cmp expected.pb.gz merged.pb.gz || fail "the result differs from one pbmerge"
echo "the job's result equals one pbmerge, byte for byte"
