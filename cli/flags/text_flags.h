#ifndef PROFCONV_CLI_FLAGS_TEXT_FLAGS_H_
#define PROFCONV_CLI_FLAGS_TEXT_FLAGS_H_

#include "cli/common/flags.h"
#include "load/readers.h"

namespace profconv::cli {

// Each declares the flags that only its formats have.
void AddLegacyFlags(Flags& flags, LoadOptions& options);
void AddHpctoolkitFlags(Flags& flags, LoadOptions& options);
void AddFoldedFlags(Flags& flags, LoadOptions& options);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_TEXT_FLAGS_H_
