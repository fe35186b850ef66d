#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cli/common/filter.h"
#include "profile/filter.h"

namespace profconv {
namespace {

void AddFlags(cli::Flags& flags, FilterOptions& options) {
  flags.Section("Frames, by an RE2 expression for their function, source file or binary");
  flags.Add("--focus=REGEX", "keep only the samples that have such a frame", &options.focus);
  flags.Add("--ignore=REGEX", "drop the samples that have one", &options.ignore);
  flags.Add("--hide=REGEX", "take such frames out of the stacks", &options.hide);
  flags.Add("--show=REGEX", "take all other frames out", &options.show);
  flags.Add("--show-from=REGEX", "start each stack at its outermost such frame",
            &options.show_from);
  flags.Add("--prune-from=REGEX", "end each stack at its innermost function of such a name",
            &options.prune_from);
  flags.Section("Labels");
  flags.Add("--tagfocus=QUERY", "keep only the samples with KEY=REGEX, KEY=N or KEY=LOW:HIGH",
            &options.tag_focus);
  flags.Add("--tagignore=QUERY", "drop those samples", &options.tag_ignore);
  flags.Add("--tagshow=REGEX", "keep only the labels whose key matches", &options.tag_show);
  flags.Add("--taghide=REGEX", "drop those labels", &options.tag_hide);
  flags.Add("--drop-label=KEY", "drop the label with exactly this key", &options.drop_labels);
  flags.Add("--label=KEY=VALUE", "give every sample this label", [&](absl::string_view text) {
    options.labels.push_back(absl::StrSplit(text, absl::MaxSplits('=', 1)));
    return absl::OkStatus();
  });
}

// A name may have "=" in it, as perf's "cpu/event=0x3c/_sample" does.
FilterOptions::SampleType ParseSampleType(const Profile& profile, const std::string& text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos || profile.FindSampleType(text)) return {text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pbfilter",
      "[FILE]",
      "Keeps, drops, hides and relabels parts of a profile. Each flag may be repeated.",
      "pbfilter --focus=Parse --hide='^std::' out.pb.gz | pbtop\n"
      "pbfilter --tagignore=node=master --label=build=1.2 < all.pb.gz > workers.pb.gz\n"
      "pbfilter --sample-type=cycles_sample=samples out.pb.gz -o default.pgo",
  });
  FilterOptions options;
  std::vector<std::string> sample_types;
  AddFlags(filter.flags(), options);
  filter.flags().Section("Values");
  filter.flags().Add("--sample-type=NAME[=NEW]", "keep only the types so named, and rename them",
                     &sample_types);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    if (const absl::Status fault = CheckFilterOptions(options); !fault.ok()) {
      filter.UsageError(fault.message());
    }
    ASSIGN_OR_RETURN(Profile profile, filter.ReadInputProfile());
    for (const std::string& text : sample_types) {
      options.sample_types.push_back(ParseSampleType(profile, text));
    }
    RETURN_IF_ERROR(filter.AboutInput(FilterProfile(profile, filter.diagnostics(), options)));
    return profile;
  });
}
