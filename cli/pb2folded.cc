#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "report/folded.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pb2folded",
      "[FILE]",
      "Writes a profile as folded stacks, which FlameGraph and speedscope read.",
      "perf_to_profile < perf.data | pb2folded > out.folded\n"
      "pb2folded --sample-type=alloc_space heap.pb.gz | grep Parse",
  });
  FoldedOptions options;
  filter.flags().Add("--sample-type=NAME",
                     "the values to write (default: the profile's own choice)",
                     &options.sample_type);
  cli::Loader loader(filter);
  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Profile profile, loader.Load());
    return filter.AboutInput(FoldStacks(profile, filter.diagnostics(), options));
  });
}
