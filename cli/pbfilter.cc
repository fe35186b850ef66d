#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "profile/filter.h"

namespace profconv {
namespace {

// A name may have "=" in it, as perf's "cpu/event=0x3c/_sample" does.
FilterOptions::SampleType ParseSampleType(const Profile& profile, const std::string& text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos || profile.FindSampleType(text)) return {text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

// At the first "=" that no backslash precedes.
absl::Status AddRenaming(absl::string_view text, FilterOptions& options) {
  for (size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] != '=') continue;
    options.rename.emplace_back(text.substr(0, at), text.substr(at + 1));
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("REGEX=TEXT");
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
      "pbfilter --rename='^worker_[0-9]+$=worker' perf.data -o out.pb.gz\n"
      "pbfilter --sample-type=cycles_sample=samples out.pb.gz -o default.pgo",
  });
  FilterOptions options;
  std::vector<std::string> sample_types;
  filter.flags().Add("--sample-type=NAME[=NEW]", "keep only the types so named, and rename them",
                     &sample_types);
  filter.flags().Add("--rename=REGEX=TEXT",
                     "replace each match in functions' names; \\1 in TEXT is the first group",
                     [&](absl::string_view text) { return AddRenaming(text, options); });
  cli::Loader loader(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    loader.options().filter.rename = std::exchange(options.rename, {});
    ASSIGN_OR_RETURN(Profile profile, loader.Load());
    if (sample_types.empty() && loader.options().filter.has_steps()) return profile;
    for (const std::string& text : sample_types) {
      options.sample_types.push_back(ParseSampleType(profile, text));
    }
    RETURN_IF_ERROR(filter.AboutInput(FilterProfile(profile, filter.diagnostics(), options)));
    return profile;
  });
}
