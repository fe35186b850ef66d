#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/flags.h"
#include "cli/common/list_flags.h"
#include "cli/flags/loader.h"
#include "report/top.h"

int main(int argc, char** argv) {
  using namespace profconv;
  using Granularity = TopOptions::Granularity;
  cli::Filter filter({
      "pbtop",
      "[FILE]",
      "Lists a profile's hottest functions, as text or CSV.",
      "perf_to_profile < perf.data | pbtop\n"
      "pbtop --cum --granularity=line --limit=10 out.pb.gz\n"
      "pbmerge --label-source=node node*.pb.gz | pbtop --by=node --csv",
  });
  TopOptions options;
  bool csv = false;
  int limit = -1;
  cli::Flags& flags = filter.flags();
  flags.Add("--sample-type=NAME", "the values to show (default: the profile's own choice)",
            &options.sample_type);
  flags.Add("--cum", "sort by cumulative cost, not by flat", &options.sort_by_cum);
  flags.AddChoice("--granularity=WHAT", "a row for each function (the default), line or binary",
                  &options.granularity,
                  {{"function", Granularity::kFunction},
                   {"line", Granularity::kLine},
                   {"binary", Granularity::kBinary}});
  flags.Add("--by=LABEL", "compare the values of a label, or of several: --by=rank,thread",
            cli::AppendNames(options.by));
  flags.Add(
      "-n, --limit=N",
      "show N rows, or all for 0 (default: all, but for text on a terminal 40, or 8 with --by)",
      &limit);
  flags.Add("--csv", "write exact values as CSV", &csv);
  cli::Loader loader(filter);
  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    loader.options().more_labels = options.by;
    ASSIGN_OR_RETURN(const Profile profile, loader.Load());
    ASSIGN_OR_RETURN(const TopTable table,
                     filter.AboutInput(ComputeTop(profile, filter.diagnostics(), options)));
    const int screenful = options.by.empty() ? 40 : 8;
    if (limit < 0) limit = filter.writes_to_terminal() && !csv ? screenful : 0;
    return csv ? TopAsCsv(table, limit) : TopAsText(table, limit);
  });
}
