#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/io/line_reader.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "profile/filter.h"
#include "profile/merge.h"

namespace profconv {
namespace {

absl::Status AppendListed(const std::string& list, std::vector<std::string>& paths) {
  ASSIGN_OR_RETURN(Input input, Input::Open(list));
  LineReader lines(input);
  const size_t count_before = paths.size();
  for (absl::string_view line; lines.Next(line);) {
    if (absl::StrContains(line, '\0')) {
      return BadInput(input.name(), "line ", lines.line_number(),
                      " is not text; --files-from takes a list with one path a line");
    }
    const absl::string_view trimmed = absl::StripAsciiWhitespace(line);
    if (trimmed.empty()) continue;
    // Spaces around a path are an editor's, unless a file has them in its name.
    paths.emplace_back(access(std::string(line).c_str(), F_OK) == 0 ? line : trimmed);
  }
  RETURN_IF_ERROR(lines.status());
  if (paths.size() == count_before) return BadInput(input.name(), "the list names no profile");
  return absl::OkStatus();
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbmerge",
      "[FILE]...",
      "Sums profiles, or subtracts one from another.",
      "pbmerge run1.pb.gz run2.pb.gz -o both.pb.gz\n"
      "pbmerge --label-source=node node*.pb.gz | pbtop --by=node\n"
      "find . -name '*.pb.gz' | pbmerge --files-from=- > ../all.pb.gz\n"
      "pbmerge --diff-base=before.pb.gz --normalize after.pb.gz | pbtop",
  });
  MergeOptions options;
  std::vector<std::string> lists;
  cli::Flags& flags = filter.flags();
  flags.Add("--files-from=LIST", "also merge the files that LIST names, one a line", &lists);
  flags.Add("--label-source=KEY", "label each sample with its file's name, as given",
            &options.source_label);
  flags.Add("--diff-base=FILE", "subtract this profile (repeatable)", &options.base_paths);
  flags.Add("--normalize", "scale the other profiles to the total of the subtracted ones",
            &options.normalize);
  cli::Loader loader(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    if (options.normalize && options.base_paths.empty()) {
      filter.UsageError("--normalize needs --diff-base");
    }
    std::vector<std::string> paths = filter.arguments();
    for (const std::string& list : lists) RETURN_IF_ERROR(AppendListed(list, paths));
    if (paths.empty()) {
      if (isatty(STDIN_FILENO) != 0) filter.UsageError("no input: name files, or pipe one in");
      paths.emplace_back("-");
    }
    options.threads = filter.threads();
    ASSIGN_OR_RETURN(options.load, loader.ForEachOfMany());
    // Each input has a clock of its own. The other steps are for the sum, and see its labels.
    FilterOptions steps = std::exchange(loader.options().filter, {});
    loader.options().filter.time = std::exchange(steps.time, {});
    loader.options().timeline = steps.needs_times();
    ASSIGN_OR_RETURN(Profile sum, MergeFiles(paths, filter.diagnostics(), options));
    if (steps.has_steps()) RETURN_IF_ERROR(FilterProfile(sum, filter.diagnostics(), steps));
    return sum;
  });
}
