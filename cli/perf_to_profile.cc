#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/common/perf_flags.h"
#include "cli/common/symbol_flags.h"
#include "converters/perf/perf.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({"perf_to_profile", "[RECORDING]",
                      "Converts what perf record wrote to a symbolized profile.proto.",
                      "perf_to_profile < perf.data > out.pb.gz\n"
                      "perf record -g -o - ./server | perf_to_profile | pbtop\n"
                      "perf_to_profile --labels=comm,tid --time=+2,+5 perf.data -o out.pb.gz\n"});
  PerfOptions options;
  cli::AddPerfFlags(filter.flags(), options);
  cli::SymbolFlags symbols(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    options.threads = filter.threads();
    options.preload_symbols = symbols.enabled();
    ASSIGN_OR_RETURN(Input input, filter.OpenInput());
    if (symbols.paths().kallsyms.empty()) symbols.paths().kallsyms = SavedKallsymsPath(input);
    RETURN_IF_ERROR(symbols.Check());
    ASSIGN_OR_RETURN(Profile profile,
                     ConvertPerf(input, symbols.binaries(), filter.diagnostics(), options));
    RETURN_IF_ERROR(symbols.Symbolize(profile));
    return profile;
  });
}
