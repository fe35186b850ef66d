#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "profile/sample_types.h"
#include "report/folded.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pb2folded",
      "[FILE]",
      "Writes a profile as folded stacks, which FlameGraph and speedscope read.",
      "pb2folded perf.data > out.folded\n"
      "pb2folded --sample-type=alloc_space heap.pb.gz | grep Parse",
  });
  FoldedOptions options;
  filter.flags().Add("--sample-type=NAME",
                     "the values to write (default: the profile's own choice)",
                     &options.sample_type);
  cli::Loader loader(filter);
  Profile profile;  // Here, so that it is never freed.
  filter.Run(argc, argv, [&](Sink& output) -> absl::Status {
    ASSIGN_OR_RETURN(profile, loader.Load());
    // Apart, since an error in writing is not the input's.
    RETURN_IF_ERROR(filter.AboutInput(ChooseSampleType(profile, options.sample_type)).status());
    return WriteFoldedStacks(profile, output, filter.diagnostics(), options);
  });
}
