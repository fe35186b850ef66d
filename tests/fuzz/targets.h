#ifndef PROFCONV_TESTS_FUZZ_TARGETS_H_
#define PROFCONV_TESTS_FUZZ_TARGETS_H_

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv::fuzz {

struct Target {
  const char* name;
  // Takes any bytes, and gives whether the parser found something in them: a sample, a name or a
  // caller. Each seed must, or it would start the fuzzer at an error message.
  std::function<bool(absl::string_view bytes)> run;
};

std::vector<Target> ProfileTargets();
std::vector<Target> SymbolTargets();

inline std::vector<Target> AllTargets() {
  std::vector<Target> targets = ProfileTargets();
  for (const Target& target : SymbolTargets()) targets.push_back(target);
  return targets;
}

// Makes a broken promise a finding.
inline void Require(bool holds, absl::string_view otherwise) {
  if (holds) return;
  std::fprintf(stderr, "ERROR: %.*s\n", static_cast<int>(otherwise.size()), otherwise.data());
  std::abort();
}

inline Target FindTarget(absl::string_view name) {
  for (const Target& target : AllTargets()) {
    if (target.name == name) return target;
  }
  std::fputs("no such fuzz target; tools/fuzz --list names them\n", stderr);
  std::exit(2);
}

// One of `count` choices of options. It depends on the size, so that an input is still a plain file
// which a filter can read.
inline size_t Choice(absl::string_view bytes, size_t count) { return bytes.size() % count; }

}  // namespace profconv::fuzz

#endif  // PROFCONV_TESTS_FUZZ_TARGETS_H_
