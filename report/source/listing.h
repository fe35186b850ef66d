#ifndef PROFCONV_REPORT_SOURCE_LISTING_H_
#define PROFCONV_REPORT_SOURCE_LISTING_H_

// Functions' source with the cost of each line, and their instructions.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "profile/profile.h"
#include "report/call_graph/call_graph.h"
#include "report/source/source_files.h"
#include "report/text_style.h"
#include "symbolize/binary_store.h"

namespace profconv {

// A function has neither a file nor lines.
inline constexpr Reason kNoLineNumbers = {"no-line-numbers"};

struct ListingOptions {
  std::string sample_type;  // A name or an index. If empty, the profile's default.
  SourceOptions source;
  bool with_instructions = false;
  size_t limit = 0;  // If not 0, only so many functions, the costliest first.
};

struct Listing {
  // A line of source, or an instruction.
  struct Row {
    std::string file;  // These two may be unknown.
    int64_t line = 0;
    int64_t flat = 0;
    int64_t cum = 0;
    std::string text;      // Empty where the source cannot be shown.
    uint64_t address = 0;  // Of an instruction, as the linker gave it.
  };

  // Rows that follow each other.
  struct Part {
    int64_t cum = 0;  // The sum of its rows'.
    std::vector<Row> rows;
  };

  struct Function {
    std::string name;
    int64_t flat = 0;
    int64_t cum = 0;
    std::vector<Part> source;        // By file and line, with a few lines around those that cost.
    std::vector<Part> instructions;  // The costliest first.
  };

  CallGraph::Type type;
  bool is_difference = false;
  std::vector<Function> functions;
  size_t functions_left_out = 0;
};

// For the functions in part of whose name an RE2 expression matches. Fails as FindFunctions does.
// Source or code that cannot be shown is a note, and its costs are still listed.
absl::StatusOr<Listing> ListFunctions(const Profile& profile, absl::string_view expression,
                                      BinaryStore& binaries, Diagnostics& diagnostics,
                                      const ListingOptions& options = {});

std::string ListingAsText(const Listing& listing, const TextStyle& style = {});

// The columns are `function`, `file`, `line`, `flat`, `cum` and `text`. If there are instructions,
// the rows are those, with `address` too.
std::string ListingAsCsv(const Listing& listing, bool of_instructions);

}  // namespace profconv

#endif  // PROFCONV_REPORT_SOURCE_LISTING_H_
