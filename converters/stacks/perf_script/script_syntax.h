#ifndef PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_SYNTAX_H_
#define PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_SYNTAX_H_

// The single lines of `perf script`. tools/perf/builtin-script.c in Linux is the authority.
//
//   COMM PID/TID [CPU] MISC DATE TIME: PERIOD EVENT: TEXT  IP SYMBOL+OFFSET (BINARY)
//   <tab> IP SYMBOL+OFFSET (BINARY)
//     FILE:LINE
//
// -F can leave out any field, but cannot reorder them. The first line, the heading, has an IP only
// if no call chain follows. Nothing is quoted and names may hold anything, so fields are known by
// their shape and by the width that perf pads them to. All views point into the line.

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"

namespace profconv::stacks {

struct Frame {
  uint64_t address = 0;
  absl::string_view symbol;  // Empty if unknown.
  absl::string_view binary;  // Empty if unknown.
  bool is_inlined = false;
  bool is_closed = false;  // It ends in parentheses, so the symbol was not cut short.
};

struct Heading {
  absl::string_view comm;
  std::optional<int64_t> pid;
  std::optional<int64_t> tid;
  std::optional<int64_t> cpu;
  std::optional<int64_t> nanos;
  std::optional<int64_t> period;
  absl::string_view event;
  std::optional<Frame> frame;

  // Any text can be a COMM, so a line with little else is a heading only if a call chain follows.
  bool IsCertain() const { return nanos || frame || (!event.empty() && (tid || cpu || period)); }

  // It has fields that no comment and no folded stack has by chance.
  bool IsWhole() const { return nanos && (tid || cpu) && !event.empty(); }
};

struct SourceLine {
  absl::string_view file;  // Empty if unknown.
  int64_t line = 0;
  bool is_inlined = false;
};

// "sched:sched_switch", but not "cycles:u" or "mem:0x1000".
bool IsTracepoint(absl::string_view event);

// Whether a text has the branches of -F brstack or brstacksym: "FROM/TO/P/-/-/4/".
bool HasBranches(absl::string_view text);

// Whether a text is what -F phys_addr and the page sizes print: "2753d000 4K".
bool IsMemoryFields(absl::string_view text);

// These take a line without trailing blanks.
Heading ParseHeading(absl::string_view line);
std::optional<Frame> ParseFrame(absl::string_view line);
SourceLine ParseSourceLine(absl::string_view line);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_SYNTAX_H_
