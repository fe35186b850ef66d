#include "cli/flags/source_flags.h"

#include <string>

namespace profconv::cli {

void AddSourceFlags(Flags& flags, SourceOptions& options) {
  flags.Add("--source-map=OLD=NEW",
            "look under the folder NEW for source that was under OLD; NEW alone serves any path",
            [&options](absl::string_view text) {
              const size_t sign = text.find('=');
              const absl::string_view to = text.substr(sign + 1);
              if (to.empty()) return absl::InvalidArgumentError("OLD=NEW, or a folder");
              options.maps.emplace_back(sign == absl::string_view::npos ? "" : text.substr(0, sign),
                                        to);
              return absl::OkStatus();
            });
  flags.Add("--assume-unchanged",
            "show source that is newer than the build, unless its MD5 differs",
            &options.assumes_unchanged);
  flags.AddRemedy(kSourceMissing, "say where it is with --source-map=OLD=NEW");
  flags.AddRemedy(kSourceDiffers, "give the compiled version with --source-map=OLD=NEW");
  flags.AddRemedy(kSourceInDoubt,
                  "give the compiled version with --source-map=OLD=NEW, or if this is it, add "
                  "--assume-unchanged");
}

}  // namespace profconv::cli
