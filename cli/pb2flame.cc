#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "report/flame/flame.h"

int main(int argc, char** argv) {
  profconv::cli::Filter filter({
      "pb2flame",
      "[FILE]",
      "Draws a profile as an interactive flame graph: one HTML file that works offline.",
      "perf_to_profile perf.data | pb2flame > flame.html\n"
      "pb2flame --sample-type=alloc_space --title=Allocations heap.pb.gz -o heap.html\n"
      "pbmerge --diff-base=before.pb.gz after.pb.gz | pb2flame > change.html",
  });
  profconv::FlameOptions options;
  filter.flags().Add("--sample-type=NAME", "the type to open with; the page has them all",
                     &options.sample_type);
  filter.flags().Add("--title=TEXT", "the heading; by default, the main program's name",
                     &options.title);
  profconv::cli::Loader loader(filter);
  loader.options().timeline = true;
  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const profconv::Profile profile, loader.Load());
    return filter.AboutInput(FlameGraph(profile, filter.diagnostics(), options));
  });
}
