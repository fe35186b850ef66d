#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/symbol_flags.h"

int main(int argc, char** argv) {
  using profconv::Profile;
  profconv::cli::Filter filter({
      "pbsymbolize",
      "[FILE]",
      "Adds names, lines and inlined frames to a profile, and keeps all else.",
      "pbsymbolize bare.pb.gz -o named.pb.gz\n"
      "pbsymbolize --debug-dir=symbols --kallsyms=kallsyms.txt < bare.pb.gz > named.pb.gz\n"
      "pbsymbolize --force --demangle=full named.pb.gz -o full.pb.gz",
  });
  bool redo = false;
  filter.flags().Add("--force", "also redo the frames that have names", &redo);
  profconv::cli::SymbolFlags symbols(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    RETURN_IF_ERROR(symbols.Check());
    ASSIGN_OR_RETURN(Profile profile, filter.ReadInputProfile());
    symbols.options().force = redo;
    RETURN_IF_ERROR(symbols.Symbolize(profile));
    return profile;
  });
}
