#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/flags.h"
#include "cli/flags/loader.h"
#include "cli/flags/report_flags.h"
#include "report/diff/diff.h"

namespace profconv {
namespace {

constexpr int kRegressed = 3;

struct Request {
  DiffOptions diff;
  std::vector<std::string> bases;
  bool is_series = false;
  bool csv = false;
  bool markdown = false;
  bool keeps_names = false;
  int limit = -1;
};

// "10%" or "10". A bare "0.1" could mean either of two things.
template <typename Share>
cli::Flags::Setter SetShare(Share& share) {
  return [&share](absl::string_view text) {
    const bool has_sign = absl::ConsumeSuffix(&text, "%");
    double percent = 0;
    if (!absl::SimpleAtod(text, &percent) || !std::isfinite(percent) || percent < 0 ||
        (!has_sign && percent > 0 && percent < 1)) {
      return absl::InvalidArgumentError("a percentage, such as 10%");
    }
    share = percent / 100;
    return absl::OkStatus();
  };
}

void AddFlags(cli::Flags& flags, Request& request) {
  DiffOptions& diff = request.diff;
  flags.Add("--base=FILE", "a run before (repeatable); all other files are then runs after",
            &request.bases);
  flags.Add("--series", "rank by how often a cost rises from one file to the next",
            &request.is_series);
  flags.Add("--sample-type=NAME", "the values to compare (default: the first file's own choice)",
            &diff.sample_type);
  flags.Add("--cum", "compare costs with those of callees, not flat", &diff.cum);
  flags.Add("--normalize", "scale all runs to one total, so as to compare shares", &diff.normalize);
  flags.Add("--no-tidy-names", "leave names as they are", &request.keeps_names);
  flags.Add("--fail-above=PERCENT",
            "exit with 3 if a function grew by more than this, and by more than its noise",
            SetShare(diff.fail_above));
  flags.Add("--min-share=PERCENT", "fail only for a function with this much of the total (1%)",
            SetShare(diff.min_share));
  flags.AddRemedy(kNoiseUnknown, "give several runs, with --base for each of those before");
  flags.Add("-n, --limit=N",
            "show N rows, or all for 0 (default: all, but 40 on a terminal and in Markdown)",
            &request.limit);
  flags.Add("--csv", "write exact values as CSV", &request.csv);
  flags.Add("--markdown", "write a table for a pull request", &request.markdown);
}

// Those before come first.
std::vector<std::string> PathsOfRuns(const Request& request, cli::Filter& filter) {
  if (request.csv && request.markdown) filter.UsageError("give --csv or --markdown, not both");
  std::vector<std::string> paths = request.bases;
  paths.insert(paths.end(), filter.arguments().begin(), filter.arguments().end());
  if (request.is_series) {
    if (!request.bases.empty() || request.diff.fail_above) {
      filter.UsageError("--series takes neither --base nor --fail-above");
    }
    if (paths.size() < 2) filter.UsageError("--series takes two files or more");
  } else if (request.bases.empty()) {
    if (paths.size() != 2) {
      filter.UsageError("takes BEFORE and AFTER; for more runs, give each before as --base");
    }
  } else if (filter.arguments().empty()) {
    paths.push_back(filter.InputPath());
  }
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    filter.UsageError("standard input can be read only once");
  }
  return paths;
}

absl::StatusOr<std::string> Report(const Runs& runs, const Request& request, cli::Filter& filter) {
  const bool is_short = request.markdown || (filter.writes_to_terminal() && !request.csv);
  const size_t usual_limit = is_short ? 40 : 0;
  const size_t limit = request.limit >= 0 ? request.limit : usual_limit;
  const TextStyle style = cli::StyleOfOutput(filter);
  if (request.is_series) {
    ASSIGN_OR_RETURN(const SeriesTable table, runs.AsSeries());
    if (request.csv) return SeriesAsCsv(table, limit);
    return request.markdown ? SeriesAsMarkdown(table, limit) : SeriesAsText(table, limit, style);
  }
  ASSIGN_OR_RETURN(const DiffTable table,
                   runs.Compare(std::max<size_t>(1, request.bases.size()), filter.diagnostics()));
  if (table.regressions != 0) {
    filter.set_exit_status(kRegressed);
    // The table may go to a file, and a job's log should say why it failed.
    if (!filter.writes_to_terminal()) filter.diagnostics().Note(DescribeRegressions(table));
  }
  if (request.csv) return DiffAsCsv(table, limit);
  return request.markdown ? DiffAsMarkdown(table, limit) : DiffAsText(table, limit, style);
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbdiff",
      "BEFORE AFTER...",
      "Shows what changed between runs, fails on a regression, or finds what keeps growing.",
      "pbdiff before.data after.data\n"
      "pbdiff --fail-above=10% --markdown --base=old1 --base=old2 new1 new2\n"
      "pbdiff --series app.*.heap",
  });
  Request request;
  AddFlags(filter.flags(), request);
  cli::Loader loader(filter);
  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    const std::vector<std::string> paths = PathsOfRuns(request, filter);
    loader.options().filter.tidy_names |= !request.keeps_names;
    ASSIGN_OR_RETURN(const cli::Loader::LoadFunction load, loader.ForEachOfMany());
    Runs runs(request.diff);
    for (const std::string& path : paths) {
      ASSIGN_OR_RETURN(const Profile profile, load(path, filter.diagnostics()));
      RETURN_IF_ERROR(
          runs.Add(profile, path == "-" ? "standard input" : path, filter.diagnostics()));
    }
    return Report(runs, request, filter);
  });
}
