#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/flags.h"
#include "cli/common/list_flags.h"
#include "cli/common/time_flags.h"
#include "cli/flags/loader.h"
#include "cli/flags/report_flags.h"
#include "report/call_graph/neighbours.h"
#include "report/top.h"
#include "report/workbook/workbook.h"

namespace profconv {
namespace {

struct Request {
  TopOptions top;
  bool csv = false;
  int limit = -1;
  bool keeps_names = false;
  std::string callers;
  std::string callees;
};

void AddFlags(cli::Flags& flags, Request& request) {
  using Granularity = TopOptions::Granularity;
  TopOptions& top = request.top;
  flags.Add("--sample-type=NAME", "the values to show (default: the profile's own choice)",
            &top.sample_type);
  flags.Add("--cum", "sort by cumulative cost, not by flat", &top.sort_by_cum);
  flags.AddChoice("--granularity=WHAT",
                  "a row for each function (the default), line, address, file or binary",
                  &top.granularity,
                  {{"function", Granularity::kFunction},
                   {"line", Granularity::kLine},
                   {"address", Granularity::kAddress},
                   {"file", Granularity::kFile},
                   {"binary", Granularity::kBinary}});
  flags.Add("--callers=REGEX", "show who calls the functions that match", &request.callers);
  flags.Add("--callees=REGEX", "show what they call", &request.callees);
  flags.Add("--by=LABEL", "compare the values of a label, or of several: --by=rank,thread",
            cli::AppendNames(top.by));
  flags.AddRemedy(kNoSuchLabel, "pbmerge --label-source=KEY labels samples by their file");
  flags.Add("--no-tidy-names", "with --by, leave names as they are", &request.keeps_names);
  flags.Add("--every=TIME", "show what was hot in each slice of time, such as 250ms",
            [&top](absl::string_view text) {
              top.every_nanos = cli::ParseNanos(text).value_or(0);
              return top.every_nanos != 0 ? absl::OkStatus()
                                          : absl::InvalidArgumentError("a time, such as 250ms");
            });
  flags.Add("-n, --limit=N",
            "show N rows, or all for 0 (default: all, but for text on a terminal 40, 8 with --by, "
            "and 3 a slice)",
            &request.limit);
  flags.Add("--csv", "write exact values as CSV; -o NAME.xlsx writes a workbook with charts",
            &request.csv);
}

size_t RowLimit(const Request& request, const cli::Filter& filter) {
  if (request.limit >= 0) return request.limit;
  if (request.csv || !filter.writes_to_terminal()) return 0;
  if (request.top.every_nanos != 0) return 3;
  return request.top.by.empty() ? 40 : 8;
}

absl::StatusOr<std::string> ListNeighbours(const Profile& profile, const Request& request,
                                           cli::Filter& filter) {
  const Direction direction = request.callers.empty() ? Direction::kCallees : Direction::kCallers;
  ASSIGN_OR_RETURN(const CallGraph graph,
                   ComputeCallGraph(profile, filter.diagnostics(), {{request.top.sample_type}}));
  ASSIGN_OR_RETURN(const Neighbours found,
                   FindNeighbours(graph, request.callers + request.callees, direction));
  return request.csv
             ? NeighboursAsCsv(graph, found, request.top.limit)
             : NeighboursAsText(graph, found, request.top.limit, cli::StyleOfOutput(filter));
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbtop",
      "[FILE]",
      "Lists a profile's hottest functions, as text, CSV or a workbook.",
      "pbtop perf.data\n"
      "pbtop --cum --granularity=line --limit=10 out.pb.gz\n"
      "pbtop --callers=malloc perf.data\n"
      "pbtop --every=250ms --own-code perf.data\n"
      "pbmerge --label-source=node node*.pb.gz | pbtop --by=node -o report.xlsx",
  });
  Request request;
  AddFlags(filter.flags(), request);
  cli::Loader loader(filter);
  Profile profile;  // Here, so that it is never freed.
  filter.Run(argc, argv, [&](Sink& output) -> absl::Status {
    TopOptions& options = request.top;
    const bool is_workbook = absl::EndsWithIgnoreCase(filter.output_path(), ".xlsx");
    if (is_workbook && request.csv) filter.UsageError("--csv does not go with a workbook");
    const bool wants_neighbours = !request.callers.empty() || !request.callees.empty();
    if (wants_neighbours && ((!request.callers.empty() && !request.callees.empty()) ||
                             is_workbook || !options.by.empty() || options.every_nanos != 0 ||
                             options.granularity != TopOptions::Granularity::kFunction)) {
      filter.UsageError(
          "--callers and --callees go with neither each other, --by, --every, --granularity nor a "
          "workbook");
    }
    options.limit = RowLimit(request, filter);
    loader.options().more_labels = options.by;
    loader.options().timeline = is_workbook || options.every_nanos != 0;
    loader.options().filter.tidy_names |= !options.by.empty() && !request.keeps_names;
    ASSIGN_OR_RETURN(profile, loader.Load());
    if (wants_neighbours) {
      ASSIGN_OR_RETURN(const std::string text,
                       filter.AboutInput(ListNeighbours(profile, request, filter)));
      return output.Write(text);
    }
    if (is_workbook) {
      const absl::Status status = WriteWorkbook(profile, output, filter.diagnostics(), options);
      return absl::IsInvalidArgument(status) ? filter.AboutInput(status) : status;
    }
    ASSIGN_OR_RETURN(const TopTable table,
                     filter.AboutInput(ComputeTop(profile, filter.diagnostics(), options)));
    return output.Write(request.csv ? TopAsCsv(table)
                                    : TopAsText(table, options.limit, cli::StyleOfOutput(filter)));
  });
}
