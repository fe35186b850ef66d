#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/list_flags.h"
#include "converters/stacks/stacks.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({"stacks2pb", "[TEXT]",
                      "Converts folded stacks, or what perf script prints, to a profile.proto.",
                      "stacks2pb out.folded -o out.pb.gz\n"
                      "perf script --header | stacks2pb | pb2flame > flame.html\n"
                      "perf script -F +pid | stacks2pb --labels=comm,pid | pbtop --by=pid\n"});
  StacksOptions options;
  filter.flags().Add(
      "--labels=LIST", "labels from perf script: comm (the default), pid, tid, cpu, timestamp_ns",
      cli::SetLabels(options.labels, StacksLabelFromKey, "comm, pid, tid, cpu, timestamp_ns"));
  filter.flags().AddChoice(
      "--counts=N", "on a folded line: 1, or 2 for before and after (default: as the text looks)",
      &options.counts, {{"1", FoldedCounts::kOne}, {"2", FoldedCounts::kTwo}});
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    ASSIGN_OR_RETURN(Input input, filter.OpenInput());
    return ConvertStacks(input, filter.diagnostics(), options);
  });
}
