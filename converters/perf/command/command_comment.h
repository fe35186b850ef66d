#ifndef PROFCONV_CONVERTERS_PERF_COMMAND_COMMAND_COMMENT_H_
#define PROFCONV_CONVERTERS_PERF_COMMAND_COMMAND_COMMENT_H_

// The comment "command: perf record -g ./server". The profiled program's arguments can hold a
// password, and profiles get mailed, so it ends with the program's name unless the user asks.

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/profile.h"

namespace profconv {

// Adds the comment for perf's command line. Where it is unclear which word is the program, the
// comment ends too soon rather than too late.
void AddCommandComment(absl::Span<const std::string> words, bool keep_arguments, Profile& profile);

// The same for words that were joined with blanks.
void AddCommandComment(absl::string_view command_line, bool keep_arguments, Profile& profile);

// Takes the arguments out of a stored profile, its string table included, unless they were kept on
// request. Google's converter and our first release always wrote them.
void DropStoredArguments(Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_PERF_COMMAND_COMMAND_COMMENT_H_
