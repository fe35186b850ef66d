#include <string>

#include "base/status.h"
#include "cli/common/filter.h"
#include "cli/flags/loader.h"
#include "cli/flags/report_flags.h"
#include "cli/flags/source_flags.h"
#include "report/source/listing.h"

int main(int argc, char** argv) {
  using namespace profconv;
  cli::Filter filter({
      "pblist",
      "REGEX [FILE]",
      "Shows the source of some functions, with the cost of each line or instruction.",
      "pblist '^Parse$' perf.data\n"
      "pblist --asm memcpy perf.data\n"
      "pblist --source-map=/build/app=. Parse out.pb.gz",
      "a function",
  });
  ListingOptions options;
  bool csv = false;
  int limit = 20;
  cli::Flags& flags = filter.flags();
  flags.Add("--sample-type=NAME", "the values to show (default: the profile's own choice)",
            &options.sample_type);
  flags.Add("--asm", "add the instructions, the costliest first", &options.with_instructions);
  flags.Add("-n, --limit=N", "show N functions (default: 20), or all for 0", &limit);
  flags.Add("--csv", "write exact values as CSV", &csv);
  cli::AddSourceFlags(flags, options.source);
  flags.AddRemedy(kNoLineNumbers, "build with -g, or look at its instructions with --asm");
  cli::Loader loader(filter);

  filter.RunToText(argc, argv, [&]() -> absl::StatusOr<std::string> {
    options.limit = limit;
    ASSIGN_OR_RETURN(const Profile profile, loader.Load());
    ASSIGN_OR_RETURN(const Listing listing,
                     filter.AboutInput(ListFunctions(profile, filter.subject(), loader.binaries(),
                                                     filter.diagnostics(), options)));
    return csv ? ListingAsCsv(listing, options.with_instructions)
               : ListingAsText(listing, cli::StyleOfOutput(filter));
  });
}
