#ifndef PROFCONV_CLI_FLAGS_FORMAT_FLAGS_H_
#define PROFCONV_CLI_FLAGS_FORMAT_FLAGS_H_

#include <string>
#include <vector>

#include "cli/common/flags.h"
#include "load/readers.h"

namespace profconv::cli {

// Declares --from, --labels and the flags of single formats: of `formats`, or of all if it is
// empty.
void AddFormatFlags(Flags& flags, const std::vector<std::string>& formats, LoadOptions& options);

// A flag that the command line had, and that means nothing for this format. Empty if there is none.
std::string FlagNotFor(const Flags& flags, const Reader& reader);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_FORMAT_FLAGS_H_
