#ifndef PROFCONV_CLI_FLAGS_SOURCE_FLAGS_H_
#define PROFCONV_CLI_FLAGS_SOURCE_FLAGS_H_

#include "cli/common/flags.h"
#include "report/source/source_files.h"

namespace profconv::cli {

// The flags of the filters that show source.
void AddSourceFlags(Flags& flags, SourceOptions& options);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_SOURCE_FLAGS_H_
