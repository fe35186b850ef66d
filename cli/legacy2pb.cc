#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/flags.h"
#include "cli/common/symbol_flags.h"
#include "converters/legacy/legacy.h"

namespace profconv {
namespace {

// Whether some address has no name, and no memory map says where to look for one.
bool LacksMap(const Profile& profile) {
  for (const Mapping& mapping : profile.mappings) {
    if (mapping.file != 0) return false;
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const bool has_address = profile.locations[id].address != RuntimeAddress();
    if (has_address && profile.locations.lines(id).empty()) return true;
  }
  return false;
}

}  // namespace
}  // namespace profconv

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter(
      {"legacy2pb", "[FILE]",
       "Converts a gperftools, jemalloc, Go or Java profile, or a --raw dump of one, "
       "to a symbolized profile.proto.",
       "legacy2pb server.0001.heap > out.pb.gz\n"
       "legacy2pb --binary=build/server cpu.prof | pbtop\n"
       "legacy2pb --labels=thread jeprof.4242.0.f.heap | pbtop --by=thread\n"});
  LegacyOptions options;
  filter.flags().Add("--labels=thread", "keep the threads of jemalloc and threadz apart",
                     [&](absl::string_view list) {
                       options.thread_labels = list == "thread";
                       if (options.thread_labels || list.empty()) return absl::OkStatus();
                       return absl::InvalidArgumentError("thread, or nothing");
                     });
  filter.flags().Add("--scale-mutex",
                     "multiply mutex rows by their sampling period, for Go 1.19 or older",
                     &options.scale_mutex);
  cli::SymbolFlags symbols(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    RETURN_IF_ERROR(symbols.Check());
    const bool has_only_the_file = symbols.enabled() && !symbols.names_a_program();
    options.drop_go_allocator = has_only_the_file;
    options.demangle = symbols.options().demangle;
    ASSIGN_OR_RETURN(Input input, filter.OpenInput());
    ASSIGN_OR_RETURN(Profile profile, ConvertLegacy(input, filter.diagnostics(), options));
    if (profile.samples.size() == 0) filter.diagnostics().Note(input.name() + ": has no samples");
    RETURN_IF_ERROR(symbols.Symbolize(profile));
    if (has_only_the_file && LacksMap(profile)) {
      filter.diagnostics().Note(input.name() +
                                ": does not say which program it is from; for the missing names, "
                                "give that as --binary, or its server as --remote");
    }
    return profile;
  });
}
