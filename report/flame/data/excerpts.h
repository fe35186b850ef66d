#ifndef PROFCONV_REPORT_FLAME_DATA_EXCERPTS_H_
#define PROFCONV_REPORT_FLAME_DATA_EXCERPTS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "report/flame/data/calls.h"
#include "report/flame/flame.h"
#include "report/stacks.h"

namespace profconv::flame {

// Consecutive lines of a source file.
struct Excerpt {
  size_t file = 0;        // In Calls::files.
  size_t first_line = 0;  // From 1.
  std::vector<std::string> lines;
};

// The source that the page shows, and no more of each file: the lines that have a cost, a few
// around them, and what lies between those of one function unless they are far apart.
std::vector<Excerpt> CollectExcerpts(const StackTable& stacks, const Calls& calls,
                                     const FlameOptions& options);

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_EXCERPTS_H_
