#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/filter_flags.h"
#include "cli/flags/symbol_flags.h"
#include "converters/fetch/fetch.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter(
      {"pbfetch", "URL", "Gets a profile from a running server, and writes it symbolized.",
       "pbfetch localhost:6060 -o cpu.pb.gz\n"
       "pbfetch --seconds=120 http://app:8080/pprof/profile -o cpu.pb.gz\n"
       "pbfetch localhost:6060/debug/pprof/heap | pbtop\n"
       "pbfetch --tls-ca=ca.pem --header=@token.txt https://app/debug/pprof/mutex | pbtop\n"});
  FetchOptions options;
  filter.flags().Add("--seconds=N",
                     "how long to profile (default: 30 for CPU). Go's other pages then give the "
                     "change over that time",
                     &options.seconds);
  FilterOptions steps;
  cli::AddFilterFlags(filter.flags(), steps);
  cli::SymbolFlags symbols(filter);
  filter.RunToProfile(argc, argv, [&]() -> absl::StatusOr<Profile> {
    if (filter.arguments().empty()) filter.UsageError("no server: give HOST:PORT or a URL");
    const std::string& url = filter.arguments().front();
    const absl::Status usable = CheckProfileUrl(url);
    if (!usable.ok()) filter.UsageError(usable.message());
    if (const absl::Status fault = CheckFilterOptions(steps); !fault.ok())
      filter.UsageError(fault.message());
    RETURN_IF_ERROR(symbols.Check());
    options.http = symbols.http().options();
    ASSIGN_OR_RETURN(SymbolizeOptions naming, symbols.Options());
    options.legacy.demangle = naming.demangle;
    options.legacy.drop_go_allocator = false;  // The server names it.
    options.max_size = symbols.http().max_reply_size().value_or(options.max_size);
    ASSIGN_OR_RETURN(FetchedProfile fetched, FetchProfile(url, filter.diagnostics(), options));
    ASSIGN_OR_RETURN(naming, symbols.Options(fetched.symbol_url));
    Profile& profile = fetched.profile;
    Diagnostics& diagnostics = filter.diagnostics();
    RETURN_IF_ERROR(symbols.enabled() ? Symbolize(profile, symbols.binaries(), diagnostics, naming)
                                      : IdentifyBinaries(profile, symbols.binaries(), diagnostics));
    if (steps.has_steps()) RETURN_IF_ERROR(FilterProfile(profile, diagnostics, steps));
    return std::move(profile);
  });
}
