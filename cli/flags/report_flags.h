#ifndef PROFCONV_CLI_FLAGS_REPORT_FLAGS_H_
#define PROFCONV_CLI_FLAGS_REPORT_FLAGS_H_

// What the filters that write text for people share.

#include "cli/common/filter.h"
#include "report/text_style.h"

namespace profconv::cli {

// For a terminal, its width, and colour unless NO_COLOR is set or TERM is "dumb". For a file or a
// pipe, neither. Call it once the output is open.
TextStyle StyleOfOutput(const Filter& filter);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_REPORT_FLAGS_H_
