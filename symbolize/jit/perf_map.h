#ifndef PROFCONV_SYMBOLIZE_JIT_PERF_MAP_H_
#define PROFCONV_SYMBOLIZE_JIT_PERF_MAP_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/demangle_style.h"

namespace profconv {

struct PerfMapCounts {
  int64_t good_lines = 0;
  bool used_open_line = false;  // The last line lacks its end, and gave a name.
  int64_t bad_lines = 0;        // Not counting a last one that the process was still writing.
};

// Names ascending addresses from the text of a perf map: "START SIZE NAME" lines, in hex. Later
// lines win, because JITs reuse memory, and a gap has no name. Java names become readable, and
// perf-map-agent's chains become inlined frames. An address that has an answer keeps it.
//
// In a map that several processes `shared`, an address with different names has none.
PerfMapCounts ReadPerfMap(absl::string_view text, absl::Span<const RuntimeAddress> addresses,
                          DemangleStyle style, Answers& answers, bool shared = false);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_JIT_PERF_MAP_H_
