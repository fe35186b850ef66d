#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "export/svg/svg.h"
#include "export/writers.h"
#include "report/flame/flame.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pb2flame",
      "[FILE]",
      "Draws a profile as a flame graph: an interactive page that works offline, or a still SVG.",
      "pb2flame perf.data -o flame.html\n"
      "pb2flame --sample-type=alloc_space --title=Allocations heap.pb.gz -o heap.svg\n"
      "pbmerge --diff-base=before.pb.gz after.pb.gz | pb2flame > change.html",
  });
  FlameOptions options;
  cli::Flags& flags = filter.flags();
  flags.Add("--sample-type=NAME", "the type to open with; the page has them all",
            &options.sample_type);
  flags.Add("--title=TEXT", "the heading; by default, the main program's name", &options.title);
  flags.AddRemedy(kGraphTooLarge, "keep a part with --focus, --time or pbfilter");
  cli::Loader loader(filter);
  Profile profile;  // Here, so that it is never freed.
  filter.Run(argc, argv, [&](Sink& output) -> absl::Status {
    const bool is_still = WriterForPath(filter.output_path()).write == WriteSvg;
    loader.options().timeline = !is_still;
    ASSIGN_OR_RETURN(profile, loader.Load());
    return is_still ? WriteSvg(profile, output, filter.diagnostics(),
                               {options.sample_type, options.title})
                    : WriteFlameGraph(profile, output, filter.diagnostics(), options);
  });
}
